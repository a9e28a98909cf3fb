@tool
extends Node
## An autoload that reimports a map in the editor for each line of input, and prints a line of JSON.
## Its argument is the map.


func _ready() -> void:
	if not Engine.is_editor_hint():
		return
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await files.sources_changed
	await get_tree().process_frame
	# The progress dialog runs frames, and an idle editor sleeps in each of them.
	OS.low_processor_usage_mode_sleep_usec = 1
	var map: String = OS.get_cmdline_user_args()[0]
	var idle_mb: float = _memory_mb("VmRSS")
	while OS.read_string_from_stdin():
		_swap_with_edited(map)
		var start: int = Time.get_ticks_usec()
		files.reimport_files([map])
		var ms: float = (Time.get_ticks_usec() - start) / 1000.0
		var report: Dictionary = _report(map)
		var times: Dictionary = {"reimport_ms": ms, "ms": report["ms"], "stages": report["stages"]}
		times["peak_mb"] = _memory_mb("VmHWM") - idle_mb
		print("timed ", JSON.stringify(times))
		await get_tree().process_frame
	get_tree().quit()


## A case can have a second version of its map, and then each import finds the other one.
func _swap_with_edited(map: String) -> void:
	if FileAccess.file_exists(map + ".edited"):
		DirAccess.rename_absolute(map, map + ".before")
		DirAccess.rename_absolute(map + ".edited", map)
		DirAccess.rename_absolute(map + ".before", map + ".edited")


func _report(map: String) -> Dictionary:
	var settings: ConfigFile = ConfigFile.new()
	settings.load(map + ".import")
	var scene: String = settings.get_value("remap", "path")
	return JSON.parse_string(FileAccess.get_file_as_string(scene.get_basename() + ".report.json"))


## One of the figures that Linux keeps on this process, or 0 on other systems.
func _memory_mb(field: String) -> float:
	var status: FileAccess = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line: String = status.get_line()
		if line.begins_with(field):
			return line.to_int() / 1024.0
	return 0.0
