extends "res://tests/io/rig.gd"


func test_logic_auto():
	var send = drive("logic_auto")
	equal(send.call(), "")
	await seconds(0.05)
	remove_child(map)
	start()
	await seconds(0.05)
	equal(send.call(), "map_spawn")


func test_logic_relay():
	var send = drive("logic_relay", {"start_disabled": true})
	equal(send.call("trigger", "enable", "disable", "trigger"), "")
	equal(send.call("enable", "trigger", "toggle", "trigger"), "triggered")


func test_logic_timer():
	var send = drive("logic_timer", {"interval": 0.5})
	await seconds(1.2)
	equal(send.call("toggle"), "timer timer")
	await seconds(1.0)
	equal(send.call("fire"), "timer")
	send = drive("logic_timer", {"random_min": 2.0, "random_max": 3.0, "once": true})
	await seconds(1.9)
	equal(send.call(), "")
	await seconds(5.0)
	equal(send.call(), "timer")


func test_logic_counter():
	var send = drive("logic_counter", {"start_value": 1})
	equal(send.call("add", "add:5", "add"), "changed:2 changed:3 hit_max")
	equal(send.call("subtract:9", "set_value:0", "reset"), "changed:0 hit_min changed:1")


func test_logic_branch():
	var send = drive("logic_branch", {"start_value": true})
	equal(send.call("test", "set_false", "test", "toggle", "test"), "on_true on_false on_true")
	equal(send.call("set_and_test:0", "set_true", "test"), "on_false on_true")


func test_logic_gate():
	var tables = {"and": "0001", "or": "0111", "xor": "0110", "nand": "1110", "nor": "1000"}
	tables.merge({"xnor": "1001", "not": "1100"})
	for gate in tables:
		for row in 4:
			var send = drive(
				"logic_gate", {"gate": gate, "start_a": row > 1, "start_b": row % 2 == 1}
			)
			equal(send.call("test"), "on_true" if tables[gate][row] == "1" else "on_false", gate)
	var both = drive("logic_gate")
	equal(both.call("set_a", "toggle_b", "set_b"), "on_true changed:true")
	equal(both.call("toggle_a", "set_b:false"), "on_false changed:false")


func test_logic_flipflop():
	var send = drive("logic_flipflop")
	equal(send.call("trigger", "trigger", "reset"), "on_a changed:true on_b changed:false")
	equal(send.call("trigger", "reset"), "on_a changed:true changed:false")


func test_logic_random():
	seed(5)
	var send = drive("logic_random", {"no_repeat": true, "chance": 25.0})
	var picks = range(60).map(func(_turn): return send.call("pick"))
	var counts = [1, 2, 3].map(func(n): return picks.count("out_%d picked:%d" % [n, n]))
	check(counts.min() > 0 and counts[0] + counts[1] + counts[2] == 60)
	check(range(59).all(func(turn): return picks[turn] != picks[turn + 1]))
	var rolls = range(1000).map(func(_turn): return send.call("roll"))
	near(rolls.count("on_success"), 250, 50)
	near(rolls.count("on_fail"), 750, 50)


func test_logic_case():
	var send = drive("logic_case", {"case_2": "1.0", "case_3": "1", "case_8": "red"})
	equal(send.call("in_value:1", "in_value:red"), "on_case_2 on_case_8")
	equal(
		send.call("in_value:blue", "in_value:0", 'in_value:[""]'),
		"on_default on_default on_default"
	)


func test_logic_sequence():
	var send = drive("logic_sequence", {"steps": 2, "times": "0.2", "start_active": true})
	await seconds(0.3)
	equal(send.call("stop"), "step_1 step:1")
	await seconds(2.0)
	equal(send.call("start"), "")
	await seconds(0.9)
	equal(send.call(), "")
	await seconds(2.0)
	equal(send.call(), "step_2 step:2 finished")
	send = drive("logic_sequence", {"steps": 2, "loop": true, "start_active": true})
	await seconds(3.5)
	equal(send.call("reset", "start"), "step_1 step:1 step_2 step:2 step_1 step:1")
	await seconds(1.5)
	equal(send.call(), "step_1 step:1")


func test_math_value():
	var send = drive("math_value", {"start_value": "2"})
	equal(
		send.call("add", "add:0.5", "set_value:3.5", "get_value"), "changed:3 changed:3.5 value:3.5"
	)
	equal(send.call("set_value:key", "add:7", "reset"), "changed:key changed:key7 changed:2")


