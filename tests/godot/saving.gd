@tool
extends "res://tests/harness/test_case.gd"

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


func test_a_burst_is_one_import_of_the_last_content():
	for save in 9:
		_save("level.tdm", _later("level%d" % (save % 3 + 1)))
		OS.delay_msec(5)
	equal(await _imports(), ["level.tdm"])
	equal(_x("light_3"), 3.0)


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


func test_200_saves_keep_no_objects_and_no_more_memory_than_gltf():
	var measures = []
	# The Output panel keeps a paragraph for each line of progress, whatever is imported.
	var log_lines = nodes(nodes(get_tree().root, "EditorLog")[0], "RichTextLabel")[0]
	for save in 220:
		_save("level.tdm", _later("level%d" % (save % 2 + 1)))
		await EditorInterface.get_resource_filesystem().resources_reimported
		log_lines.clear()
		if save in [19, 219]:
			await maps_checked()
			log_lines.clear()
			measures.append(
				[Performance.get_monitor(Performance.OBJECT_COUNT), OS.get_static_memory_usage()]
			)
	print("objects and bytes after 20 and 220 saves: ", measures)
	near(measures[1][0], measures[0][0], 20, "the number of objects")
	# Godot 4.6 keeps memory at every reimport: 74 kB for a PNG, 135 kB for a glTF scene.
	near(measures[1][1], measures[0][1], 200 * 135_000, "the memory in use")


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
