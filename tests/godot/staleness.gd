@tool
extends "res://tests/harness/test_case.gd"

var files = EditorInterface.get_resource_filesystem()
var batches = []


func _ready():
	files.resources_reimported.connect(func(paths): batches.append(paths))


func test_an_unused_script_and_a_roughness_import_nothing():
	await maps_checked()
	_save("entities/unused.gd", "extends Node3D\n")
	var material = FileAccess.get_file_as_string("res://textures/stone.tres")
	_save("textures/stone.tres", material + "roughness = 0.5\n")
	await maps_checked()
	equal(batches, [])


func test_many_stale_maps_are_imported_a_few_at_a_time_after_the_one_that_was_saved():
	_save("part.tdm", _level(1))
	await until(func(): return not batches.is_empty())
	await maps_checked()
	check("res://part.tdm" in batches[0] and batches.size() > 2, str(batches))
	equal(batches.reduce(func(count, batch): return count + batch.size(), 0), 13)


func test_running_the_game_imports_all_that_is_stale_first():
	# This plugin comes after ours, and keeps the game from really starting.
	EditorInterface.set_plugin_enabled("veto", true)
	EditorInterface.get_editor_settings().set_setting("run/auto_save/save_before_running", false)
	_save("part.tdm", _level(2))
	EditorInterface.play_custom_scene("res://game.tscn")
	equal(batches.map(func(batch): return batch.size()), [13])
	await maps_checked()


func test_saves_into_a_new_and_a_renamed_folder():
	_save("new/deep/a.tdm", _level(1))
	await _reaches("new/deep/a.tdm", 1)
	DirAccess.rename_absolute("res://new", "res://renamed")
	_save("renamed/deep/a.tdm", _level(2))
	await _reaches("renamed/deep/a.tdm", 2)
	_save("renamed/deep/a.tdm", _level(3))
	await _reaches("renamed/deep/a.tdm", 3)


func test_open_scenes_follow_a_moved_map_and_keep_their_unsaved_changes():
	await open_scene("res://game.tscn")
	await open_scene("res://heir.tscn")
	EditorInterface.get_edited_scene_root().get_node("Default/light_3").light_energy = 5.0
	var from = "level.tdm"
	for step in [["many/moved.tdm", 1], ["fresh/moved.tdm", 3]]:
		var to = step[0]
		DirAccess.make_dir_recursive_absolute("res://" + to.get_base_dir())
		for suffix in ["", ".import"]:
			DirAccess.rename_absolute("res://" + from + suffix, "res://" + to + suffix)
		from = to
		# The first save comes with the move, and the second after it.
		for x in [step[1], step[1] + 1]:
			_save(to, _level(x))
			await _reaches(to, x)
			var lamps = EditorInterface.get_open_scene_roots().map(
				func(root): return root.find_child("light_3", true, false)
			)
			lamps = lamps.filter(is_instance_valid)
			equal(lamps.map(func(lamp): return lamp.position.x), [float(x), float(x)])
			equal(lamps[1].light_energy, 5.0)
	EditorInterface.save_scene_as("res://heir.tscn", false)
	check('path="res://fresh/moved.tdm"' in FileAccess.get_file_as_string("res://heir.tscn"))


func test_a_scene_that_could_not_be_written_is_tried_again():
	await maps_checked()
	var scene = _scene_file("held.tdm")
	DirAccess.rename_absolute(scene, scene + ".old")
	DirAccess.make_dir_absolute(scene)
	batches.clear()
	_save("held.tdm", _level(2))
	await until(func(): return not batches.is_empty())
	await maps_checked()
	DirAccess.remove_absolute(scene)
	DirAccess.rename_absolute(scene + ".old", scene)
	await _reaches("held.tdm", 2)


func test_saves_whose_events_were_lost():
	if OS.get_name() != "Linux":
		check(true, "only Linux has a queue that a test can fill")
		return
	# While this editor is stopped, two files that are written in turn fill its queue of events.
	var flood = """
		cd "$(dirname "$0")/.."
		kill -STOP $1
		left=$(cat /proc/sys/fs/inotify/max_queued_events)
		while [ $left -gt 0 ]; do : > .later/a; : > .later/b; left=$((left - 2)); done
		cp .later/level4 flooded.tdm; mkdir unseen; cp .later/level4 unseen/a.tdm
		kill -CONT $1
	"""
	_save(".later/flood.sh", flood)
	await maps_checked()
	OS.execute("sh", [ProjectSettings.globalize_path("res://.later/flood.sh"), OS.get_process_id()])
	await _reaches("flooded.tdm", 4)
	await _reaches("unseen/a.tdm", 4)
	_save("unseen/a.tdm", _level(5))
	await _reaches("unseen/a.tdm", 5)


## Waits, without asking for a check, until the imported scene has its lamp at `x`.
func _reaches(map, x):
	await until(
		func():
			var file = _scene_file(map)
			if not FileAccess.file_exists(file):
				return false
			var scene = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
			var is_there = scene.get_node("Default/light_3").position.x == x
			scene.free()
			return is_there
	)
	await maps_checked()


func _scene_file(map):
	return "res://.godot/imported/%s-%s.scn" % [map.get_file(), ("res://" + map).md5_text()]


func _level(x):
	return FileAccess.get_file_as_string("res://.later/level%d" % x)


func _save(path, text):
	DirAccess.make_dir_recursive_absolute("res://" + path.get_base_dir())
	FileAccess.open("res://" + path, FileAccess.WRITE).store_string(text)
