@tool
class_name TdmMap
extends Node3D
## The root of an imported map.

## The scale that the map was imported at.
@export_storage var units_per_meter: float = 32.0
## What the import found: [code]problems[/code], each a dictionary with [code]severity[/code],
## [code]file[/code], [code]place[/code], [code]cause[/code] and [code]remedy[/code], and
## [code]counts[/code] of what was built.
@export_storage var report: Dictionary = {}

var _by_id: Dictionary[int, Variant] = {}


## Returns the topmost node whose [code]_td_id[/code] metadata is [param id], or
## [code]null[/code] if there is none or it was freed. Maps inside this one are not searched.
func find_by_id(id: int) -> Node:
	if _by_id.is_empty():
		_index_ids()
	var node: Variant = _by_id.get(id)
	return node if is_instance_valid(node) else null


func _index_ids() -> void:
	var nodes: Array[Node] = [self]
	var next: int = 0
	while next < nodes.size():
		var node: Node = nodes[next]
		next += 1
		if node == self or node is not TdmMap:
			if node.has_meta(&"_td_id"):
				_by_id.get_or_add(node.get_meta(&"_td_id"), node)
			nodes.append_array(node.get_children())
