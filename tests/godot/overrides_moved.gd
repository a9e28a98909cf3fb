@tool
extends "res://tests/overrides_case.gd"

var dock = EditorInterface.get_file_system_dock()
var files = EditorInterface.get_resource_filesystem()


## After the edit, only the id file knows the ids of the entities that it moved.
func test_a_map_is_moved_onto_a_leftover_id_file_and_then_renamed():
	await maps_checked()
	EditorInterface.close_scene()
	var yards = scenes().filter(func(file): return "yard" in file)
	for file in yards:
		await open_scene(file)
	await _save(".edited", "maps/yard.map", yards)
	var ids = FileAccess.get_file_as_string("res://maps/yard.map.ids")
	FileAccess.open("res://prefabs/yard.map.ids", FileAccess.WRITE).store_string("version 1\nend")

	await _choose("res://maps/yard.map", "Move/Duplicate To...")
	var dialog = nodes(dock, "EditorDirDialog")[0]
	dialog.hide()
	dialog.emit_signal("move_pressed", "res://prefabs/")
	await _has_moved("maps/yard.map", "prefabs/yard.map", ids, yards)

	var tree = await _choose("res://prefabs/yard.map", "Rename...")
	nodes(tree, "LineEdit")[0].text_submitted.emit("court.map")
	await _has_moved("prefabs/yard.map", "prefabs/court.map", ids, yards)
	await _save(".original", "prefabs/court.map", yards)


## Picks an entry of the file's context menu, and returns the dock's tree.
func _choose(file, entry):
	dock.navigate_to_path(file)
	await get_tree().process_frame
	var is_at_file = func(it):
		return it.get_selected() and is_same(it.get_selected().get_metadata(0), file)
	var tree = nodes(dock, "Tree").filter(is_at_file)[0]
	tree.grab_focus()
	tree.item_mouse_selected.emit(Vector2.ZERO, MOUSE_BUTTON_RIGHT)
	var menu = nodes(dock, "PopupMenu").filter(func(it): return it.visible)[0]
	menu.hide()
	tree.grab_focus()
	menu.id_pressed.emit(menu.get_item_id(range(menu.item_count).map(menu.get_item_text).find(entry)))
	return tree


func _has_moved(from, to, ids, yards):
	await until(func(): return files.get_file_type("res://" + to) == "PackedScene")
	await maps_checked()
	equal(FileAccess.get_file_as_string("res://%s.ids" % to), ids)
	check(not FileAccess.file_exists("res://%s.ids" % from), "the id file has left")
	check(to in FileAccess.get_file_as_string(yards[0]), "the scene names the new path")
	_verify(yards)


func _save(folder, map, yards):
	DirAccess.copy_absolute("res://%s/yard.map" % folder, "res://" + map)
	await files.resources_reimported
	await maps_checked()
	_verify(yards)


func _verify(yards):
	var before = noted_places()
	var roots = EditorInterface.get_open_scene_roots()
	equal(roots.size(), yards.size())
	for root in roots:
		verify(root, "the open " + root.scene_file_path, before[root.scene_file_path])
	for file in yards:
		var root = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
		verify(root, file, before[file])
		root.free()
