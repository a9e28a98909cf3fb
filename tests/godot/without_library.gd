extends "res://tests/harness/test_case.gd"


func test_entities_and_their_outputs_work():
	check(not ClassDB.class_exists("TdmLoader"))
	var map = spawn("level.tdm")
	map.get_node("%relay").trigger()
	await get_tree().process_frame
	equal(map.get_node("%lamp").visible, false)


func test_nothing_follows_saves():
	check(not ResourceLoader.exists("res://addons/tdm_importer/editor/follow_saves.gd"))
	var map = spawn("level.tdm")
	map.follow_saves = true
	equal(map.get_child_count(true), map.get_child_count())
