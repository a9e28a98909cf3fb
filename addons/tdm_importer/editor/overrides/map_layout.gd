@tool
extends "layout.gd"
## The layout of an imported map. Of its many nodes, only those that are asked about are read.

var _state: SceneState
var _indices: Dictionary[String, int] = {}
## The paths of the nodes by name, once a scene-unique name has been looked for.
var _namesakes: Dictionary[String, Array] = {}


## [param bundle] is what the map's [PackedScene] stores. Its meshes and shapes are let go.
func _init(bundle: Dictionary, open: Callable) -> void:
	super(null, open)
	if bundle.is_empty():
		return
	var values: Array = bundle.variants
	for index: int in values.size():
		if values[index] is Resource and values[index] is not PackedScene:
			values[index] = null
	var scene := PackedScene.new()
	scene._bundled = bundle
	_state = scene.get_state()
	var ids: PackedInt32Array = bundle.node_ids
	ids.resize(_state.get_node_count())
	_indices[""] = 0
	for index: int in range(1, ids.size()):
		var path: String = str(_state.get_node_path(index)).trim_prefix("./")
		_indices[path] = index
		if _state.get_node_type(index) or _state.get_node_instance(index):
			_place(path, ids[index], _state.get_node_instance(index))


func _values_at(path: String) -> Dictionary:
	if not _values.has(path) and _indices.has(path):
		var index: int = _indices[path]
		var type: String = _state.get_node_type(index)
		var values: Dictionary = {}
		for property: int in _state.get_node_property_count(index):
			var name: String = _state.get_node_property_name(index, property)
			values[name] = _state.get_node_property_value(index, property)
		values.erase("type")
		_values[path] = values.merged({"type": type}) if type else values
	return super(path)


func _unique_path(name: String) -> String:
	for path: String in {} if _namesakes else _indices:
		_namesakes.get_or_add("%" + Paths.name_of(path), []).append(path)
	for path: String in _namesakes.get(name, []):
		if _values_at(path).get("unique_name_in_owner"):
			return path
	return ""
