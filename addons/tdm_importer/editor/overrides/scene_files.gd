@tool
extends RefCounted
## The project's scene files: which maps each holds, which are known to fit them, and rewriting.

const Migration := preload("migration.gd")
const SceneData := preload("scene_data.gd")
const Versions := preload("versions.gd")

## Is given a path, the bytes and whether the scene is open. Returns why it failed, or nothing.
var _write: Callable
var _folder: String
## By file: its [code]stamp[/code], the scenes and maps that it [code]uses[/code], the digests of
## the maps that it [code]fits[/code], and [code]notes[/code] that could not be written into it.
var _entries: Dictionary = {}
var _saved: int = 0


func _init(write: Callable, data_folder: String) -> void:
	_write = write
	_folder = data_folder
	var file := ConfigFile.new()
	if file.load(_folder + "tdm-scenes.cfg") == OK:
		_entries = file.get_value("scenes", "entries", {})


func save() -> void:
	if _saved != _entries.hash():
		_saved = _entries.hash()
		var file := ConfigFile.new()
		file.set_value("scenes", "entries", _entries)
		file.save(_folder + "tdm-scenes.cfg")


## The scene files in and below [param folder] that hold a map, each with its maps.
func holders(folder: EditorFileSystemDirectory, seen: Dictionary = {}) -> Dictionary:
	var found: Dictionary = {}
	for index: int in folder.get_file_count():
		if folder.get_file_type(index) == &"PackedScene":
			var file: String = folder.get_file_path(index)
			if not Versions.is_map(file) and maps_in(file, seen):
				found[file] = seen[file]
	for index: int in folder.get_subdir_count():
		found.merge(holders(folder.get_subdir(index), seen))
	return found


## The maps that [param file] is, inherits or instances, through any number of scenes.
func maps_in(file: String, seen: Dictionary = {}) -> Array:
	if Versions.is_map(file):
		return [file]
	if not seen.has(file):
		seen[file] = []
		var maps: Dictionary = {}
		for used: String in entry(file).uses if Versions.is_editable(file) else []:
			for map: String in maps_in(used, seen):
				maps[map] = true
		seen[file] = maps.keys()
	return seen[file]


## What is known of a scene or an imported map. It is forgotten when the file changes.
func entry(file: String) -> Dictionary:
	var stamp: Array = _stamp(file)
	if _entries.get(file, {}).get("stamp") != stamp:
		var is_scene: bool = stamp and not Versions.is_map(file)
		var uses: Array = SceneData.dependencies(file) if is_scene else []
		uses = uses.filter(
			func(used: String) -> bool: return Versions.is_map(used) or Versions.is_editable(used)
		)
		_entries[file] = {"stamp": stamp, "uses": uses}
	return _entries[file]


func forget(file: String) -> void:
	_entries.erase(file)


## Whether all that the scene needs is there. Godot would load it anyway, and save it without.
func is_whole(file: String, seen: Dictionary = {}) -> bool:
	seen[file] = true
	for used: String in SceneData.dependencies(file):
		if not ResourceLoader.exists(used):
			return false
		if Versions.is_editable(used) and not seen.has(used) and not is_whole(used, seen):
			return false
	return true


## Returns why it failed, or nothing.
func rewrite(file: String, migration: Migration) -> String:
	# Once the scene has its new ids, nothing tells what the old paths in these files meant.
	for resource: Resource in migration.resource_files():
		if _is_read_only(resource.resource_path):
			return "%s, which must change with it, is read-only" % resource.resource_path
	migration.retarget_resources(true)
	return replace(file, migration.scene.pack())


## Saves under another name first, because a save that fails half way leaves half a file.
func replace(file: String, resource: Resource) -> String:
	var draft: String = "%stdm-draft-%d.%s" % [_folder, OS.get_process_id(), file.get_extension()]
	for path: String in SceneData.dependencies(file):
		var used: Resource = load(path)
		if used == null:
			return "it needs %s, which Godot cannot load" % path
		used.set_id_for_path(draft, used.get_id_for_path(file))
	var is_compressed: bool = (
		FileAccess.open(file, FileAccess.READ).get_buffer(4) == "RSCC".to_ascii_buffer()
	)
	var flags: int = ResourceSaver.FLAG_COMPRESS if is_compressed else ResourceSaver.FLAG_NONE
	var error: Error = ResourceSaver.save(resource, draft, flags)
	var uid: int = ResourceLoader.get_resource_uid(file)
	if error == OK and uid != ResourceUID.INVALID_ID:
		error = ResourceSaver.set_uid(draft, uid)
	var failure: String = error_string(error)
	if error == OK:
		var open: Array = Array(EditorInterface.get_open_scenes())
		var is_open: bool = open.any(func(it: String) -> bool: return it.simplify_path() == file)
		failure = _write.call(file, FileAccess.get_file_as_bytes(draft), is_open)
	DirAccess.remove_absolute(draft)
	return failure


func _is_read_only(file: String) -> bool:
	if OS.has_feature("windows"):
		return FileAccess.get_read_only_attribute(file)
	return FileAccess.get_unix_permissions(file) & FileAccess.UNIX_WRITE_OWNER == 0


func _stamp(file: String) -> Array:
	if Versions.is_map(file):
		var import := ConfigFile.new()
		import.load(file + ".import")
		file = import.get_value("remap", "path", "")
	if not FileAccess.file_exists(file):
		return []
	return [FileAccess.get_modified_time(file), FileAccess.get_size(file)]
