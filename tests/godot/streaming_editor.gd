@tool
extends "res://tests/harness/test_case.gd"


func test_the_designer_sees_what_is_near_and_none_of_it_is_saved():
	await open_scene("res://dressed.tscn")
	near(await _far_end(), 108, 0.001, "the end of the floors within 120 m")
	EditorInterface.save_scene_as("res://dressed.tscn", false)
	var saved = FileAccess.get_file_as_string("res://dressed.tscn")
	equal([saved.count("[node "), saved.count("sub_resource"), saved.count("tdm-cells")], [2, 0, 0])

	var text = FileAccess.get_file_as_string("res://cells.tdm")
	var file = FileAccess.open("res://cells.tdm", FileAccess.WRITE)
	file.store_string(text.replace('"message": "before"', '"message": "after"'))
	file.close()
	await until(func(): return _world().get_meta("_td_properties").message == "after")
	near(await _far_end(), 108, 0.001, "the same after an import")
	equal(_world().collision_layer, 9)


func test_a_map_that_the_first_release_imported_keeps_its_overrides_at_later_imports_too():
	EditorInterface.get_resource_filesystem().reimport_files(["res://first.tdm"])
	var first = load("res://first.tscn").instantiate()
	equal(first.has_node("streamer"), false)
	equal(first.get_node("worldspawn/mesh_3").layers, 4)
	equal(first.get_node("worldspawn/collision").disabled, true)
	first.free()


func _world():
	return EditorInterface.get_edited_scene_root().get_node("worldspawn")


func _far_end():
	var streamer = _world().get_node("../streamer")
	streamer.editor_radius = 120
	await get_tree().process_frame
	await get_tree().process_frame
	await until(streamer.is_settled)
	streamer.editor_radius = 512
	var boxes = nodes(_world(), "MeshInstance3D").map(func(mesh): return mesh.get_aabb())
	return boxes.map(func(box): return box.end.x if box.position.z < 50 else 0.0).max()
