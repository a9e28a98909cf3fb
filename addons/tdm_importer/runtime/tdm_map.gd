@tool
class_name TdmMap
extends Node3D
## The root of an imported map.

## The map has taken on its newly imported content. See [member follow_saves].
signal reloaded

const Names := preload("io/names.gd")
const Sources := preload("tdm_sources.gd")

## The UFO:AI view level to show, from 1 to 8, or 0 for all of them. Collision does not change.
@export_range(0, 8) var visible_level: int = 0:
	set(level):
		visible_level = clampi(level, 0, 8)
		_show_level()
## Whether a game that runs from the editor takes on each new import of this map. It has no
## effect in an exported game.
@export var follow_saves: bool = false:
	set(follows):
		follow_saves = follows
		if _has_started:
			_follow()
## The scale that the map was imported at.
@export_storage var units_per_meter: float = 32.0
## What the import found: [code]problems[/code], each a dictionary with [code]severity[/code],
## [code]file[/code], [code]place[/code], [code]cause[/code] and [code]remedy[/code], and
## [code]counts[/code] of what was built.
@export_storage var report: Dictionary = {}
## Whether the map is the game's own. One that is not never runs [code]logic_script[/code], and
## its outputs reach only its own entities. Clear it before the map enters the tree.
@export_storage var trusted: bool = true
## The entities that have connections.
@export_storage var wired: Array[NodePath] = []
## The entities that have a targetname.
@export_storage var named: Array[NodePath] = []
## The entities whose scripts have func_godot's hooks, unless those ran at import.
@export_storage var func_godot_entities: Array[NodePath] = []
## The entities whose keys change how the meshes of their scene or model are drawn.
@export_storage var restyled: Array[NodePath] = []
## The entities that move with another.
@export_storage var attached: Array[NodePath] = []

## Lets the outputs of an untrusted map reach the rest of the game, as a trusted one's do.
var reaches_outside: bool = false
## The inputs that an untrusted map may call on a node from outside that sets off its entities.
var activator_inputs: PackedStringArray = ["take_damage"]

var _names: Names
var _has_applied_properties: bool = false
var _has_restyled: bool = false
var _has_started: bool = false
var _follower: Node
## It enters the tree after all the entities, and before any is ready.
var _last_to_enter: Node
var _by_id: Dictionary[int, Variant] = {}
var _on_some_levels: Array = []


func _notification(what: int) -> void:
	if what in [NOTIFICATION_SCENE_INSTANTIATED, NOTIFICATION_ENTER_TREE] and not _has_restyled:
		_restyle()
	# While hooks run at import, the scene has yet to be saved.
	if what == NOTIFICATION_ENTER_TREE and not has_meta(&"_td_hooking"):
		var shows_shapes: bool = Engine.is_editor_hint() or get_tree().debug_collisions_hint
		# After a save, the editor asks for the colours along with the gizmos.
		if shows_shapes and not get_tree().has_meta(&"_td_colors_wait"):
			_color_shapes()
		if Engine.is_editor_hint():
			_build_shapes()
	if Engine.is_editor_hint():
		return
	# This comes before a scene that inherits or instances the map sets its overrides.
	if what == NOTIFICATION_SCENE_INSTANTIATED:
		_apply_properties()
	elif what == NOTIFICATION_ENTER_TREE and not _has_started:
		_start()
	elif what == NOTIFICATION_PARENTED and func_godot_entities and _last_to_enter == null:
		_last_to_enter = Node.new()
		_last_to_enter.tree_entered.connect(_apply_properties_in_tree)
		add_child(_last_to_enter, false, INTERNAL_MODE_BACK)


## Returns the entities with a targetname, or with a prefix if [param pattern] ends in
## [code]*[/code]. Maps inside this one are not searched.
func find_targets(pattern: String) -> Array[Node]:
	return _named().find(pattern)


## Makes a node that the game added to the map a target, called [param targetname].
func register(node: Node, targetname: String) -> void:
	if node not in find_targets(targetname):
		node.set_meta(&"td_targetname", targetname)
		_named().add(node)


## Returns the topmost node whose [code]_td_id[/code] metadata is [param id], or
## [code]null[/code] if there is none or it was freed. Maps inside this one are not searched.
func find_by_id(id: int) -> Node:
	_index()
	var node: Variant = _by_id.get(id)
	return node if is_instance_valid(node) else null


## Returns what a ray hit, given the result of [method PhysicsDirectSpaceState3D.intersect_ray]:
## the [code]id[/code] of the brush, mesh, terrain or scatter set, the [code]material[/code] name of
## the face, and for scatter the path of the [code]model[/code]. It is empty if the hit is not on
## this map. Only the hit's [code]collider[/code], [code]position[/code] and [code]normal[/code]
## are read.
func source_of(hit: Dictionary) -> Dictionary:
	var collider: Variant = hit.get("collider")
	var body: Node = collider as Node if is_instance_valid(collider) else null
	if body and body.has_meta(&"_td_is_part"):
		body = body.get_parent()
	# The bodies of a scattered scene are inside it.
	while body and not body.has_meta(&"_td_sources") and not body.has_meta(&"_td_id"):
		body = body.owner
	var map: Node = body
	while map != null and map is not TdmMap:
		map = map.get_parent()
	if map != self or not body.has_meta(&"_td_sources"):
		return {}
	var table: Variant = body.get_meta(&"_td_sources")
	if table is Dictionary:
		return table.duplicate()
	if body is TdmTerrain:
		return Sources.find_on_terrain(body, table, hit.position)
	var tables: Array = [table] if table else []
	if tables.is_empty() and has_node(^"streamer"):
		tables = get_node(^"streamer").call(&"_sources_near", body, hit.position)
	return Sources.new(tables).find(body.global_transform, hit.position, hit.normal)


