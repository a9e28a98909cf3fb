@tool
extends "res://tests/harness/test_case.gd"

const Outline = preload("res://addons/tdm_importer/editor/overrides/outline.gd")

var imported = []


func _ready():
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_on_imported)


func test_a_texture_that_appears_reimports_the_maps_that_missed_it():
	await open_scene("res://game.tscn")
	await maps_checked()
	DirAccess.copy_absolute("res://textures/other.png", "res://textures/late.png")
	equal(await _imports(), ["late.png", "level.tdm"])
	equal(surfaces(_level())[0].material.albedo_texture.resource_path, "res://textures/late.png")


func test_a_save_in_place_and_one_by_renaming():
	_save("level.tdm", _later("level1"))
	equal(await _imports(), ["level.tdm"])
	equal(_x("light_3"), 1.0)
	_save("level.tdm.tmp", _later("level2"))
	DirAccess.rename_absolute("res://level.tdm.tmp", "res://level.tdm")
	equal(await _imports(), ["level.tdm"])
	equal(_x("light_3"), 2.0)


func test_the_file_dock_lists_the_project_again_only_for_a_new_file():
	var before = _listed()
	_save("level.tdm", _later("level1"))
	equal(await _imports(), ["level.tdm"])
	equal(_listed(), before)
	_save("listed.tdm", _later("inner"))
	equal(await _imports(), ["listed.tdm"])
	check(_listed().has("listed.tdm") and not before.has("listed.tdm"))


func test_a_burst_is_one_import_of_the_last_content():
	for save in 9:
		_save("level.tdm", _later("level%d" % (save % 3 + 1)))
		OS.delay_msec(5)
	equal(await _imports(), ["level.tdm"])
	equal(_x("light_3"), 3.0)


## If the save does not end the sleep, this hangs.
func test_a_save_wakes_a_sleeping_editor():
	await maps_checked()
	var usual = OS.low_processor_usage_mode_sleep_usec
	OS.low_processor_usage_mode_sleep_usec = 2_000_000_000
	var writer = Thread.new()
	_save(".later/next", _later("level1"))
	var save = func():
		OS.delay_msec(20)
		DirAccess.rename_absolute("res://.later/next", "res://level.tdm")
	writer.start(save)
	await EditorInterface.get_resource_filesystem().resources_reimported
	OS.low_processor_usage_mode_sleep_usec = usual
	writer.wait_to_finish()
	equal(_x("light_3"), 1.0)
	await maps_checked()


func test_gizmos_follow_the_refresh():
	var gizmos = func():
		var nodes = _level().find_children("*", "Node3D")
		return nodes.map(func(node): return [node.name, node.visible, node.get_gizmos().size()])
	_save("level.tdm", _later("level3"))
	await EditorInterface.get_resource_filesystem().resources_reimported
	equal(_level().get_node("worldspawn/collision").get_gizmos(), [])
	await maps_checked()
	var late = gizmos.call()
	check([&"collision", true, 1] in late, str(late))
	var color = ProjectSettings.get_setting("debug/shapes/collision/shape_color")
	equal(_level().get_node("worldspawn/collision").debug_color, color)
	EditorInterface.reload_scene_from_path("res://game.tscn")
	await until(func(): return _level().get_node("worldspawn/collision").get_gizmos().size() > 0)
	equal(late, gizmos.call())


func test_an_outline_has_all_of_a_map_but_its_resources():
	var whole = (
		ResourceLoader.load("res://level.tdm", "", ResourceLoader.CACHE_MODE_IGNORE)._bundled
	)
	var outline = Outline.open("res://level.tdm")._bundled
	check(whole.variants.any(func(value): return value is Shape3D))
	check(not outline.variants.any(func(value): return value is Shape3D or value is Mesh))
	for bundle in [whole, outline]:
		bundle.variants = bundle.variants.filter(func(value): return value is not Resource)
	equal(outline, whole)


func test_a_nested_prefab_reimports_all_that_hold_it_and_no_other():
	_save("inner.tdm", _later("inner"))
	equal(await _imports(), ["inner.tdm", "level.tdm", "outer.tdm"])
	equal(_x("light_4_2_7"), 5.0)


func test_a_changed_definition():
	_save("entities/bell.gd", "extends Node3D\n@export var pitch := 1.0\n")
	equal(await _imports(), ["level.tdm"])
	equal(_level().find_by_id(5).get("pitch"), 3.0)


func test_a_setting_reimports_only_the_maps_it_changes():
	_save(
		"base.tres", '[gd_resource type="StandardMaterial3D" format=3]\n[resource]\nroughness = 0.5'
	)
	ProjectSettings.set_setting("tdm/default_material", "res://base.tres")
	equal(await _imports(), ["level.tdm"])
	equal(surfaces(_level())[0].material.roughness, 0.5)


