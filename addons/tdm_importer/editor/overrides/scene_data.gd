@tool
extends RefCounted
## What a [PackedScene] stores, in a form that can be changed and packed again.

const Paths := preload("paths.gd")
const SceneData := preload("scene_data.gd")

const _IS_PATH: int = 1 << 30
const _IS_NODE: int = 1 << 30
const _IS_PLACEHOLDER: int = 1 << 30
const _NO_TYPE: int = 0x7FFFFFFF
const _NAME_BITS: int = 18

## The scene that this one inherits.
var base: PackedScene
## Parents first. Each has its [code]path[/code], Godot's node [code]id[/code] or 0, its
## [code]index[/code] among its siblings or -1, its [code]properties[/code], the names of those
## that hold nodes as [code]references[/code], and its [code]groups[/code]. One that the scene
## makes has a [code]type[/code] or an [code]instance[/code], and any other is an override.
var nodes: Array[Dictionary] = []
var connections: Array[Dictionary] = []
## The instances whose children are editable.
var editable: Array[String] = []
## The id path that Godot stores beside the path of a parent or of a connection's end.
var id_paths: Dictionary[String, Array] = {}


static func is_override(node: Dictionary) -> bool:
	return not node.has("type") and not node.has("instance") and node.path != ""


## A scene that is read from its file is not the editor's copy, in which Godot replaces stored ids
## by those of whatever it finds at the same path.
static func open(file: String, from_file: bool) -> PackedScene:
	if not ResourceLoader.exists(file):
		return null
	if from_file:
		return ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE) as PackedScene
	return load(file) as PackedScene


## The files that a scene refers to.
static func dependencies(file: String) -> Array:
	var files: Array = []
	for dependency: String in ResourceLoader.get_dependencies(file):
		var id: int = ResourceUID.text_to_id(dependency.get_slice("::", 0))
		var path: String = dependency.get_slice("::", dependency.get_slice_count("::") - 1)
		files.append(ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else path)
	return files


## It has no nodes if the file cannot be loaded.
static func of_file(file: String, from_file: bool) -> SceneData:
	var scene: PackedScene = open(file, from_file)
	var data := SceneData.new()
	if scene:
		data.read(scene._bundled)
	return data


func read(bundle: Dictionary) -> void:
	var names: PackedStringArray = bundle.names
	var values: Array = bundle.variants
	var ids: PackedInt32Array = bundle.node_ids
	var paths: Array[String] = []
	for index: int in bundle.node_paths.size():
		paths.append(_text(bundle.node_paths[index]))
		if index < bundle.id_paths.size() and bundle.id_paths[index]:
			id_paths[paths[index]] = Array(bundle.id_paths[index])
	var path_at: Callable = func(code: int) -> String:
		return paths[code ^ _IS_PATH] if code & _IS_PATH else nodes[code].path
	base = values[bundle.base_scene] if bundle.has("base_scene") else null
	editable.assign(bundle.editable_instances.map(_text))

	var data: PackedInt32Array = bundle.nodes
	var at: int = 0
	for index: int in bundle.node_count:
		var name: String = names[data[at + 3] & ((1 << _NAME_BITS) - 1)]
		var properties: Dictionary = {}
		var node: Dictionary = {"properties": properties, "references": [], "groups": []}
		node.path = Paths.join(path_at.call(data[at]), name) if index > 0 else ""
		node.id = ids[index] if index < ids.size() else 0
		node.index = ((data[at + 3] & 0xFFFFFFFF) >> _NAME_BITS) - 1
		if index == 0:
			node.name = name
		if data[at + 2] != _NO_TYPE:
			node.type = names[data[at + 2]]
		if data[at + 4] >= 0:
			node.instance = values[data[at + 4] & ~_IS_PLACEHOLDER]
		at += 6
		for _property: int in data[at - 1]:
			properties[names[data[at] & ~_IS_NODE]] = values[data[at + 1]]
			if data[at] & _IS_NODE:
				node.references.append(names[data[at] ^ _IS_NODE])
			at += 2
		for group: int in data[at]:
			node.groups.append(names[data[at + 1 + group]])
		at += 1 + data[at]
		nodes.append(node)

	data = bundle.conns
	at = 0
	for _connection: int in bundle.conn_count:
		var end: int = at + 6 + data[at + 5]
		var connection: Dictionary = {"flags": data[at + 4], "unbinds": data[end], "binds": []}
		connection.merge({"from": path_at.call(data[at]), "to": path_at.call(data[at + 1])})
		connection.merge({"signal": names[data[at + 2]], "method": names[data[at + 3]]})
		for value: int in data.slice(at + 6, end):
			connection.binds.append(values[value])
		connections.append(connection)
		at = end + 1


