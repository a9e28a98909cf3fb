@tool
extends Node
## Keeps what the project's scenes have tied to a map's entities with those entities.

const LateGizmos := preload("../late_gizmos.gd")
const MapVersion := preload("map_version.gd")
const Migration := preload("migration.gd")
const MovedMap := preload("../moved_map.gd")
const Refresh := preload("refresh.gd")
const SceneFiles := preload("scene_files.gd")
const Versions := preload("versions.gd")

const _LISTED: int = 20

var _files: SceneFiles
## The maps as they are imported now, as far as they have been needed.
var _maps: Dictionary[String, MapVersion] = {}
## The same for the maps that are being imported, from before that began.
var _old_maps: Dictionary[String, MapVersion] = {}
## The maps of the latest import, which are likely to be saved again.
var _latest: Array = []
var _refresh: Refresh
var _gizmos: LateGizmos
## The roots in other tabs that have their ids. They cannot be edited until a tab is chosen.
var _noted: Array[int] = []
var _is_importing: bool = false
## What is wrong with each file that could not be written in the latest attempt.
var _failures: Dictionary[String, String] = {}


func start(plugin: EditorPlugin, watcher: Node, write: Callable, data_folder: String) -> void:
	_files = SceneFiles.new(write, data_folder)
	_gizmos = LateGizmos.new()
	add_child(_gizmos)
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	for connection: Dictionary in files.resources_reimporting.get_connections():
		if _is_the_editors(connection):
			_refresh = Refresh.new(connection.callable)
	files.resources_reimporting.connect(_on_importing)
	_surround_editor(files.resources_reimported, _on_imported, _on_refreshed)
	_surround_editor(files.sources_changed, _check_files.unbind(1), Callable())
	watcher.connect(&"project_changed", _check_files)
	EditorInterface.get_file_system_dock().files_moved.connect(MovedMap.move_ids)
	plugin.scene_saved.connect(_files.forget)
	plugin.scene_changed.connect(func(_root: Node) -> void: _noted.clear())
	# Another program can have a plugin edit a scene.
	plugin.get_undo_redo().history_changed.connect(_on_edited)
	plugin.get_undo_redo().version_changed.connect(_on_edited)
	plugin.scene_closed.connect(_on_edited.unbind(1))


func _notification(what: int) -> void:
	if _refresh and what in [NOTIFICATION_APPLICATION_FOCUS_IN, NOTIFICATION_APPLICATION_FOCUS_OUT]:
		_refresh.set_user_away(what == NOTIFICATION_APPLICATION_FOCUS_OUT)


## Writes the ids that Godot does not store into the open scenes, which are about to be saved.
func note_ids() -> void:
	var versions: Versions = _versions()
	for root: Node in [] if _is_importing else EditorInterface.get_open_scene_roots():
		if root.get_instance_id() in _noted:
			continue
		if root != EditorInterface.get_edited_scene_root():
			_noted.append(root.get_instance_id())
		var migration: Migration = versions.migration_of_open(root)
		if migration and not migration.has_changed:
			root.set(migration.notes_property, migration.notes if migration.notes else null)


## Updates the files that no longer fit their maps. Returns what is wrong with those that are left.
func unfitted_scenes() -> Dictionary:
	_check_files()
	var left: Dictionary = {}
	left.assign(_failures)
	return left


func _is_the_editors(connection: Dictionary) -> bool:
	var listener: Object = connection.callable.get_object()
	return listener != null and listener.is_class("EditorNode")


## Listeners are called in the order of their connection, and the editor connected long ago.
func _surround_editor(event: Signal, before: Callable, after: Callable) -> void:
	var connections: Array = event.get_connections()
	event.connect(before)
	for connection: Dictionary in connections:
		event.disconnect(connection.callable)
		event.connect(connection.callable, connection.flags)
		if after.is_valid() and _is_the_editors(connection):
			event.connect(after)


func _versions() -> Versions:
	var versions := Versions.new()
	versions.maps = _maps
	versions.old_maps = _old_maps
	return versions


func _holders() -> Dictionary:
	var folder: EditorFileSystemDirectory = (
		EditorInterface.get_resource_filesystem().get_filesystem()
	)
	return _files.holders(folder) if folder else {}


func _on_edited() -> void:
	if not _is_importing:
		_refresh.forget_scenes()


func _on_importing(paths: PackedStringArray) -> void:
	var maps: Array = Array(paths).filter(Versions.is_map)
	if maps.is_empty():
		return
	_is_importing = true
	_latest = maps
	var held: Array = []
	for each: Array in _holders().values():
		held.append_array(each)
	for map: String in maps:
		if _maps.has(map):
			_old_maps[map] = _maps[map]
		elif ResourceLoader.has_cached(map) or map in held and _files.entry(map).stamp:
			_old_maps[map] = MapVersion.new(map, false)


