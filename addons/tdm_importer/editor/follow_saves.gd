extends Timer
## Swaps the content of its parent, a [TdmMap], when the editor has imported the map again.

const Layout := preload("overrides/layout.gd")
const Paths := preload("overrides/paths.gd")
const RunningScenes := preload("overrides/running_scenes.gd")

const _INTERVAL: float = 0.2
## As in a scene file: the key of an added node's parent while that is gone, and how it sat there.
const _HOME: StringName = &"_td_home"

var _map: TdmMap
## The map's file.
var _source: String
## The file of checksums that Godot writes at the end of an import.
var _checksums: String
var _checksum: String
## The instance ids of the nodes that came from the import.
var _imported: Dictionary[int, bool] = {}
## Where those nodes are.
var _layout: Layout
var _scenes: RunningScenes = RunningScenes.shared()


func _ready() -> void:
	_map = get_parent()
	if _map.scene_file_path.is_empty():
		return
	var state: SceneState = load(_map.scene_file_path).get_state()
	_source = _map.scene_file_path
	while state.get_base_scene_state():
		state = state.get_base_scene_state()
		_source = state.get_path()
	var import: ConfigFile = ConfigFile.new()
	if import.load(_source + ".import") != OK:
		return
	_checksums = import.get_value("remap", "path", "").get_basename() + ".md5"
	_checksum = _read_checksum()
	_note_imported(state)
	_layout = _scenes.note(_map, _source)
	process_mode = PROCESS_MODE_ALWAYS
	ignore_time_scale = true
	timeout.connect(_look)
	start(_INTERVAL)


func _look() -> void:
	var checksum: String = _read_checksum()
	if not _map.follow_saves or checksum.is_empty() or checksum == _checksum:
		return
	_checksum = checksum
	var scene: PackedScene = ResourceLoader.load(_source, "", ResourceLoader.CACHE_MODE_REPLACE)
	if scene:
		_swap(scene, _scenes.follow(_source, checksum))
		_map.reloaded.emit()


## That of the imported scene, which a broken save leaves as it is. Empty while it is written.
func _read_checksum() -> String:
	var parts: PackedStringArray = FileAccess.get_file_as_string(_checksums).split('"')
	return parts[3] if parts.size() > 4 else ""


func _note_imported(state: SceneState) -> void:
	_imported.clear()
	for index: int in range(1, state.get_node_count()):
		var node: Node = _map.get_node_or_null(state.get_node_path(index))
		if node:
			_imported[node.get_instance_id()] = true


## This happens outside the tree, so that the new entities are wired before any is ready.
func _swap(scene: PackedScene, layout: Layout) -> void:
	var parent: Node = _map.get_parent()
	var index: int = _map.get_index()
	var is_current: bool = get_tree().current_scene == _map
	var added: Dictionary[Node, Dictionary] = {}
	_find_added(_map, added)
	var holders: Dictionary[Node, String] = RunningScenes.holders(_map)
	# A node loses its owner when it is taken from below it.
	var owners: Dictionary[Node, Node] = {_map: _map.owner}
	for top: Node in added:
		for node: Node in [top] + top.find_children("*", "", true, false):
			owners[node] = node.owner

	for node: Node in owners:
		node.owner = null
	parent.remove_child(_map)
	for node: Node in added:
		node.get_parent().remove_child(node)
	_replace_content(scene)
	_layout = layout
	for node: Node in added:
		_put_back(node, added[node])
	_scenes.apply(_map, holders, _imported)
	for node: Node in owners:
		if node.has_meta(&"td_targetname"):
			_map.register(node, node.get_meta(&"td_targetname"))
	parent.add_child(_map)
	parent.move_child(_map, index)
	for node: Node in owners:
		node.owner = owners[node]
	if is_current:
		get_tree().current_scene = _map


## Finds what the game put directly below the map, and what its scenes put deeper, each with
## where it is. What the entities made for themselves goes with them.
func _find_added(parent: Node, added: Dictionary[Node, Dictionary]) -> void:
	for node: Node in parent.get_children():
		var is_placed: bool = node.owner and not _map.is_ancestor_of(node.owner)
		if not _imported.has(node.get_instance_id()) and (parent == _map or is_placed):
			var key: Array = _layout.key_of(Paths.target("", _map.get_path_to(parent)))
			added[node] = {"key": key, "name": node.name}
			if node is Node3D and not node.top_level:
				added[node].transform = node.transform
				added[node].left_at = _map.global_transform.affine_inverse() * node.global_transform
		else:
			_find_added(node, added)


func _put_back(node: Node, place: Dictionary) -> void:
	var home: Dictionary = node.get_meta(_HOME, place) if place.key.is_empty() else place
	var found: Dictionary = _layout.find(home.key)
	var parent: Node = null if found.left else Paths.node(_map, found.path)
	node.set_meta(_HOME, null if parent else home)
	if parent:
		node.name = home.name
	if place.has("transform"):
		node.transform = home.get("transform", place.transform) if parent else place.left_at
	(parent if parent else _map).add_child(node, true)


func _replace_content(scene: PackedScene) -> void:
	for old: Node in _map.get_children():
		_map.remove_child(old)
		old.free()
	var fresh: TdmMap = scene.instantiate()
	var owned: Array = fresh.find_children("*").filter(
		func(node: Node) -> bool: return node.owner == fresh
	)
	for node: Node in owned:
		node.owner = null
	for node: Node in fresh.get_children():
		node.reparent(_map, false)
	for node: Node in owned:
		node.owner = _map
	_map._adopt(fresh)
	fresh.free()
	_note_imported(scene.get_state())