func _start() -> void:
	_has_started = true
	_apply_properties()
	_named()
	_follow()
	if not trusted:
		for node: Node in find_children("*", "", true, false):
			if node.has_meta(&"_td_classname"):
				node.set_meta(&"_td_untrusted", true)
	if wired:
		# Not preloaded, so that a map without connections does not wait for it to compile.
		var outputs: GDScript = load("res://addons/tdm_importer/runtime/io/outputs.gd")
		outputs.wire(_nodes_at(wired))
	for entity: Node in _nodes_at(attached):
		var attachment: Node = load("res://addons/tdm_importer/runtime/attachment.gd").new()
		if entity is not Node3D or not attachment.attach(entity, self):
			attachment.free()
	for entity: Node in _nodes_at(func_godot_entities):
		if entity.has_method(&"_func_godot_build_complete"):
			entity.call_deferred(&"_func_godot_build_complete")
	_build_shapes()


func _build_shapes() -> void:
	if ProjectSettings.get_setting_with_override(&"physics/3d/physics_engine") == "Jolt Physics":
		var shapes: GDScript = load("res://addons/tdm_importer/runtime/jolt_shapes.gd")
		shapes.new().build(self)


## Shapes are stored without a debug colour, because Godot builds a shape again to give it one.
func _color_shapes() -> void:
	for node: CollisionShape3D in find_children("*", "CollisionShape3D", true, false):
		if node.debug_color == Color(0, 0, 0, 0) and node.has_meta(&"_td_id"):
			node.debug_color = node.property_get_revert(&"debug_color")


## A scene cannot hold properties for the nodes inside its instances without opening them up.
func _restyle() -> void:
	_has_restyled = true
	for entity: Node in _nodes_at(restyled):
		var properties: Dictionary = entity.get_meta(&"_td_rendering", {})
		for mesh: Node in entity.find_children("*", "GeometryInstance3D", true, false):
			for property: String in properties:
				mesh.set(property, properties[property])


func _follow() -> void:
	if follow_saves and _follower == null and OS.has_feature("editor"):
		# Not preloaded, because exports leave it out.
		var follower: GDScript = load("res://addons/tdm_importer/editor/follow_saves.gd")
		_follower = follower.new()
		add_child(_follower, false, INTERNAL_MODE_BACK)


## Takes what an import stores from [param fresh], whose nodes are now below this map. The map
## starts again when it next enters the tree.
func _adopt(fresh: TdmMap) -> void:
	units_per_meter = fresh.units_per_meter
	report = fresh.report
	wired = fresh.wired
	named = fresh.named
	func_godot_entities = fresh.func_godot_entities
	restyled = fresh.restyled
	attached = fresh.attached
	_names = null
	_has_started = false
	_by_id.clear()
	_on_some_levels.clear()
	_show_level()


func _apply_properties() -> void:
	if _has_applied_properties:
		return
	_has_applied_properties = true
	for entity: Node in _nodes_at(func_godot_entities):
		if not entity.has_meta(&"_td_hook_in_tree"):
			_call_hook(entity)


func _apply_properties_in_tree() -> void:
	for entity: Node in _nodes_at(func_godot_entities):
		if entity.get_meta(&"_td_hook_in_tree", false):
			entity.set_meta(&"_td_hook_in_tree", false)
			_call_hook(entity)


func _call_hook(entity: Node) -> void:
	if entity.has_method(&"_func_godot_apply_properties"):
		# Copies of the map share the stored values.
		var values: Dictionary[String, Variant] = {}
		values.assign(entity.get_meta(&"_td_values", {}).duplicate(true))
		entity.call(&"_func_godot_apply_properties", values)


func _named() -> Names:
	if _names == null:
		_names = Names.new()
		for entity: Node in _nodes_at(named):
			_names.add(entity)
	return _names


## The game may have removed some of them.
func _nodes_at(paths: Array[NodePath]) -> Array[Node]:
	var nodes: Array[Node] = []
	for path: NodePath in paths:
		var node: Node = get_node_or_null(path)
		if node:
			nodes.append(node)
	return nodes


func _show_level() -> void:
	_index()
	for node: Variant in _on_some_levels:
		if is_instance_valid(node):
			var levels: int = node.get_meta(&"_td_levels")
			node.visible = visible_level == 0 or (levels >> (visible_level - 1)) & 1 == 1


func _index() -> void:
	if not _by_id.is_empty():
		return
	var nodes: Array[Node] = [self]
	var next: int = 0
	while next < nodes.size():
		var node: Node = nodes[next]
		next += 1
		if node == self or node is not TdmMap:
			if node.has_meta(&"_td_id"):
				_by_id.get_or_add(node.get_meta(&"_td_id"), node)
			if node.has_meta(&"_td_levels"):
				_on_some_levels.append(node)
			nodes.append_array(node.get_children())
