@tool
extends "res://tests/overrides_case.gd"


func test_the_reopened_scenes_fit_the_edited_map():
	await until(func(): return EditorInterface.get_open_scenes().size() == KINDS.size())
	await maps_checked()
	var before = noted_places()
	for root in EditorInterface.get_open_scene_roots():
		verify(root, "the open " + root.scene_file_path, before[root.scene_file_path])
	verify_files(before)