func _on_imported(paths: PackedStringArray) -> void:
	var maps: Array = Array(paths).filter(Versions.is_map)
	if maps.is_empty():
		return
	for map: String in maps:
		_maps.erase(map)
		_files.forget(map)
	var versions: Versions = _versions()
	var open: Dictionary[String, Migration] = _refresh.begin(paths, versions, _files)
	_migrate_files(versions, open)
	_old_maps.clear()
	_refresh.prepare_dock()
	_gizmos.hold()


func _on_refreshed(_paths: PackedStringArray) -> void:
	_refresh.end()
	_gizmos.release_soon()
	_is_importing = false


## A pull brings scenes and maps in any order, and a file that could not be written is tried again.
func _check_files() -> void:
	if not _is_importing:
		_migrate_files(_versions(), {})


## [param open] has the migrations of the open scenes, which know of more than their files.
func _migrate_files(versions: Versions, open: Dictionary[String, Migration]) -> void:
	var holders: Dictionary = _holders()
	var due: Dictionary[String, Array] = {}
	for file: String in holders:
		var entry: Dictionary = _files.entry(file)
		var digests: Array = holders[file].map(_digest.bind(versions))
		if entry.has("notes"):
			versions.known[file] = entry.notes
		if null not in digests and entry.get("fits") != digests and _files.is_whole(file):
			due[file] = digests
	# All are read before any is written, since each is understood by the others as they were.
	var migrations: Dictionary[String, Migration] = {}
	for file: String in due:
		if versions.migration(file):
			migrations[file] = versions.migration(file)
	var earlier: Dictionary[String, String] = _failures
	_failures = {}
	var written: Array[String] = []
	var done: Array[Migration] = open.values()
	for file: String in migrations:
		var migration: Migration = migrations[file]
		if migration.has_changed:
			if not _has_succeeded(file, _files.rewrite(file, migration)):
				_files.entry(file).notes = {"ids": migration.old_keys}
				continue
			_files.forget(file)
			written.append(file)
			done.append(migration)
			if not open.has(file):
				_warn(file, migration)
		_files.entry(file).fits = due[file]
	for file: String in open:
		_warn(file, open[file])
	_save_resources(done)
	for file: String in _failures:
		if earlier.get(file) != _failures[file]:
			push_error("%s: %s. It is updated as soon as it can be." % [file, _failures[file]])
	written = written.filter(ResourceLoader.has_cached)
	if written or _refresh.has_nested_maps():
		_reload((_latest if _is_importing else []).filter(ResourceLoader.has_cached) + written)
	_files.save()
	for map: String in _maps.keys():
		if _maps[map].is_heavy() and map not in _latest:
			_maps.erase(map)


## The editor can look nodes up in a scene only once that has been instantiated.
func _reload(files: Array) -> void:
	var scenes: Array[Resource] = []
	for file: String in files:
		scenes.append(ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_REPLACE))
	for scene: PackedScene in scenes:
		var node: Node = scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE) if scene else null
		if node:
			node.free()


func _digest(map: String, versions: Versions) -> Variant:
	var entry: Dictionary = _files.entry(map)
	if entry.stamp and not entry.has("digest"):
		entry.digest = versions.map(map).digest
	return entry.get("digest")


func _save_resources(migrations: Array[Migration]) -> void:
	var changed: Dictionary[Resource, bool] = {}
	for migration: Migration in migrations:
		migration.retarget_resources(false)
		for resource: Resource in migration.resource_files():
			changed[resource] = true
	for resource: Resource in changed:
		_has_succeeded(resource.resource_path, _files.replace(resource.resource_path, resource))


func _has_succeeded(file: String, failure: String) -> bool:
	if failure:
		_failures[file] = "it no longer fits its map and cannot be written: " + failure
	return failure.is_empty()


func _warn(file: String, migration: Migration) -> void:
	var parts: PackedStringArray = []
	for entity: String in migration.losses.keys().slice(0, _LISTED):
		parts.append('"%s" (%s)' % [entity, ", ".join(migration.losses[entity])])
	if migration.losses.size() > _LISTED:
		parts.append("%d more" % (migration.losses.size() - _LISTED))
	if parts:
		var text: String = "%s has lost what is gone from its map: %s." % [file, ", ".join(parts)]
		push_warning(
			text + " Added nodes stay where they were, and an undo in the map restores all."
		)
