@tool
extends RefCounted
## Which node each path in a scene was meant for: see [code]layout.gd[/code] for keys.
##
## The scene's own word comes first, since it may be newer than the last import here.

const Layout := preload("layout.gd")
const Paths := preload("paths.gd")
const SceneData := preload("scene_data.gd")

## The keys that Godot has stored in the scene, by path.
var stored: Dictionary = {}

var _table: Dictionary
var _before: Layout


## [param table] holds the keys that we have stored, or is null if we have stored none.
func _init(scene: SceneData, table: Variant, before: Layout, is_open: bool) -> void:
	_table = table if table is Dictionary else {}
	_before = before
	if is_open:
		# The user has been editing since the table was made.
		_table = _table.duplicate()
		for path: String in _table.keys():
			if before.has(before.plain(path)):
				_table.erase(path)
	if scene == null:
		return
	# Such a scene found its nodes by path, so an id that had already gone stale did it no harm.
	var is_stale: Callable = func(path: String, key: Array) -> bool:
		return table == null and before.has(path) and not before.find(key).left.is_empty()
	for path: String in scene.id_paths:
		if not is_stale.call(path, scene.id_paths[path]):
			stored[path] = scene.id_paths[path]
	for node: Dictionary in scene.nodes:
		if node.id != 0 and node.path:
			var key: Array = _override_key(node) if SceneData.is_override(node) else [node.id]
			if not is_stale.call(node.path, key):
				stored[node.path] = key


func key_of(path: String) -> Array:
	var top: String = path
	while top and not stored.has(top) and not _table.has(top):
		top = Paths.parent(top)
	var key: Array = stored.get(top, _table.get(top, []))
	if top == path:
		return key
	var known: Dictionary = _before.find(key)
	var rest: String = Paths.below(path, top)
	if known.left:
		return key + Array(rest.split("/"))
	return _before.key_of(_before.plain(Paths.join(known.path, rest)))


## An override has only the last id of its key. It belongs to one of the scenes above it.
func _override_key(node: Dictionary) -> Array:
	var parent: Array = key_of(Paths.parent(node.path))
	var innermost: Variant = null
	for length: int in range(parent.size(), -1, -1):
		var key: Array = parent.slice(0, length)
		var top: Dictionary = _before.find(key)
		if top.left.is_empty() and _before.instance_at(top.path):
			if _before.find(key + [node.id]).left.is_empty():
				return key + [node.id]
			if innermost == null:
				innermost = key + [node.id]
	return _table.get(node.path, innermost)
