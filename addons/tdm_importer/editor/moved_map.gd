@tool
extends RefCounted
## Points the open scenes at a map that was moved outside Godot. Nothing is saved or lost.
##
## An open scene knows the map that it inherits by a path that no script can set. So the editor is
## made to reload the map from its old path, and the copy that it got is then given the new one.


## Loads the map from where it is when it is asked for where it was.
class Forwarder:
	extends ResourceFormatLoader

	var from: String
	var to: String

	func _recognize_path(path: String, _type: StringName) -> bool:
		return path == from

	func _exists(path: String) -> bool:
		return path == from

	func _get_resource_type(path: String) -> String:
		return "PackedScene" if path == from else ""

	func _load(_path: String, _original: String, _threads: bool, _cache_mode: int) -> Variant:
		var scene: PackedScene = ResourceLoader.load(to, "", ResourceLoader.CACHE_MODE_IGNORE)
		if scene == null:
			return ERR_CANT_OPEN
		scene.set_path_cache("")
		return scene


## An id file that lies at the new path is left over from another map.
static func move_ids(from: String, to: String) -> void:
	if FileAccess.file_exists(from + ".ids"):
		DirAccess.rename_absolute(from + ".ids", to + ".ids")


func follow(from: String, to: String) -> void:
	var settings := ConfigFile.new()
	if settings.load(to + ".import") != OK or EditorInterface.get_open_scene_roots().is_empty():
		return
	if not FileAccess.file_exists(settings.get_value("remap", "path", "")):
		return
	var uid: int = ResourceUID.text_to_id(settings.get_value("remap", "uid", ""))
	var forwarder := Forwarder.new()
	forwarder.from = from
	forwarder.to = to
	ResourceLoader.add_resource_format_loader(forwarder, true)
	var scene: PackedScene = load(from)
	if scene != null:
		_tell_editor(&"resources_reimporting", from)
		_tell_editor(&"resources_reimported", from)
		scene.take_over_path(to)
	ResourceLoader.remove_resource_format_loader(forwarder)
	if ResourceUID.has_id(uid):
		ResourceUID.set_id(uid, to)
	for node: Node in _open_nodes():
		if node.scene_file_path == from:
			node.scene_file_path = to


## Others that listen to these signals expect a file at the path.
func _tell_editor(signal_name: StringName, path: String) -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	for connection: Dictionary in files.get_signal_connection_list(signal_name):
		var listener: Callable = connection.callable
		if listener.get_object().is_class("EditorNode"):
			listener.call(PackedStringArray([path]))


func _open_nodes() -> Array[Node]:
	var nodes: Array[Node] = []
	for root: Node in EditorInterface.get_open_scene_roots():
		nodes.append_array(root.find_children("*", "", true, false))
	return nodes
