@tool
extends RefCounted
## Where the nodes of one version of a scene are, with those that it inherits and instances.
##
## A key names a node whatever its path. It is Godot's id path: the id of each instance on the way,
## then the node's own. Where a node has no id, its path from the step before stands in, as text.

const Layout := preload("layout.gd")
const Paths := preload("paths.gd")
const SceneData := preload("scene_data.gd")

const _KEPT: Array[String] = ["transform", "top_level", "root_node", "root_path"]

var base: Layout
## The map that this scene is or inherits, or nothing.
var map: String = ""

## Gives the layout of a scene file.
var _open: Callable
var _opened: Dictionary[String, Layout] = {}
var _ids: Dictionary[String, int] = {}
var _paths: Dictionary[int, String] = {}
var _instances: Dictionary[String, String] = {}
var _unique: Dictionary[String, String] = {}
var _values: Dictionary[String, Dictionary] = {}


func _init(inherited: PackedScene, open: Callable) -> void:
	_open = open
	if inherited:
		base = open.call(inherited.resource_path)
		map = base.map


static func of(scene: SceneData, open: Callable) -> Layout:
	var layout := Layout.new(scene.base, open)
	for node: Dictionary in scene.nodes:
		layout.add(node)
	return layout


func add(node: Dictionary) -> void:
	var path: String = node.path
	var values: Dictionary = {"type": node.type} if node.has("type") else {}
	for property: String in _KEPT + node.references:
		if node.properties.has(property):
			values[property] = node.properties[property]
	_values[path] = values
	if node.properties.get("unique_name_in_owner"):
		_unique["%" + Paths.name_of(path)] = path
	if path and not SceneData.is_override(node):
		_place(path, node.id, node.get("instance"))


## How many scenes this one inherits.
func depth() -> int:
	return base.depth() + 1 if base else 0


func has(path: String) -> bool:
	if path.is_empty() or _id_at(path) != null:
		return true
	var top: String = instance_above(path)
	return top != "" and instance_at(top).has(Paths.below(path, top))


## Whether the scene makes this node itself.
func makes(path: String) -> bool:
	return _ids.has(path)


## The scene that is instanced at [param path], or null.
func instance_at(path: String) -> Layout:
	if path.is_empty():
		return self
	if _id_at(path) != null:
		var file: String = _file_at(path)
		if file and not _opened.has(file):
			_opened[file] = _open.call(file)
		return _opened.get(file)
	var top: String = instance_above(path)
	return instance_at(top).instance_at(Paths.below(path, top)) if top else null


## The nearest instance above [param path] that this scene or its base has placed, or the root.
func instance_above(path: String) -> String:
	path = Paths.parent(path)
	while path and _file_at(path).is_empty():
		path = Paths.parent(path)
	return path


## The root of the innermost map at or above [param path], or null.
func map_above(path: String) -> Variant:
	while true:
		var scene: Layout = instance_at(path)
		if scene and scene.map:
			return path
		if path.is_empty():
			break
		path = Paths.parent(path)
	return null


func key_of(path: String) -> Array:
	if path.is_empty():
		return []
	var id: Variant = _id_at(path)
	if id:
		return [id]
	var top: String = instance_above(path)
	if id == null and top:
		var inner: Array = instance_at(top).key_of(Paths.below(path, top))
		if inner.any(func(step: Variant) -> bool: return step is int):
			return key_of(top) + inner
	return key_of(Paths.parent(path)) + [Paths.name_of(path)]


## Follows a key as far as it leads. Gives the [code]path[/code] reached, and the steps that are
## [code]left[/code].
func find(key: Array) -> Dictionary:
	var path: String = ""
	for index: int in key.size():
		var step: Variant = key[index]
		if step is int:
			var scene: Layout = instance_at(path)
			step = scene.path_of(step) if scene else ""
		if step == "":
			return {"path": path, "left": key.slice(index)}
		path = Paths.join(path, step)
	return {"path": path, "left": []}


func path_of(id: int) -> String:
	return _paths[id] if _paths.has(id) else base.path_of(id) if base else ""


## [param path] without scene-unique names. One that names nothing stays.
func plain(path: String) -> String:
	if "%" not in path:
		return path
	var found: String = ""
	for step: String in path.split("/"):
		var top: String = found
		var named: String = _named(top, step)
		while step.begins_with("%") and named.is_empty() and top:
			top = Paths.parent(top)
			named = _named(top, step)
		found = Paths.join(top, named) if named else Paths.join(found, step)
	return found


## What the node has for its [code]type[/code] or for a kept property or for one that holds nodes.
func value(path: String, property: String, default: Variant) -> Variant:
	var own: Dictionary = _values_at(path)
	return own[property] if own.has(property) else inherited_value(path, property, default)


## The same, were it not for what this scene sets.
func inherited_value(path: String, property: String, default: Variant) -> Variant:
	var scene: Layout = base
	while scene:
		if scene._values_at(path).has(property):
			return scene._values_at(path)[property]
		scene = scene.base
	var top: String = path if _id_at(path) != null else instance_above(path)
	if _file_at(top).is_empty():
		return default
	return instance_at(top).value(Paths.below(path, top), property, default)


func is_3d(path: String) -> bool:
	return ClassDB.is_parent_class(value(path, "type", "Node"), &"Node3D")


## The node's transform as seen from the root's parent.
func placement(path: String) -> Transform3D:
	if not is_3d(path):
		return Transform3D.IDENTITY
	var local: Transform3D = value(path, "transform", Transform3D.IDENTITY)
	if path.is_empty() or value(path, "top_level", false):
		return local
	return placement(Paths.parent(path)) * local


func _place(path: String, id: int, instance: Variant) -> void:
	_ids[path] = id
	if id != 0:
		_paths[id] = path
	if instance is PackedScene and not instance.is_built_in():
		_instances[path] = instance.resource_path


func _values_at(path: String) -> Dictionary:
	return _values.get(path, {})


func _unique_path(name: String) -> String:
	return _unique.get(name, "")


func _named(top: String, name: String) -> String:
	var scene: Layout = instance_at(top)
	while scene and scene._unique_path(name).is_empty():
		scene = scene.base
	return scene._unique_path(name) if scene else ""


func _id_at(path: String) -> Variant:
	return _ids[path] if _ids.has(path) else base._id_at(path) if base else null


func _file_at(path: String) -> String:
	return _instances[path] if _instances.has(path) else base._file_at(path) if base else ""
