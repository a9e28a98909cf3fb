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


## Comes just before Godot's refresh, which reads the current scene's base again. The scene dock
## then looks nodes up in that while other tabs are refreshed, which needs one instantiation first.
func prepare_dock() -> void:
	var current: Node = EditorInterface.get_edited_scene_root()
	var scene: OpenScene = _scenes.get(EditorInterface.get_open_scene_roots().find(current))
	if scene and scene.origin() and _scenes.size() > 1:
		var index_base: Callable = func() -> void:
			scene.own.old.base.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE).free()
		if not Versions.is_map(scene.own.old.base.resource_path):
			current.get_parent().child_order_changed.connect(index_base, CONNECT_ONE_SHOT)


## Comes after Godot's refresh.
func end() -> void:
	for root: Node in _disguised:
		root.scene_file_path = _disguised[root]
	var roots: Array[Node] = EditorInterface.get_open_scene_roots()
	for index: int in _scenes:
		_scenes[index].put_together(roots[index])
	_disguised.clear()
	_scenes.clear()
