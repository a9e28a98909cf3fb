@tool
extends Node
## An autoload that saves a baked map with a lamp or a brush moved, and its unlit copy with the same
## edit, and prints a line of JSON for each run. Its arguments are the number of runs and the map.

## When each import since the last save began and ended, in milliseconds.
var _moments: PackedFloat64Array = []


func _ready() -> void:
	if not Engine.is_editor_hint():
		return
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await files.sources_changed
	await get_tree().create_timer(2.0).timeout
	# Drawing the editor in software would take the bake's cores.
	RenderingServer.render_loop_enabled = false
	files.resources_reimporting.connect(_note)
	files.resources_reimported.connect(_note)
	var map: String = OS.get_cmdline_user_args()[1]
	var original: String = FileAccess.get_file_as_string(map)
	await _save(map, original + "\n")
	for run: int in OS.get_cmdline_user_args()[0].to_int():
		var times: Dictionary = {}
		for edit: String in ["lamp", "brush"]:
			var edited: String = FileAccess.get_file_as_string(map + "." + edit)
			await _save(map.get_base_dir() + "/unlit.map", edited)
			times[edit + ": the reimport unlit"] = _moments[1] - _moments[0]
			await _save(map, edited)
			times[edit + ": the reimport of the draft"] = _moments[1] - _moments[0]
			times[edit + ": relighting"] = maxf(_moments[-2] - _moments[1], 0.0)
			times[edit + ": the last reimport"] = _moments[-1] - _moments[-2]
			await _save(map, original)
		print("timed ", JSON.stringify(times))
	get_tree().quit()


func _note(_paths: PackedStringArray) -> void:
	_moments.append(Time.get_ticks_usec() / 1000.0)


## Waits until the map has been imported with its final light.
func _save(map: String, text: String) -> void:
	await get_tree().create_timer(0.2).timeout
	_moments.clear()
	FileAccess.open(map, FileAccess.WRITE).store_string(text)
	var settings: ConfigFile = ConfigFile.new()
	settings.load(map + ".import")
	var report: String = settings.get_value("remap", "path").get_basename() + ".report.json"
	while _moments.is_empty() or "light_pending" in FileAccess.get_file_as_string(report):
		await EditorInterface.get_resource_filesystem().resources_reimported
