@tool
extends "res://tests/harness/test_case.gd"


func test_the_menu_item_moves_the_project():
	equal(_importer("level.map"), "func_godot.map")
	await open_scene("res://level.tscn")
	var level = EditorInterface.get_edited_scene_root()
	var before = _outline(level)
	_choose("Move from func_godot")
	equal(ProjectSettings.get_setting("tdm/func_godot_settings"), "res://settings.tres")
	equal(_importer("level.map"), "tdm.scene")
	equal(_importer("lit.map"), "tdm.scene")
	_check_swapped(level)

	await maps_checked()
	var history = EditorInterface.get_editor_undo_redo()
	history = history.get_history_undo_redo(history.get_object_history_id(level))
	history.undo()
	equal(_outline(level), before)
	history.redo()
	_check_swapped(level)
	var packed = PackedScene.new()
	packed.pack(level)
	var saved = packed.instantiate()
	_check_swapped(saved)
	saved.free()


func test_the_editor_sees_what_hooks_did_and_follows_their_files():
	var map = load("res://level.map").instantiate()
	equal(map.get_node("entity_lamp").light_color, Color.RED)
	equal(map.get_node("entity_lift/label").text, "first")
	map.free()
	map = await _after_change("things/mover.gd", '"first"', '"second"')
	equal(map.get_node("entity_lift/label").text, "second")
	map.free()
	map = await _after_change("fgd/lamp.tres", '"reach": 4.0', '"reach": 4.5')
	equal(map.get_node("entity_lamp").omni_range, 4.5)
	map.free()


func test_a_script_in_another_language_defines_a_class():
	var state = load("res://toy.tdm").get_state()
	var bell = state.get_node_count() - 1
	var values = {}
	for index in state.get_node_property_count(bell):
		values[state.get_node_property_name(bell, index)] = state.get_node_property_value(bell, index)
	equal(state.get_node_type(bell), &"Marker3D")
	equal(values.script.resource_path, "res://entities/ItemBell.toy")
	equal(values.MaxPitch, 2.0)


func _after_change(path, from, to):
	var text = FileAccess.get_file_as_string("res://" + path)
	var file = FileAccess.open("res://" + path, FileAccess.WRITE)
	file.store_string(text.replace(from, to))
	file.close()
	await maps_checked()
	var scene = ResourceLoader.load("res://level.map", "", ResourceLoader.CACHE_MODE_IGNORE)
	return scene.instantiate()


func _check_swapped(level):
	var map = level.get_child(0)
	equal([map.name, map.scene_file_path], [&"Map", "res://level.map"])
	equal([map.position, map.is_in_group("maps")], [Vector3(0, 5, 0), true])
	var lift = map.get_node("entity_lift")
	check(lift.get_node("mesh_0").mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2)
	check(lift.has_node("Handle") and map.has_node("Note/Inner"), "added nodes are kept")
	equal(level.get_node("Follower").remote_path, ^"../Map/entity_lift")
	var blink = level.get_node("Player").get_animation("blink")
	equal(blink.track_get_path(0), ^"Map/entity_lift:visible")
	level.get_node("Follower").visible = true
	lift.arrived.emit()
	equal(level.get_node("Follower").visible, false, "the connection's result")
	equal(level.get_node("Lost").global_map_file, "C:/elsewhere.map")


func _outline(level):
	var lines = [level.get_node("Follower").remote_path]
	lines.append(level.get_node("Player").get_animation("blink").track_get_path(0))
	lines.append(level.get_node("Map/entity_1_mover").arrived.get_connections().size())
	for node in level.find_children("*", "", true, false):
		lines.append([level.get_path_to(node), node.owner == level])
	return lines


func _importer(map):
	var import = ConfigFile.new()
	import.load("res://%s.import" % map)
	return import.get_value("remap", "importer")


func _choose(item):
	for menu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == item:
				menu.index_pressed.emit(index)
				return
