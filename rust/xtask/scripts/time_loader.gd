extends SceneTree
## Times [TdmLoader] in a game that runs at 60 frames a second, and prints a line of JSON for each
## run. Its arguments are the number of runs and a map, whose import options are used too.

var _frame_start: int = 0
var _longest_frame: int = 0


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	Engine.max_fps = 60
	var loader: TdmLoader = TdmLoader.new()
	loader.allowed_scenes = ["res://model.tscn"]
	var import: ConfigFile = ConfigFile.new()
	import.load(arguments[1] + ".import")
	for option: String in import.get_section_keys("params"):
		loader.options[option] = import.get_value("params", option)
	for run: int in arguments[0].to_int():
		print("timed ", JSON.stringify(await _time(loader, arguments[1])))
	quit()


func _process(_delta: float) -> bool:
	_longest_frame = maxi(_longest_frame, Time.get_ticks_usec() - _frame_start)
	_frame_start = Time.get_ticks_usec()
	return false


func _time(loader: TdmLoader, path: String) -> Dictionary:
	var start: int = await _begin()
	var map: Node3D = loader.load_map(path)
	var times: Dictionary = {"blocking load": (Time.get_ticks_usec() - start) / 1000.0}
	map.free()

	start = await _begin()
	loader.load_map_threaded(path)
	map = await loader.finished
	times["threaded load"] = (Time.get_ticks_usec() - start) / 1000.0
	await process_frame
	times["threaded load, longest frame"] = _longest_frame / 1000.0
	assert(loader.report.problems.is_empty())

	await _begin()
	root.add_child(map)
	for frame: int in 3:
		await physics_frame
	times["then add_child, longest frame"] = _longest_frame / 1000.0
	map.free()
	return times


func _begin() -> int:
	for frame: int in 3:
		await process_frame
	_longest_frame = 0
	return Time.get_ticks_usec()