## A copy in which [param change] has replaced the base and each instanced scene.
func with_scenes(change: Callable) -> SceneData:
	var copy := SceneData.new()
	copy.base = change.call(base) if base else null
	copy.nodes = nodes.duplicate(true)
	for node: Dictionary in copy.nodes:
		if node.get("instance") is PackedScene and not node.instance.is_built_in():
			node.instance = change.call(node.instance)
	copy.connections = connections
	copy.editable = editable
	copy.id_paths = id_paths
	return copy


func pack() -> PackedScene:
	var names: Dictionary = {}
	var values: Array = [base] if base else []
	var paths: Dictionary = {}
	var saved: Dictionary = {}
	var name_code: Callable = func(name: String) -> int: return names.get_or_add(name, names.size())
	var value_code: Callable = func(value: Variant) -> int:
		values.append(value)
		return values.size() - 1
	var path_code: Callable = func(path: String) -> int:
		return saved[path] if saved.has(path) else paths.get_or_add(path, paths.size()) | _IS_PATH

	var data: Array = []
	var ids: PackedInt32Array = []
	for node: Dictionary in nodes:
		data.append(path_code.call(Paths.parent(node.path)) if node.path else -1)
		data.append(-1 if is_override(node) or node.path == "" else 0)
		data.append(name_code.call(node.type) if node.has("type") else _NO_TYPE)
		var name: String = Paths.name_of(node.path) if node.path else node.name
		data.append(name_code.call(name) | (node.index + 1) << _NAME_BITS)
		var flag: int = _IS_PLACEHOLDER if node.get("instance") is String else 0
		data.append(value_code.call(node.instance) | flag if node.has("instance") else -1)
		data.append(node.properties.size())
		for property: String in node.properties:
			data.append(name_code.call(property) | (_IS_NODE if property in node.references else 0))
			data.append(value_code.call(node.properties[property]))
		data.append_array([node.groups.size()] + node.groups.map(name_code))
		saved[node.path] = ids.size()
		ids.append(node.id)
	var bundle: Dictionary = {"version": 3, "node_ids": ids, "node_count": nodes.size()}
	bundle.nodes = PackedInt32Array(data)

	data = []
	for connection: Dictionary in connections:
		data.append_array([connection.from, connection.to].map(path_code))
		data.append_array([connection["signal"], connection.method].map(name_code))
		data.append_array([connection.flags, connection.binds.size()])
		data.append_array(connection.binds.map(value_code) + [connection.unbinds])
	bundle.merge({"conns": PackedInt32Array(data), "conn_count": connections.size()})
	bundle.merge({"names": PackedStringArray(names.keys()), "variants": values})
	bundle.merge({"node_paths": [], "id_paths": [], "editable_instances": []})
	for path: String in paths:
		bundle.node_paths.append(Paths.link("", path))
		bundle.id_paths.append(PackedInt32Array(id_paths.get(path, [])))
	for path: String in editable:
		bundle.editable_instances.append(Paths.link("", path))
	if base:
		bundle.base_scene = 0
	var scene := PackedScene.new()
	scene._bundled = bundle
	return scene


func _text(path: NodePath) -> String:
	return "" if path.is_empty() else str(Paths.target("", path))
