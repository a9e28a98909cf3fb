@tool
class_name TdmMap
extends Node3D
## The root of an imported map.

const Sources := preload("tdm_sources.gd")

## The UFO:AI view level to show, from 1 to 8, or 0 for all of them. Collision does not change.
@export_range(0, 8) var visible_level: int = 0:
	set(level):
		visible_level = clampi(level, 0, 8)
		_show_level()
## The scale that the map was imported at.
@export_storage var units_per_meter: float = 32.0
## What the import found: [code]problems[/code], each a dictionary with [code]severity[/code],
## [code]file[/code], [code]place[/code], [code]cause[/code] and [code]remedy[/code], and
## [code]counts[/code] of what was built.
@export_storage var report: Dictionary = {}

var _by_id: Dictionary[int, Variant] = {}
var _on_some_levels: Array = []


## Returns the topmost node whose [code]_td_id[/code] metadata is [param id], or
## [code]null[/code] if there is none or it was freed. Maps inside this one are not searched.
func find_by_id(id: int) -> Node:
	_index()
	var node: Variant = _by_id.get(id)
	return node if is_instance_valid(node) else null


## Returns what a ray hit, given the result of [method PhysicsDirectSpaceState3D.intersect_ray]:
## the [code]id[/code] of the brush, mesh or terrain, and the [code]material[/code] name of the
## face. It is empty if the hit is not on this map. Only the hit's [code]collider[/code],
## [code]position[/code] and [code]normal[/code] are read.
func source_of(hit: Dictionary) -> Dictionary:
	var collider: Variant = hit.get("collider")
	if not is_instance_valid(collider) or not collider.has_meta(&"_td_sources"):
		return {}
	var body: Node3D = collider
	var map: Node = body
	while map != null and map is not TdmMap:
		map = map.get_parent()
	if map != self:
		return {}
	var table: Array = body.get_meta(&"_td_sources")
	if body is TdmTerrain:
		return Sources.find_on_terrain(body, table, hit.position)
	return Sources.new(table).find(body.global_transform, hit.position, hit.normal)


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
