extends "res://tests/harness/test_case.gd"


func test_two_copies_of_a_map_keep_to_themselves():
	var copies = [spawn("wired.tdm"), spawn("wired.tdm")]
	var lamps = copies.map(func(map): return map.get_node("%lamp"))
	for lamp in lamps:
		lamp.add_to_group("lamps")
	copies[0].get_node("%relay").trigger()
	equal(lamps.map(func(lamp): return lamp.visible), [true, false])
	equal(TdmIo.targets(lamps[0], "@lamps"), [lamps[0]])
	for map in copies:
		map.get_node("%relay").trigger()
	equal(lamps.map(func(lamp): return lamp.visible), [true, true], "after one use each")


func test_func_godot_hooks_run_once():
	var map = spawn("wired.tdm")
	remove_child(map)
	add_child(map)
	await get_tree().process_frame
	equal(map.get_node("%old").calls, [["apply", false], ["complete", true]])
	equal(map.get_node("%old").power, 3)


func test_func_godot_hooks_leave_overrides_alone():
	var old = spawn("inherited.tscn").get_node("%old")
	equal([old.power, old.calls], [9, [["apply", false]]])
