extends RefCounted
## One section of a streamer, from the request for its file until its nodes are freed.

const Reader := preload("../reader.gd")

var path: String
## Its root, once [method make] has succeeded.
var root: Node3D
## Whether its nodes have been in the tree, and so hold what the player did there.
var is_visited: bool = false

## Null once its file has been taken.
var _reading: Reader.Reading
var _reader: Reader = Reader.new()
var _maps: Array[Node] = []


func _init(file: String) -> void:
	path = file
	_reading = _reader.read(path, ResourceLoader.CACHE_MODE_REUSE)


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	if _reading:
		_reading.take()
		_reader.stop_after(_reading)
	if is_instance_valid(root) and root.get_parent() == null:
		root.free()


## Whether a thread is still reading it.
func is_busy() -> bool:
	return _reading != null and not _reading.is_done()


## Whether [method make] has work to do and would not have to wait.
func is_due() -> bool:
	return _reading != null and not is_busy()


## Makes its nodes, waiting for its file if it must. False if it has none.
func make() -> bool:
	if _reading:
		var scene: PackedScene = _reading.take() as PackedScene
		_reader.stop_after(_reading)
		_reading = null
		var made: Node = scene.instantiate() if scene else null
		if made is Node3D:
			root = made
			_maps = root.find_children("*", "TdmMap", true, false)
			if root is TdmMap:
				_maps.push_front(root)
		else:
			push_error(
				"%s is no section, since it is not a scene with a Node3D as its root." % path
			)
			if made:
				made.free()
	return is_instance_valid(root)


## Where its landmark is, in the space of its root's parent. Null if it has none of that name.
func landmark(targetname: String) -> Variant:
	for map: Variant in _maps:
		var found: Array = map.find_targets(targetname) if is_instance_valid(map) else []
		for node: Node in found:
			if node is Node3D:
				return _place_of(node)
	return null


## Its first info_player_start, or null.
func player_start() -> Node3D:
	for node: Node in root.find_children("*", "Node3D", true, false):
		if node.get_meta(&"_td_classname", "").to_lower() == "info_player_start":
			return node
	return null


## Its nodes that are in the group `player`, parents first.
func players() -> Array[Node]:
	return root.find_children("*", "Node3D", true, false).filter(
		func(node: Node) -> bool: return node.is_in_group(&"player")
	)


## Whether it holds a Terrain3D, which cannot be moved from the world's origin.
func is_fixed() -> bool:
	return (
		ClassDB.class_exists(&"Terrain3D")
		and not root.find_children("*", "Terrain3D", true, false).is_empty()
	)


## A node outside the tree has no global position.
func _place_of(node: Node) -> Vector3:
	var place: Vector3 = Vector3.ZERO
	while node != root.get_parent():
		if node is Node3D:
			place = node.transform * place
		node = node.get_parent()
	return place
