@tool
extends RefCounted
## The named entities of one map, indexed by name and by prefix.

var _nodes: Dictionary[String, Array] = {}
## The names in order. The first search by prefix fills it.
var _sorted: PackedStringArray = []


func add(node: Node) -> void:
	var label: String = node.get_meta(&"td_targetname", "")
	if _nodes.has(label):
		_nodes[label].append(node)
	elif label:
		_nodes[label] = [node]
		if _sorted:
			_sorted.insert(_sorted.bsearch(label), label)


func find(pattern: String) -> Array[Node]:
	var found: Array[Node] = []
	if not pattern.ends_with("*"):
		_gather(pattern, found)
		return found
	if _sorted.is_empty():
		_sorted = _nodes.keys()
		_sorted.sort()
	var prefix: String = pattern.left(-1)
	var next: int = _sorted.bsearch(prefix)
	while next < _sorted.size() and _sorted[next].begins_with(prefix):
		_gather(_sorted[next], found)
		next += 1
	return found


## The last of a name comes first. Those that were freed or renamed are forgotten.
func _gather(label: String, found: Array[Node]) -> void:
	var nodes: Array = _nodes.get(label, [])
	for index: int in range(nodes.size() - 1, -1, -1):
		var node: Variant = nodes[index]
		if not is_instance_valid(node) or node.get_meta(&"td_targetname", "") != label:
			nodes.remove_at(index)
		elif not node.is_queued_for_deletion() and node.get_parent() != null:
			found.append(node)
