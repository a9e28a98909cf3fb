extends "res://tests/io/rig.gd"


func test_names_and_prefixes():
	var named = ["door", "door", "door_b", "Door", "dope"].map(probe)
	start()
	equal(map.find_targets("door"), [named[1], named[0]])
	equal(map.find_targets("door*"), [named[1], named[0], named[2]])
	equal(map.find_targets("*").size(), 5)
	equal(map.find_targets("d*r") + map.find_targets(""), [])
	named[1].free()
	named[2].queue_free()
	var spawned = Probe.new()
	map.add_child(spawned)
	map.register(spawned, "door_a")
	map.register(spawned, "door_a")
	equal(map.find_targets("door*"), [named[0], spawned])
	map.register(spawned, "gate")
	equal(map.find_targets("door*") + map.find_targets("gate"), [named[0], spawned])


func test_special_targets():
	var source = probe("source")
	var player = outsider("player")
	var other = outsider("player")
	start()
	equal(TdmIo.targets(source, "!self"), [source])
	equal(TdmIo.targets(source, "!activator", other), [other])
	equal(TdmIo.targets(source, "!caller", other), [other])
	equal(TdmIo.targets(source, "!player"), [player])
	equal(TdmIo.targets(source, "@player"), [player, other])
	equal(TdmIo.targets(source, other.get_path()), [other])
	for nothing in ["!activator", "!who", "@nobody", "", "/root", "/root/."]:
		equal(TdmIo.targets(source, nothing), [], nothing)


func test_entities_outside_a_map_find_each_other():
	var source = outsider()
	var lamp = outsider()
	lamp.set_meta("td_targetname", "lamp")
	probe("lamp")
	start()
	equal(TdmIo.targets(source, "la*"), [lamp])


func test_what_is_missing_warns_once():
	var lost = [wire("fired", "nobody", "ping"), wire("fired", "!self", "dance")]
	var source = probe(
		"lost", lost + [wire("fired", "@none", "ping"), wire("fired", "!self", "ping")]
	)
	start()
	source.fired.emit()
	source.fired.emit()
	equal(source.got, ["ping", "ping"])


func test_connections_run_in_order_and_depth_first():
	var first = [wire("fired", "relay", "trigger"), wire("fired", "!self", "note", "2")]
	var source = probe("source", first + [wire("touched", "!self", "note", "3")])
	stock("logic_relay", {}, [wire("triggered", "source", "note", "1")], "relay")
	start()
	source.fired.emit()
	equal(source.got, [1, 2])


func test_spellings_and_outputs_without_a_signal():
	var outputs = [wire("pascal_output", "!self", "pascal_input"), wire("own", "!self", "note")]
	var source = probe("source", outputs + [wire("PascalOutput", "!self", "ping")])
	start()
	source.PascalOutput.emit()
	TdmIo.fire(source, "own", [5])
	equal(source.got, ["pascal", "ping", 5])


func test_times_survive_leaving_the_tree():
	var outputs = [0, 1, 2].map(func(n): return wire("fired", "!self", "note", str(n), 0.0, n))
	var source = probe("source", outputs)
	start()
	for turn in 3:
		source.fired.emit()
		remove_child(map)
		start()
	equal(source.got, [1, 2, 2])


func test_parameters():
	var it = probe("it")
	var player = outsider()
	it.position = Vector3(1, 2, 3)
	start()
	var parsed = {"4": 4, "0.5": 0.5, "TRUE": true, "1 2 3": Vector3(1, 2, 3), "a b": "a b"}
	parsed.merge({"[6, 7]": 6, "[oops": "[oops", "": "default", "x $self": "x $self"})
	parsed.merge({"$activator": player, "$self": it, "$caller": it, "$caller_name": "it"})
	parsed.merge({"$position": it.position, '["$self"]': it})
	for parameter in parsed:
		TdmIo.send(it, "it", "note", parameter, player)
		equal(it.got.pop_back(), parsed[parameter], parameter)


func test_binding_and_coercion():
	var it = probe("it", [wire("measured", "it", "mixed"), wire("measured", "it", "mixed", "9")])
	var player = outsider()
	start()
	it.measured.emit(player, 2.9, false)
	equal(it.got, [[2, player, false, Vector3.ONE], [9, player, true, Vector3.ONE]])
	for case in [
		["meet", "", [player, "none"]],
		["meet", "it", [it, "none"]],
		["meet", "007", [player, "007"]],
		["mixed", '["3", "it", "yes", "4 5 6", "surplus"]', [3, it, true, Vector3(4, 5, 6)]],
		["mixed", '[null, null, "on"]', [7, player, false, Vector3.ONE]],
		["mixed", "many", [7, player, true, Vector3.ONE]],
		["paint", '["255 0 0", [1, "2"]]', [Color.RED, [1, 2]]],
		["paint", "1.0 1.0 0", [Color.YELLOW, []]],
	]:
		TdmIo.send(it, "it", case[0], case[1], player)
		equal(it.got.pop_back(), case[2], case[1])


