@tool
extends "res://tests/harness/test_case.gd"

## For each import of the level, whether it was a draft.
var drafts = []


func _ready():
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_on_imported)


func test_the_open_scene_gets_the_geometry_and_then_the_light():
	await open_scene("res://game.tscn")
	await maps_checked()
	for x in [1, 2]:
		var before = _light()
		drafts.clear()
		_save("level.map", "level%d" % x)
		await until(func(): return drafts.size() == 2)
		equal(drafts, [true, false])
		await until(func(): return not _is_draft(_level()))
		check(_light() != before, "the light is as it was")
		var top = Vector3(2, 2, 2 * x + 2)
		check(corners(_level()).any(func(it): return it.position == top), "the block has not moved")


func test_running_the_game_or_exporting_it_waits_for_the_light():
	_save("level.map", "level3")
	await until(func(): return drafts == [true])
	get_tree().root.find_child("TdmWatcher", true, false).reimport_stale()
	equal(drafts, [true, false])


func test_a_save_that_outdates_a_bake_of_godots_says_so():
	_save("unwrapped.tdm", "unwrapped")
	var root = EditorInterface.get_edited_scene_root
	await until(func(): return bounds(root.call().get_node("unwrapped")).position.x == 0.25)


func _on_imported(paths):
	if "res://level.map" in paths:
		var settings = ConfigFile.new()
		settings.load("res://level.map.import")
		var report = settings.get_value("remap", "path").get_basename() + ".report.json"
		drafts.append("light_pending" in FileAccess.get_file_as_string(report))


func _save(path, later):
	var text = FileAccess.get_file_as_string("res://.later/" + later)
	FileAccess.open("res://" + path, FileAccess.WRITE).store_string(text)


func _level():
	return EditorInterface.get_edited_scene_root().get_node("level")


func _is_draft(level):
	return level.report.problems.any(func(problem): return problem.kind == "light_pending")


func _light():
	return _level().get_node("baked_lighting").light_data.get("probe_data").sh
