@tool
extends Node
## An autoload that times a save and a live move in an unfocused editor, and prints a line of JSON
## for each run. Its arguments are the number of runs and the map.

const Client := preload("link_client.gd")
const MOVE: String = '[{"op":"translate","ids":[11],"offset":[%d,0,0]}]'
const UNFOCUSED_SLEEP: int = 100_000

var _start: int = 0
var _frames_drawn: int = 0
var _draw_start: int = 0
var _drawing: int = 0
## When the latest frame began, on a clock that stands still during drawing.
var _frame_start: int = 0
var _was_resting: bool = true
var _longest_stall: int = 0


func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if not Engine.is_editor_hint():
		return
	RenderingServer.frame_pre_draw.connect(func() -> void: _draw_start = Time.get_ticks_usec())
	RenderingServer.frame_post_draw.connect(_on_drawn)
	await EditorInterface.get_resource_filesystem().sources_changed
	await get_tree().process_frame
	var map: String = arguments[1]
	var text: String = FileAccess.get_file_as_string(map)
	EditorInterface.open_scene_from_path(map.get_basename() + ".tscn")
	EditorInterface.set_main_screen_editor("3D")
	await _rest()
	# A virtual screen never takes the focus away.
	get_tree().root.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	OS.low_processor_usage_mode_sleep_usec = UNFOCUSED_SLEEP
	var saves: Array[Dictionary] = []
	for run: int in arguments[0].to_int():
		# A save that left the scene as it was would have Godot reuse its meshes and shapes.
		var face: int = text.find('"crate"')
		text = text.erase(face + 1, "crate".length()).insert(face + 1, "trim")
		saves.append(await _time_save(map, text))
	var path: String = ProjectSettings.globalize_path(map)
	var client: Client = await _connect()
	await client.ask("live_begin", {"path": path, "text": text})
	await client.ask("live_delta", {"path": path}, MOVE % -8)
	await client.settle(path)
	for save: Dictionary in saves:
		print("timed ", JSON.stringify(save.merged(await _time_move(client, path))))
	get_tree().quit()


func _process(_delta: float) -> void:
	var now: int = Time.get_ticks_usec() - _drawing
	if not _was_resting:
		_longest_stall = maxi(_longest_stall, now - _frame_start)
	_frame_start = now
	_was_resting = OS.low_processor_usage_mode_sleep_usec == UNFOCUSED_SLEEP


func _on_drawn() -> void:
	# During a reimport the engine may go through the motions with no window to draw.
	_frames_drawn += int(RenderingServer.render_loop_enabled)
	_drawing += Time.get_ticks_usec() - _draw_start


func _connect() -> Client:
	var probe: TCPServer = TCPServer.new()
	probe.listen(0, "127.0.0.1")
	var port: int = probe.get_local_port()
	probe.stop()
	EditorInterface.get_editor_settings().set_project_metadata("tdm", "live_link_port", port)
	EditorInterface.get_editor_settings().set_project_metadata("tdm", "live_link", true)
	get_tree().root.find_child("TdmLink", true, false).call(&"refresh")
	var client: Client = Client.new()
	await client.open(port)
	return client


func _time_move(client: Client, path: String) -> Dictionary:
	await _rest()
	var link: Node = get_tree().root.find_child("TdmLink", true, false)
	var swapped: Signal = link.get_child(0).get_child(0).child_entered_tree
	_begin()
	client.ask("live_delta", {"path": path}, MOVE % -8)
	await swapped
	var times: Dictionary = await _end("live move", "sent to swapped")
	await client.settle(path)
	return times


## The file is written as the editor falls asleep, which is the worst moment.
func _time_save(map: String, text: String) -> Dictionary:
	await _rest()
	var before: int = EditorInterface.get_edited_scene_root().get_child(0).get_instance_id()
	await get_tree().process_frame
	var writer: Thread = Thread.new()
	writer.start(_write.bind(map, text.to_utf8_buffer()))
	await EditorInterface.get_resource_filesystem().resources_reimported
	writer.wait_to_finish()
	assert(EditorInterface.get_edited_scene_root().get_child(0).get_instance_id() != before)
	var times: Dictionary = await _end("save", "written to refreshed scene")
	# The gizmos follow in the next frame.
	await RenderingServer.frame_pre_draw
	var spent: int = Time.get_ticks_usec() - _start - _drawing
	times["save: until gizmos are made, without drawing"] = spent / 1000.0
	var settings: ConfigFile = ConfigFile.new()
	settings.load(map + ".import")
	var report: String = settings.get_value("remap", "path").get_basename() + ".report.json"
	times["save: the import alone"] = JSON.parse_string(FileAccess.get_file_as_string(report))["ms"]
	return times


func _write(map: String, bytes: PackedByteArray) -> void:
	OS.delay_msec(2)
	var file: FileAccess = FileAccess.open(map, FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()
	_begin()


## Waits until the editor has drawn nothing for a second.
func _rest() -> void:
	var drawn: int = -1
	while drawn != _frames_drawn:
		drawn = _frames_drawn
		await get_tree().create_timer(1.0).timeout


func _begin() -> void:
	_frames_drawn = 0
	_drawing = 0
	_longest_stall = 0
	_start = Time.get_ticks_usec()
	_frame_start = _start


## The figures up to now, and up to the frame that shows the result.
func _end(what: String, span: String) -> Dictionary:
	var times: Dictionary = {"%s: %s" % [what, span]: (Time.get_ticks_usec() - _start) / 1000.0}
	await RenderingServer.frame_post_draw
	_process(0.0)
	times[what + ": until drawn"] = (Time.get_ticks_usec() - _start) / 1000.0
	times[what + ": until drawn, spent drawing"] = _drawing / 1000.0
	times[what + ": until drawn, number of frames drawn"] = _frames_drawn
	times[what + ": longest stall, without drawing"] = _longest_stall / 1000.0
	return times
