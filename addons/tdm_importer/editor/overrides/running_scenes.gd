@tool
extends RefCounted
## The scenes of a running game that hold a map which follows saves.
##
## All such maps share one of these, because their scenes share animations, which must change once.

const Layout := preload("layout.gd")
const LiveNodes := preload("live_nodes.gd")
const MapVersion := preload("map_version.gd")
const Migration := preload("migration.gd")
const Paths := preload("paths.gd")
const RunningScenes := preload("running_scenes.gd")
const SceneData := preload("scene_data.gd")
const Versions := preload("versions.gd")

static var _shared_id: int = 0

var _maps: Dictionary[String, MapVersion] = {}
var _checksums: Dictionary[String, String] = {}
## As they fit those maps. They are not read again, since their running nodes do not change.
var _scenes: Dictionary[String, SceneData] = {}


static func shared() -> RunningScenes:
	var scenes: RunningScenes = instance_from_id(_shared_id)
	if scenes == null:
		scenes = RunningScenes.new()
		_shared_id = scenes.get_instance_id()
	return scenes


## The roots of the scenes that [param map] is part of, innermost first, each with the path to it.
static func holders(map: Node) -> Dictionary[Node, String]:
	var found: Dictionary[Node, String] = {}
	var node: Node = map
	while node:
		if Versions.is_editable(node.scene_file_path):
			found[node] = Paths.target("", node.get_path_to(map))
		node = node.owner
	return found


## Reads the scenes around a map that has just started, and returns the map's layout.
func note(map: Node, source: String) -> Layout:
	for root: Node in holders(map):
		var file: String = root.scene_file_path
		while Versions.is_editable(file) and not _scenes.has(file):
			_scenes[file] = SceneData.of_file(file, false)
			file = _scenes[file].base.resource_path if _scenes[file].base else ""
	if not _maps.has(source):
		_maps[source] = MapVersion.new(source, false)
	return _maps[source].layout()


## Fits the scenes to the import with this checksum, which is loaded, and returns its layout.
func follow(source: String, checksum: String) -> Layout:
	if _checksums.get(source) != checksum:
		_checksums[source] = checksum
		var versions := Versions.new()
		versions.scenes = _scenes.duplicate()
		versions.old_maps[source] = _maps[source]
		_maps[source] = MapVersion.new(source, false)
		versions.maps = _maps
		var migrations: Array = _scenes.keys().map(versions.migration)
		for migration: Migration in migrations.filter(is_instance_valid):
			migration.retarget_resources(true)
			migration.retarget_resources(false)
		for file: String in _scenes:
			if versions.migration(file):
				_scenes[file] = versions.migration(file).scene
	return _maps[source].layout()


## Gives the new nodes of [param map], whose instance ids are [param imported], what the scenes of
## [param roots] have tied to them. The map need not be in the tree.
func apply(map: Node, roots: Dictionary[Node, String], imported: Dictionary[int, bool]) -> void:
	for root: Node in roots:
		var branches: Dictionary = {"": root}
		branches[roots[root]] = map
		_apply_scene(root.scene_file_path, LiveNodes.new(branches), imported)


func _apply_scene(file: String, live: LiveNodes, imported: Dictionary[int, bool]) -> void:
	if not _scenes.has(file):
		return
	var scene: SceneData = _scenes[file]
	if scene.base:
		_apply_scene(scene.base.resource_path, live, imported)
	var is_new: Callable = func(path: Variant) -> bool:
		var node: Node = null if path == null else live.find(path)
		while node and node.owner and not imported.has(node.get_instance_id()):
			node = node.owner
		return node != null and imported.has(node.get_instance_id())
	var is_wanted: Callable = func(stored: Dictionary, property: String) -> bool:
		var value: Variant = stored.properties[property]
		if property in stored.references and (value == null or value is Array and null in value):
			return true
		var targets: Array = Paths.targets(stored.path, value)
		return is_new.call(stored.path) or targets.any(_is_in_map.bind(live))
	live.set_properties(scene, is_wanted)
	for stored: Dictionary in scene.nodes:
		if is_new.call(stored.path):
			live.add_groups(stored)
	for connection: Dictionary in scene.connections:
		if is_new.call(connection.from) or is_new.call(connection.to):
			live.connect_signal(connection)


func _is_in_map(path: String, live: LiveNodes) -> bool:
	var node: Node = null
	while path and node is not TdmMap:
		path = Paths.parent(path)
		node = live.find(path)
	return node is TdmMap