func test_a_broken_file_keeps_the_scene_until_the_next_good_save():
	for broken in ["", _later("level1").left(500)]:
		_save("level.tdm", broken)
		equal(await _imports(), ["level.tdm"])
		equal(_x("light_3"), 3.0)
	_save("level.tdm", _later("level1"))
	await _imports()
	equal(_x("light_3"), 1.0)


func test_overrides_on_prefab_content_survive_insertions_at_the_top():
	_save("level.tdm", _later("inserted"))
	await _imports()
	equal(_x("light_3"), 9.0)
	equal(_level().get_node("Default/light_4_2_7").light_energy, 7.0)
	check(_level().has_node("Default/light_4_2_7/Added"))
	equal(_level().get_node("Default/light_21_2_7").light_energy, 1.0)


func test_an_inheriting_scene_is_refreshed_and_keeps_its_changes():
	await open_scene("res://heir.tscn")
	_save("level.tdm", _later("level2"))
	await _imports()
	var heir = EditorInterface.get_edited_scene_root()
	equal(heir.get_node("Default/light_3").position.x, 2.0)
	equal(heir.get_node("Default/light_4_2_7").light_energy, 5.0)
	check(heir.has_node("Default/light_4_2_7/Added"))
	EditorInterface.close_scene()
	await open_scene("res://game.tscn")


func test_a_map_saved_just_as_a_scan_ends_is_not_forgotten():
	var files = EditorInterface.get_resource_filesystem()
	var watcher = get_tree().root.find_child("TdmWatcher", true, false)
	files.scan()
	# No frame passes, so the editor has yet to apply what its thread found.
	while files.is_scanning():
		OS.delay_msec(1)
	_save("fresh.tdm", _later("inner"))
	while watcher.reimport_stale().is_empty():
		OS.delay_msec(1)
	await maps_checked()
	equal(files.get_file_type("res://fresh.tdm"), "PackedScene")


func test_a_change_during_a_reimport_leaves_the_editor_drawing_and_resting():
	var watcher = get_tree().root.find_child("TdmWatcher", true, false)
	OS.low_processor_usage_mode_sleep_usec = 5000
	var files = EditorInterface.get_resource_filesystem()
	var draws = []
	var interrupt = func(_paths):
		draws.append(RenderingServer.render_loop_enabled)
		watcher.request_check()
	files.resources_reimporting.connect(interrupt, CONNECT_ONE_SHOT)
	_save("level.tdm", _later("level3"))
	await _imports()
	await until(func(): return OS.low_processor_usage_mode_sleep_usec == 5000)
	equal(draws + [RenderingServer.render_loop_enabled], [false, true])


func test_200_saves_keep_no_objects_and_no_memory():
	var files = EditorInterface.get_resource_filesystem()
	var watcher = get_tree().root.find_child("TdmWatcher", true, false)
	# In a headless editor, EditorNode::progress_task_step prints to the Output panel, which grows.
	Engine.print_to_stdout = false
	files.resources_reimported.disconnect(_on_imported)
	var counters = {
		"objects": func(): return Performance.get_monitor(Performance.OBJECT_COUNT),
		"bytes of Godot's": OS.get_static_memory_usage,
		"bytes of the library's": watcher.heap_bytes,
	}
	var readings = []
	for saves in [20, 50, 50, 50, 50]:
		for save in saves:
			_save("level.tdm", _later("level%d" % (save % 2 + 1)))
			await files.resources_reimported
		await maps_checked()
		readings.append(counters.values().map(func(counter): return int(counter.call())))
	Engine.print_to_stdout = true
	print("objects and bytes: ", readings)
	# Nothing is expected to grow. The margin is for a block of a queue, and for these readings,
	# and is less than one path a save. A leak shows in all four stretches; a cache that fills, or
	# something that is alive at a reading, in one or two.
	for kind in 3:
		var growth = range(4).map(func(at): return readings[at + 1][kind] - readings[at][kind])
		growth.sort()
		var margin = 0 if kind == 0 else 50 * 32
		check(growth[1] <= margin, "50 saves keep %s %s" % [growth, counters.keys()[kind]])


func _on_imported(paths):
	imported.append_array(Array(paths).map(func(path): return path.get_file()))


## The files that are imported next, and any that another check finds.
func _imports():
	imported.clear()
	await until(func(): return not imported.is_empty())
	await maps_checked()
	imported.sort()
	return imported


func _later(title):
	return FileAccess.get_file_as_string("res://.later/" + title)


func _save(path, text):
	FileAccess.open("res://" + path, FileAccess.WRITE_READ).store_string(text)


func _level():
	return EditorInterface.get_edited_scene_root().get_node("level")


func _x(light):
	return _level().get_node("Default/" + light).position.x


## The dock's row for each file in the project's root.
func _listed():
	var rows = {}
	for tree in EditorInterface.get_file_system_dock().find_children("*", "Tree", true, false):
		for top in tree.get_root().get_children() if tree.get_root() else []:
			for row in top.get_children():
				rows[row.get_text(0)] = row.get_instance_id()
	return rows
