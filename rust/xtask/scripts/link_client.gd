@tool
extends RefCounted
## The map editor's end of the live link, for a script that runs in Godot's editor.

var peer: StreamPeerTCP = StreamPeerTCP.new()
## The latest reply as it was sent.
var line: String = ""

var _seq: int = 0
var _tree: SceneTree = Engine.get_main_loop()


func open(port: int) -> void:
	peer.connect_to_host("127.0.0.1", port)
	while peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		await _tree.process_frame
		peer.poll()


## Sends an event, and gives its reply. [param ops] is JSON, since Godot's has no integers.
func ask(event: String, fields: Dictionary = {}, ops: String = "[]") -> Dictionary:
	_seq += 1
	var text: String = JSON.stringify(fields.merged({"event": event, "seq": _seq}))
	return await send('%s,"ops":%s}\n' % [text.left(-1), ops])


## Gives the reply, which is empty if the connection ends first.
func send(text: String) -> Dictionary:
	peer.put_data(text.to_utf8_buffer())
	line = ""
	while not line.ends_with("\n"):
		await _tree.process_frame
		peer.poll()
		if peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
			return {}
		line += peer.get_utf8_string(peer.get_available_bytes())
	return JSON.parse_string(line)


## Waits until the shown scene has caught up, and gives the reply to [code]inspect[/code].
func settle(path: String, ids: Array = []) -> Dictionary:
	var reply: Dictionary = {"pending": true}
	while reply.get("pending", false):
		reply = await ask("inspect", {"path": path, "ids": ids})
	return reply
