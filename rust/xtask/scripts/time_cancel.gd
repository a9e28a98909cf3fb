extends SceneTree
## Times how soon the threads of a cancelled [TdmLoader] are gone, and prints a line of JSON for
## each run. Its arguments are the number of runs and a map, whose import options are used too.
## Threads and memory are read from Linux, so other systems show 0 for them.

const MOMENTS: int = 40
const LOADS: int = 20

var _loader: TdmLoader = TdmLoader.new()
var _path: String
var _idle_threads: int


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	OS.low_processor_usage_mode_sleep_usec = 500
	_path = arguments[1]
	_loader.allowed_scenes = ["res://model.tscn"]
	var import: ConfigFile = ConfigFile.new()
	import.load(_path + ".import")
	for option: String in import.get_section_keys("params"):
		_loader.options[option] = import.get_value("params", option)
	await process_frame
	_idle_threads = _status("Threads")
	await _build()
	for run: int in arguments[0].to_int():
		print("timed ", JSON.stringify(await _time()))
	quit()


func _time() -> Dictionary:
	var alone: float = await _build()
	var delays: Array[float] = []
	for moment: int in MOMENTS:
		await _start_for(alone * moment / MOMENTS)
		delays.append(_cancel())
	delays.sort()

	var idle_kb: int = _status("VmRSS")
	var most_kb: int = idle_kb
	for index: int in LOADS:
		await _start_for(alone / 10.0)
		most_kb = maxi(most_kb, _status("VmRSS"))
	return {
		"threaded build": alone,
		"threaded build after %d cancelled loads" % LOADS: await _build(),
		"memory that %d cancelled loads add, MiB" % LOADS: (most_kb - idle_kb) / 1024.0,
		"cancel to threads gone, median of %d moments" % MOMENTS: delays[MOMENTS >> 1],
		"cancel to threads gone, worst of %d moments" % MOMENTS: delays[-1],
	}


## The time of a load up to the making of nodes.
func _build() -> float:
	var start: int = Time.get_ticks_usec()
	_loader.load_map_threaded(_path)
	while _loader.progress == 0.0:
		await process_frame
	var ms: float = _ms_since(start)
	assert(_loader.progress < 1.0)
	_cancel()
	return ms


func _start_for(ms: float) -> void:
	var start: int = Time.get_ticks_usec()
	_loader.load_map_threaded(_path)
	while _ms_since(start) < ms and _loader.progress == 0.0:
		await process_frame


func _cancel() -> float:
	var start: int = Time.get_ticks_usec()
	_loader.cancel()
	while _status("Threads") > _idle_threads:
		OS.delay_usec(200)
	return _ms_since(start)


func _ms_since(start: int) -> float:
	return (Time.get_ticks_usec() - start) / 1000.0


func _status(field: String) -> int:
	var status: FileAccess = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line: String = status.get_line()
		if line.begins_with(field):
			return line.to_int()
	return 0
