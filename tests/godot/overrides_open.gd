@tool
extends "res://tests/overrides_case.gd"

static var before = {}


func test_open_scenes_and_their_files_follow_an_edit():
	await maps_checked()
	EditorInterface.close_scene()
	for file in scenes():
		await open_scene(file)
		var root = EditorInterface.get_edited_scene_root()
		before[file] = places(root)
		var unsaved = Node.new()
		unsaved.name = "Unsaved"
		var child = nodes(root, "Marker3D").back()
		child.get_parent().add_child(unsaved)
		unsaved.owner = root
		unsaved.editor_description = child.editor_description
		var selected = unsaved if "game" in file or "heir" in file else child.get_parent()
		EditorInterface.get_selection().add_node(selected)
	await _save_and_verify(".edited")
	for file in scenes():
		check("Unsaved" not in load(file)._bundled.names, "unsaved edits stay off the disk")


func test_they_follow_its_undo():
	await _save_and_verify(".original")


func test_they_outlast_a_save_that_moves_nothing():
	var texts = scenes().map(FileAccess.get_md5)
	await _save_unchanged()
	equal(scenes().map(FileAccess.get_md5), texts)


func test_edits_between_saves_from_another_program_are_kept():
	var keeper = get_tree().root.find_child("TdmOverrides", true, false)
	keeper.notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await _save_unchanged()
	await _save_unchanged()
	keeper.notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	var root = EditorInterface.get_edited_scene_root()
	root.find_child("Added").get_parent().editor_state_changed.connect(root.hide, CONNECT_PERSIST)
	keeper.notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	await _save_unchanged()
	await _save_unchanged()
	keeper.notification(NOTIFICATION_APPLICATION_FOCUS_IN)
	root = EditorInterface.get_edited_scene_root()
	var event = root.find_child("Added").get_parent().editor_state_changed
	check(event.is_connected(root.hide), "the new connection")
	event.disconnect(root.hide)


func test_each_tab_is_saved_after_the_edit():
	await _save_and_verify(".edited")
	for file in scenes():
		await open_scene(file)
		var root = EditorInterface.get_edited_scene_root()
		var unsaved = root.find_child("Unsaved")
		equal(unsaved.get_parent().editor_description, unsaved.editor_description, file)
		EditorInterface.get_selection().clear()
		unsaved.free()
		EditorInterface.save_scene_as(file, false)
	_verify_open()
	verify_files(before)
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
		await get_tree().process_frame


func test_an_heir_of_a_scene_that_instances_the_map_follows_when_it_alone_is_open():
	var file = scenes().back()
	await open_scene(file)
	for folder in [".original", ".edited"]:
		save_maps(folder)
		await EditorInterface.get_resource_filesystem().resources_reimported
		await maps_checked()
		verify(EditorInterface.get_edited_scene_root(), file, before[file])
	EditorInterface.close_scene()


func _save_unchanged():
	for map in maps():
		var text = FileAccess.get_file_as_string("res://maps/" + map)
		FileAccess.open("res://maps/" + map, FileAccess.WRITE).store_string(text + "\n")
	await EditorInterface.get_resource_filesystem().resources_reimported
	await maps_checked()
	_verify_open()


func _save_and_verify(folder):
	save_maps(folder)
	await EditorInterface.get_resource_filesystem().resources_reimported
	await maps_checked()
	_verify_open()
	verify_files(before)


func _verify_open():
	equal(EditorInterface.get_open_scene_roots().size(), scenes().size())
	for root in EditorInterface.get_open_scene_roots():
		verify(root, "the open " + root.scene_file_path, before[root.scene_file_path])