func test_properties_and_engine_members():
	var it = probe("it", [wire("measured", "it", "amount")])
	var lamp = put(OmniLight3D.new(), "lamp")
	var sparks = put(CPUParticles3D.new(), "sparks")
	start()
	it.measured.emit(null, 3, false)
	TdmIo.send(it, "it", "label", "$self")
	TdmIo.send(it, "lamp", "light_color", "0 0 255")
	TdmIo.send(it, "sparks", "emitting", "false")
	equal(
		[it.amount, it.label, lamp.light_color, sparks.emitting], [3.0, "$self", Color.BLUE, false]
	)
	TdmIo.send(it, "sparks", "restart")
	check(sparks.emitting)


func test_built_ins():
	var it = probe("it")
	start()
	await seconds(0.05)
	for step in [
		["Hide", false, false],
		["toggle", true, false],
		["SHOW", true, true],
		["disable", false, false],
		["enable", true, true],
	]:
		TdmIo.send(it, "it", step[0])
		equal([it.visible, it.can_process()], step.slice(1), step[0])
	TdmIo.send(it, "it", "kill")
	check(it.is_queued_for_deletion())


func test_an_input_may_wait_or_free_the_source():
	var outputs = [wire("own", "it", "later"), wire("own", "it", "destroy", "source")]
	var source = probe("source", outputs + [wire("own", "it", "ping")])
	var it = probe("it")
	start()
	TdmIo.fire(source, "own")
	await seconds(0.05)
	equal(it.got, ["later"])


func test_a_delay_respects_pause_and_outlives_the_activator():
	var source = probe("source", [wire("touched", "!self", "meet", "", 0.5)])
	var player = outsider()
	start()
	source.touched.emit(player)
	player.free()
	get_tree().paused = true
	await seconds(1.0)
	get_tree().paused = false
	await seconds(0.4)
	equal(source.got, [])
	await seconds(0.2)
	equal(source.got, [[null, "none"]])


func test_a_delayed_call_is_dropped_if_the_source_left():
	var sources = ["a", "b", "c"].map(
		func(n): return probe(n, [wire("fired", "it", "note", n, 0.1)])
	)
	var it = probe("it")
	start()
	for source in sources:
		source.fired.emit()
	sources[0].free()
	map.remove_child(sources[1])
	await seconds(0.2)
	equal(it.got, ["c"])
	sources[1].free()


func test_a_branching_loop_is_stopped_and_the_rest_goes_on():
	var source = probe("source", [wire("fired", "ping", "trigger"), wire("fired", "!self", "ping")])
	for pair in [["ping", "pong"], ["pong", "ping"]]:
		var onward = wire("triggered", pair[1], "trigger")
		stock("logic_relay", {}, [onward, onward], pair[0])
	start()
	source.fired.emit()
	equal(source.got, ["ping"])


func test_a_loop_of_calls_is_stopped():
	var caller = stock("logic_call", {"call_target": "!self", "method": "trigger"})
	start()
	caller.trigger()
	equal(TdmIo.send(caller, str(outsider().get_path()), "twice", "4"), 8)


func test_a_chain_that_doubles_is_stopped():
	for link in 40:
		var onward = wire("triggered", "link%d" % (link + 1), "trigger")
		stock("logic_relay", {}, [onward, onward], "link%d" % link)
	var end = stock("logic_relay", {}, [wire("triggered", "it", "ping")], "link40")
	var it = probe("it")
	start()
	map.find_targets("link0")[0].trigger()
	var count = it.got.size()
	check(count > 0 and count < 100_000)
	end.trigger()
	equal(it.got.size(), count + 1)


func test_a_loop_that_ends_by_itself_is_left_alone():
	var outputs = [wire("changed", "it", "note"), wire("changed", "!self", "add", "1")]
	var counter = stock("logic_counter", {"max": 20}, outputs)
	var it = probe("it")
	start()
	counter.add()
	equal(it.got, range(1, 21))


func test_too_many_waiting_outputs_are_dropped():
	var source = probe("flood", [wire("fired", "!self", "ping", "", 0.01)])
	start()
	for turn in 50_010:
		source.fired.emit()
	await seconds(0.1)
	equal(source.got.size(), 50_000)


func test_idle_entities_do_not_process():
	for file in DirAccess.get_files_at("res://addons/tdm_importer/entities"):
		if file.match("logic_*.gd") or file.match("math_*.gd") or file.match("light*.gd"):
			stock(file.get_basename(), {"start_on": false})
	start()
	check(map.get_child_count() >= 19)
	for node in [map] + nodes(map, ""):
		check(not (node.is_processing() or node.is_physics_processing()), node.name)
		check(
			not (node.is_processing_internal() or node.is_physics_processing_internal()), node.name
		)
