@tool
extends RefCounted
## Steps in when Godot refreshes the open scenes after an import, wherever it would lose something.

const Migration := preload("migration.gd")
const OpenScene := preload("open_scene.gd")
const SceneData := preload("scene_data.gd")
const SceneFiles := preload("scene_files.gd")
const Versions := preload("versions.gd")

## Has the editor note anew which scenes were imported, and what it is to restore in them.
var _prepare: Callable
## By their place among the open scenes, since a root may be replaced.
var _scenes: Dictionary[int, OpenScene] = {}
## The roots whose file goes by another spelling for now, each with the usual one.
var _disguised: Dictionary[Node, String] = {}
var _bases: Array[PackedScene] = []
## What the open scenes hold, by file, while the user is in another program and cannot edit them.
## Finding that out visits every node of their maps.
var _untouched: Dictionary[String, SceneData] = {}
## The maps whose refresh can be left to Godot meanwhile, as long as no path in them changes.
var _harmless: Array = []
var _is_user_away: bool = false


func _init(prepare: Callable) -> void:
	_prepare = prepare


func set_user_away(is_away: bool) -> void:
	_is_user_away = is_away
	forget_scenes()


## Comes after anything that may have changed an open scene.
func forget_scenes() -> void:
	_untouched.clear()
	_harmless.clear()


## Comes between the import and Godot's refresh. Returns what becomes of the scenes, by name.
func begin(
	imported: PackedStringArray, versions: Versions, files: SceneFiles
) -> Dictionary[String, Migration]:
	var maps: Array = Array(imported).filter(Versions.is_map)
	var seen: Dictionary = {}
	var holds_import: Callable = func(file: String) -> bool:
		return files.maps_in(file, seen).any(maps.has)
	var roots: Array[Node] = EditorInterface.get_open_scene_roots()
	var is_needed: bool = maps.any(versions.has_moved_nodes)
	if is_needed:
		forget_scenes()
	elif maps.all(_harmless.has):
		return {}
	for index: int in roots.size():
		var migration: Migration = _migration_of(roots[index], versions)
		var scene: OpenScene = (
			OpenScene.new(migration, versions, holds_import) if migration else null
		)
		if scene and scene.is_affected():
			_scenes[index] = scene
			is_needed = is_needed or migration.has_changed or scene.has_links()
	if not is_needed:
		_scenes.clear()
		_harmless = maps if _is_user_away else []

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


func _migration_of(root: Node, versions: Versions) -> Migration:
	var file: String = root.scene_file_path
	var moved: Array[PackedScene] = []
	var open: Callable = func(stand_in: PackedScene) -> PackedScene:
		if not FileAccess.file_exists(stand_in.resource_path):
			moved.append(stand_in)
		return null if moved else load(stand_in.resource_path)
	var known: SceneData = _untouched[file].with_scenes(open) if _untouched.has(file) else null
	var migration: Migration = (
		versions.migration_of_edited(known)
		if known and not moved
		else versions.migration_of_open(root)
	)
	_untouched.erase(file)
	if _is_user_away and file and migration and not migration.has_changed:
		_untouched[file] = migration.old.with_scenes(_stand_in)
	return migration


## A scene that stayed loaded would be read again in place, under the nodes that were made from it.
func _stand_in(scene: PackedScene) -> PackedScene:
	var empty := PackedScene.new()
	empty.set_path_cache(scene.resource_path)
	return empty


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