func test_math_calc():
	var answers = {"add": 0.5, "subtract": -3.5, "multiply": -3.0, "divide": -0.75, "modulo": 0.5}
	answers.merge({"power": 2.25, "min": -1.5, "max": 2.0, "abs": 1.5, "negate": 1.5})
	answers.merge({"round": -2.0, "floor": -2.0, "ceil": -1.0})
	for operation in answers:
		var send = drive("math_calc", {"operation": operation, "operand": 2.0})
		equal(send.call("calculate:-1.5"), "result:%s" % answers[operation], operation)
	for undefined in [["divide", 0.0], ["modulo", 0.0], ["power", 0.5]]:
		var send = drive("math_calc", {"operation": undefined[0], "operand": undefined[1]})
		equal(send.call("calculate:-1"), "", undefined[0])


func test_math_compare():
	var send = drive("math_compare", {"compare_value": 0.3})
	equal(send.call("compare", "set_and_compare:0.30000001"), "on_less on_not_equal on_equal")
	equal(send.call("set_value:2", "set_compare_value:1", "compare"), "on_greater on_not_equal")


func test_logic_script():
	ProjectSettings.set_setting("tdm/allow_map_scripts", true)
	for indent in ["\t", "    "]:
		var source = "if parameter > 1:\r\n%sreturn io.units_per_meter(this)\r\nreturn tree.paused"
		var send = drive("logic_script", {"source": source % indent, "expression": "0"})
		equal(send.call("run_with:2", "run_with:1"), "ran:32.0 ran:false")
	equal(drive("logic_script", {"expression": "parameter * 2"}).call("run_with:4"), "ran:8")
	equal(drive("logic_script", {"expression": "1 +"}).call("run"), "")


func test_logic_call():
	var game = outsider()
	var keys = {"call_target": "@game", "method": "twice", "arguments": "[4]"}
	equal(drive("logic_call", keys).call("trigger", "call_with:5"), "called:8 called:10")
	keys.merge({"method": "meet", "arguments": '["$self", "$parameter"]'}, true)
	drive("logic_call", keys).call("call_with:hello")
	equal(game.got, [[map.get_child(0), "hello"]])


func test_logic_animate():
	var model = put(Node3D.new(), "model")
	var player = AnimationPlayer.new()
	model.add_child(player)
	player.add_animation_library("", AnimationLibrary.new())
	for title in ["wave", "bow"]:
		player.get_animation_library("").add_animation(title, Animation.new())
	var send = drive("logic_animate", {"target": "model", "animation": "wave", "speed": 2.0})
	send.call("play", "queue:bow")
	await seconds(0.6)
	equal(send.call(), "finished:wave")
	await seconds(1.1)
	equal(send.call("play:bow", "seek:0.25"), "finished:bow")
	near(player.current_animation_position, 0.25)
	send.call("stop")
	check(not player.is_playing())


func test_logic_debug():
	var send = drive("logic_debug", {"message": "{name} has {parameter}", "trace_all": true})
	equal(send.call("write:3", "hide"), "printed:logic_debug has 3")
	var label = nodes(map, "Label3D")[0]
	equal([label.text, label.is_visible_in_tree()], ["logic_debug has 3", false])
	send.call("toggle")
	check(label.is_visible_in_tree())


func test_light_hides_its_fixture():
	var bulb = put(Node3D.new(), "bulb")
	var send = drive("light", {"visible": false, "fixture": "bulb"})
	check(not bulb.visible)
	equal(send.call("turn_off", "turn_on", "turn_on"), "switched:true")
	check(bulb.visible and map.get_child(1).visible)
	equal(send.call("toggle"), "switched:false")
	check(not bulb.visible and not map.get_child(1).visible)


func test_light_spot_darkens_its_fixture():
	var bulb = MeshInstance3D.new()
	put(Node3D.new(), "bulb").add_child(bulb)
	var glow = StandardMaterial3D.new()
	glow.emission_enabled = true
	bulb.mesh = BoxMesh.new()
	bulb.mesh.material = glow
	var send = drive("light_spot", {"fixture": "bulb", "fixture_off": "dark"})
	send.call("turn_off")
	equal(bulb.get_active_material(0).emission_energy_multiplier, 0.0)
	check(bulb.is_visible_in_tree() and glow.emission_energy_multiplier == 1.0)
	send.call("turn_on")
	equal(bulb.get_active_material(0), glow)
