@tool
extends RefCounted
## Runs the tool scripts of func_godot's classes as its build does: on nodes that are in a tree.

const FirstError := preload("../first_error.gd")

## Lists the properties that an entity gets before its hook is called.
const _MARK: StringName = &"_td_hooked"
const _VALUES_VARIABLE: String = "func_godot_properties"
## The map's lists of entities, which a hook may rename, move or free.
const _LISTS: PackedStringArray = ["wired", "named", "func_godot_entities", "restyled", "attached"]
## What keeps a lamp from shining again on top of its baked light.
const _BAKED: PackedStringArray = [
	"light_cull_mask",
	"shadow_enabled",
	"distance_fade_enabled",
	"distance_fade_begin",
	"distance_fade_length"
]

var _faults: PackedStringArray = []
var _edited: Node
var _stage: SubViewport


## Runs the hooks in [param map], and returns what went wrong in them.
func run(map: Node) -> PackedStringArray:
	var entities: Array = _below(map).filter(func(node: Node) -> bool: return node.has_meta(_MARK))
	if entities.is_empty():
		return []
	var listed: Dictionary[String, Array] = {}
	for list: String in _LISTS:
		listed[list] = Array(map.get(list)).map(map.get_node)
	listed.func_godot_entities = listed.func_godot_entities.filter(
		func(node: Node) -> bool: return not node.has_meta(_MARK)
	)
	var baked: Dictionary[int, Array] = {}
	for entity: Node in entities:
		if entity is Light3D and entity.light_cull_mask == 0:
			baked[entity.get_instance_id()] = Array(_BAKED).map(entity.get)

	var light: LightmapGI = map.get_node_or_null(^"baked_lighting") as LightmapGI
	var lit: Array = _lists_of(light)
	var reached: Array = lit.map(func(list: Array) -> Array: return list.map(_node_at.bind(light)))

	_enter(map)
	_call_hooks(entities)
	_leave(map)

	if lit and is_instance_valid(light):
		_follow_nodes(light, lit, reached)

	for id: int in baked.keys().filter(is_instance_id_valid):
		for index: int in _BAKED.size():
			instance_from_id(id).set(_BAKED[index], baked[id][index])
	for node: Variant in _below(map):
		if is_instance_valid(node) and node.is_queued_for_deletion():
			node.free()
	for list: String in _LISTS:
		var paths: Array[NodePath] = []
		for node: Variant in listed[list]:
			if is_instance_valid(node) and map.is_ancestor_of(node):
				paths.append(map.get_path_to(node))
		map.set(list, paths)
	return _faults


## Runs only the hooks of the lights with these ids. Returns the properties of each, or null.
func lamps(map: Node, ids: PackedInt64Array) -> Array:
	var found: Array = Array(ids).map(map.find_by_id)
	_enter(map)
	_call_hooks(found.filter(func(lamp: Node) -> bool: return lamp.has_meta(_MARK)))
	var described: Array = found.map(_describe)
	_leave(map)
	return described


func _describe(lamp: Variant) -> Variant:
	if not is_instance_valid(lamp) or lamp.is_queued_for_deletion() or not lamp.is_inside_tree():
		return null
	var properties: Dictionary = {"global_transform": lamp.global_transform}
	for property: Dictionary in ClassDB.class_get_property_list(lamp.get_class()):
		if property.type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_COLOR]:
			properties[property.name] = lamp.get(property.name)
	return properties


## The lists in which baked light has the paths of its meshes and of its lamps.
func _lists_of(light: LightmapGI) -> Array:
	if light == null or light.light_data == null:
		return []
	var switched: Variant = light.get(&"switched")
	return [light.light_data.get(&"user_data"), switched.get("lamps", []) if switched else []]


func _node_at(item: Variant, base: Node) -> Node:
	return base.get_node_or_null(item) if item is NodePath and item else null


func _follow_nodes(light: LightmapGI, lists: Array, nodes: Array) -> void:
	for list: int in lists.size():
		for index: int in lists[list].size():
			var node: Variant = nodes[list][index]
			if is_instance_valid(node) and light.get_parent().is_ancestor_of(node):
				lists[list][index] = light.get_path_to(node)
	light.light_data.clear_users()
	light.light_data.set(&"user_data", lists[0])


func _below(map: Node) -> Array:
	return Array(map.find_children("*", "", true, false))


## Hooks give what they add to the edited scene, and a camera or a sound in that stays idle. A world
## of its own keeps the map out of the open scenes.
func _enter(map: Node) -> void:
	var tree: SceneTree = Engine.get_main_loop()
	_stage = SubViewport.new()
	_stage.own_world_3d = true
	_stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	tree.root.add_child(_stage)
	_edited = tree.edited_scene_root
	tree.edited_scene_root = map
	map.set_meta(&"_td_hooking", true)
	_stage.add_child(map)


func _leave(map: Node) -> void:
	_stage.remove_child(map)
	map.remove_meta(&"_td_hooking")
	_stage.get_tree().edited_scene_root = _edited
	_stage.free()
	randomize()


func _call_hooks(entities: Array) -> void:
	for step: Callable in [_apply, _complete]:
		for entity: Variant in entities:
			if not is_instance_valid(entity):
				continue
			var name: String = entity.name
			var error := FirstError.new()
			# Each import of a map gives the same scene, and the baker the same lamps.
			seed(hash([entity.get_meta(&"_td_id"), step.get_method()]))
			OS.add_logger(error)
			step.call(entity)
			OS.remove_logger(error)
			if error.text:
				_faults.append(
					"the script of %s stopped at %s" % [name, error.text.trim_suffix(".")]
				)


func _apply(entity: Node) -> void:
	var values: Dictionary[String, Variant] = {}
	values.assign(entity.get_meta(&"_td_values").duplicate(true))
	var handed: PackedStringArray = entity.get_meta(_MARK)
	entity.remove_meta(_MARK)
	for property: String in handed:
		entity.set(property, values if property == _VALUES_VARIABLE else values[property])
	if entity.has_method(&"_func_godot_apply_properties"):
		entity.call(&"_func_godot_apply_properties", values)


func _complete(entity: Node) -> void:
	if entity.has_method(&"_func_godot_build_complete"):
		entity.call(&"_func_godot_build_complete")
