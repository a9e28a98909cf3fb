@tool
extends Node
## An autoload that changes what many maps share, and prints the editor's longest frame until they
## have caught up, as a line of JSON for each change.

const MATERIAL: String = '[gd_resource type="StandardMaterial3D" format=3]\n[resource]\n'

var _frame_start: int = 0
var _longest: int = 0
var _imported: int = 0


func _ready() -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await files.sources_changed
	await get_tree().create_timer(3.0).timeout
	files.resources_reimported.connect(_on_imported)
	var material: String = OS.get_cmdline_user_args()[0]
	await _time("a new script that no map uses", "res://entities/unused.gd", "extends Node3D\n")
	await _time("the roughness of their material", material, MATERIAL + "roughness = 0.5\n")
	await _time("its transparency", material, MATERIAL + "transparency = 1\n")
	get_tree().quit()


func _process(_delta: float) -> void:
	var now: int = Time.get_ticks_usec()
	_longest = maxi(_longest, now - _frame_start)
	_frame_start = now


func _on_imported(paths: PackedStringArray) -> void:
	_imported += paths.size()


func _time(change: String, path: String, text: String) -> void:
	var watcher: Node = get_tree().root.find_child("TdmWatcher", true, false)
	var start: int = Time.get_ticks_usec()
	_longest = 0
	_imported = 0
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	await watcher.project_changed
	var all: float = (Time.get_ticks_usec() - start) / 1000.0
	await get_tree().create_timer(0.5).timeout
	var times: Dictionary = {"change": change, "frame": _longest / 1000.0, "all": all}
	print("timed ", JSON.stringify(times.merged({"imported": _imported})))
