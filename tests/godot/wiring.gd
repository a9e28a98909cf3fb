extends "res://tests/harness/test_case.gd"

const Inputs = preload("res://addons/tdm_importer/runtime/io/inputs.gd")


func test_a_connection_is_reported_exactly_if_it_fails():
	var game = Node3D.new()
	game.name = "Game"
	game.add_to_group("player")
	get_tree().root.add_child.call_deferred(game)
	await get_tree().process_frame
	var counts = {true: 0, false: 0}
	for file in DirAccess.get_files_at("res://maps"):
		if file.ends_with(".tdm"):
			var map = load("res://maps/" + file).instantiate()
			var unresolved = map.report.problems.filter(func(it): return it.kind == "unresolved")
			var reported = unresolved.map(func(problem): return int(problem.id))
			for sender in _wire(map, game):
				var wire = sender.get_meta("_td_outputs")[0]
				var works = _works(sender, wire, game)
				counts[works] += 1
				var label = "%s %s" % [TdmIo.describe(sender), wire]
				equal(sender.get_meta("_td_id") not in reported, works, label)
			map.free()
	check(counts[true] > 100 and counts[false] > 100, str(counts))
	game.free()


## Starts the map, and returns its senders. They keep their connections from running meanwhile.
func _wire(map, game):
	var senders = map.wired.map(map.get_node)
	for sender in senders:
		sender.get_meta("_td_outputs")[0].times = 0
	game.add_child(map)
	return senders


## Asks the runtime for each step of a delivery, without calling the input.
func _works(sender, wire, game):
	for entry in sender.get_signal_list():
		for connection in sender.get_signal_connection_list(entry.name):
			if connection.callable.get_method() == "_on_signal":
				var nodes = entry.args.filter(func(it): return it.type == TYPE_OBJECT).size()
				var has_value = wire.parameter != "" or entry.args.size() > mini(nodes, 1)
				var receivers = TdmIo.targets(sender, wire.target, game if nodes > 0 else null)
				var takes = func(node): return Inputs.find(node, wire.input, has_value) != null
				return not receivers.is_empty() and receivers.all(takes)
	return false
