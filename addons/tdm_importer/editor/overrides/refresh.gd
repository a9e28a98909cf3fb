@tool
extends RefCounted
## Steps in when Godot refreshes the open scenes after an import, wherever it would lose something.

const Migration := preload("migration.gd")
const OpenScene := preload("open_scene.gd")
const SceneFiles := preload("scene_files.gd")
const Versions := preload("versions.gd")

## Has the editor note anew which scenes were imported, and what it is to restore in them.
var _prepare: Callable
## By their place among the open scenes, since a root may be replaced.
var _scenes: Dictionary[int, OpenScene] = {}
## The roots whose file goes by another spelling for now, each with the usual one.
var _disguised: Dictionary[Node, String] = {}
var _bases: Array[PackedScene] = []


func _init(prepare: Callable) -> void:
	_prepare = prepare


## Comes between the import and Godot's refresh. Returns what becomes of the scenes, by name.
func begin(
	imported: PackedStringArray, versions: Versions, files: SceneFiles
) -> Dictionary[String, Migration]:
	var maps: Array = Array(imported).filter(Versions.is_map)
	var seen: Dictionary = {}
	var holds_import: Callable = func(file: String) -> bool:
		return files.maps_in(file, seen).any(maps.has)
	var roots: Array[Node] = EditorInterface.get_open_scene_roots()
	var is_needed: bool = false
	for index: int in roots.size():
		var migration: Migration = versions.migration_of_open(roots[index])
		var scene: OpenScene = (
			OpenScene.new(migration, versions, holds_import) if migration else null
		)
		if scene and scene.is_affected():
			_scenes[index] = scene
			is_needed = is_needed or migration.has_changed or scene.has_links()
	if _scenes and not is_needed and not maps.any(versions.has_moved_nodes):
		_scenes.clear()

	# An heir of a scene that instances a map gets a new root only if that scene counts as imported.
	var told: PackedStringArray = imported.duplicate()
	for scene: OpenScene in _scenes.values():
		if scene.origin() and scene.origin() not in told:
			told.append(scene.origin())
	var migrations: Dictionary[String, Migration] = {}
	for index: int in _scenes:
		var root: Node = roots[index]
		var file: String = root.scene_file_path
		migrations[file if file else str(root.name)] = _scenes[index].own
		_scenes[index].take_apart(root, told, maps[0])
		# Godot would reopen a tab of such a scene, and its unsaved edits would be lost.
		if file in told:
			_disguised[root] = file
			root.scene_file_path = file.replace("res://", "res://./")
	if _scenes:
		_prepare.call(told)
	for scene: OpenScene in _scenes.values():
		scene.show_hidden()
	return migrations


## Whether an open scene has a map that Godot will not read again, because it is hidden from it.
func has_nested_maps() -> bool:
	return _scenes.values().any(func(scene: OpenScene) -> bool: return scene.has_nested_maps())


## Comes just before Godot's refresh, which reads the bases of the open scenes again. The scene dock
## then looks nodes up in them as the tabs take turns, which needs one instantiation first.
func prepare_dock() -> void:
	var current: Node = EditorInterface.get_edited_scene_root()
	for scene: OpenScene in _scenes.values() if current else []:
		var base: PackedScene = scene.own.old.base
		if scene.origin() and not Versions.is_map(base.resource_path):
			_bases.append(base)
	if _bases and not current.get_parent().child_order_changed.is_connected(_index_bases):
		current.get_parent().child_order_changed.connect(_index_bases)


func _index_bases() -> void:
	while _bases:
		_bases.pop_back().instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE).free()


## Comes after Godot's refresh.
func end() -> void:
	for root: Node in _disguised:
		root.scene_file_path = _disguised[root]
	var roots: Array[Node] = EditorInterface.get_open_scene_roots()
	for index: int in _scenes:
		_scenes[index].put_together(roots[index])
	_bases.clear()
	_disguised.clear()
	_scenes.clear()
