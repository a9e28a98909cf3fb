@tool
extends Node
## An autoload that times a live move and a save in the editor, and prints a line of JSON for each
## run. Its arguments are the number of runs and the map.

const Client := preload("link_client.gd")
const MOVE: String = '[{"op":"translate","ids":[11],"offset":[%d,0,0]}]'

var _frame_start: int = 0
var _longest_frame: int = 0


func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	if not Engine.is_editor_hint():
		return
	await EditorInterface.get_resource_filesystem().sources_changed
	var map: String = arguments[1]
	var path: String = ProjectSettings.globalize_path(map)
	var text: String = FileAccess.get_file_as_string(map)
	EditorInterface.open_scene_from_path(map.get_basename() + ".tscn")
	EditorInterface.set_main_screen_editor("3D")
	var client: Client = await _connect()
	for run: int in arguments[0].to_int():
		var times: Dictionary = await _time_move(client, path, text)
		await client.ask("live_end", {"path": path, "revert": true})
		text = text.replace('"Default', '"Default_')
		print("timed ", JSON.stringify(times.merged(await _time_save(map, text))))
	get_tree().quit()


func _process(_delta: float) -> void:
	_longest_frame = maxi(_longest_frame, Time.get_ticks_usec() - _frame_start)
	_frame_start = Time.get_ticks_usec()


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


func _time_move(client: Client, path: String, text: String) -> Dictionary:
	await client.ask("live_begin", {"path": path, "text": text})
	await client.ask("live_delta", {"path": path}, MOVE % -8)
	await client.settle(path)
	await get_tree().create_timer(1.0).timeout
	var link: Node = get_tree().root.find_child("TdmLink", true, false)
	var swapped: Signal = link.get_child(0).get_child(0).child_entered_tree
	_longest_frame = 0
	var start: int = Time.get_ticks_usec()
	client.ask("live_delta", {"path": path}, MOVE % -8)
	await swapped
	var times: Dictionary = {"live move: sent to swapped": _since(start)}
	await RenderingServer.frame_post_draw
	times["live move: sent to drawn"] = _since(start)
	await client.settle(path)
	times["live move: longest editor frame"] = _longest_frame / 1000.0
	start = Time.get_ticks_usec()
	RenderingServer.force_draw()
	times["live move: drawing one frame, for comparison"] = _since(start)
	return times


func _time_save(map: String, text: String) -> Dictionary:
	await get_tree().create_timer(1.0).timeout
	var level: Node = EditorInterface.get_edited_scene_root().get_child(0)
	var before: int = level.get_instance_id()
	FileAccess.open(map, FileAccess.WRITE).store_string(text)
	var start: int = Time.get_ticks_usec()
	await EditorInterface.get_resource_filesystem().resources_reimported
	while EditorInterface.get_edited_scene_root().get_child(0).get_instance_id() == before:
		await get_tree().process_frame
	var times: Dictionary = {"save: written to refreshed scene": _since(start)}
	var settings: ConfigFile = ConfigFile.new()
	settings.load(map + ".import")
	var report: String = settings.get_value("remap", "path").get_basename() + ".report.json"
	times["save: the import alone"] = JSON.parse_string(FileAccess.get_file_as_string(report))["ms"]
	return times


func _since(start: int) -> float:
	return (Time.get_ticks_usec() - start) / 1000.0
