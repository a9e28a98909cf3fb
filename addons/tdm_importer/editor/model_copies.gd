@tool
extends RefCounted
## Writes the meshes of a scene as a .glb file, which TrenchBroom can show.

## The newest change to each scene's files when it was last looked into.
var _checked: Dictionary[String, int] = {}


## The scenes and models that an imported map places.
func scenes_in(map: String) -> PackedStringArray:
	var extensions: PackedStringArray = ResourceLoader.get_recognized_extensions_for_type(
		"PackedScene"
	)
	var scenes: PackedStringArray = []
	for path: String in _dependencies(map):
		var extension: String = path.get_extension().to_lower()
		if extension in extensions and extension not in ["tres", "res"]:
			scenes.append(path)
	return scenes


## Brings the copy up to date. A scene with no visible mesh has none.
func update(scene: String, copy: String) -> void:
	var changed: int = _last_change(scene)
	var has_copy: bool = FileAccess.file_exists(copy)
	var is_current: bool = has_copy and FileAccess.get_modified_time(copy) > changed
	if is_current or changed == 0 or _checked.get(scene) == changed:
		return
	# Times are in whole seconds, so another change may yet get the same one.
	_checked[scene] = changed if Time.get_unix_time_from_system() > changed + 1 else 0
	var packed: PackedScene = ResourceLoader.load(scene, "", ResourceLoader.CACHE_MODE_IGNORE)
	var source: Node = packed.instantiate() if packed else null
	var root: Node3D = Node3D.new()
	root.name = "model"
	if source:
		_add_meshes(source, Transform3D.IDENTITY, root)
		source.free()
	if root.get_child_count() > 0:
		_save(root, copy)
	elif has_copy:
		DirAccess.remove_absolute(copy)
	root.free()


func _save(root: Node3D, copy: String) -> void:
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	# TrenchBroom's reader does not know the extension that marks a single root.
	document.root_node_mode = GLTFDocument.ROOT_NODE_MODE_KEEP_ROOT
	var error: Error = DirAccess.make_dir_recursive_absolute(copy.get_base_dir())
	error = document.append_from_scene(root, state) if error == OK else error
	error = document.write_to_filesystem(state, copy) if error == OK else error
	if error != OK:
		push_error("%s cannot be written: %s." % [copy, error_string(error)])


## An entity's place replaces the transform of its scene's root.
func _add_meshes(node: Node, place: Transform3D, root: Node3D) -> void:
	var original: MeshInstance3D = node as MeshInstance3D
	if original and original.mesh and original.mesh.get_surface_count() > 0:
		var part: MeshInstance3D = MeshInstance3D.new()
		part.mesh = original.mesh
		part.transform = place
		for surface: int in part.mesh.get_surface_count():
			part.set_surface_override_material(surface, original.get_active_material(surface))
		root.add_child(part, true)
		part.owner = root
	for child: Node in node.get_children():
		if child is not Node3D:
			_add_meshes(child, place, root)
		elif child.visible:
			_add_meshes(child, place * child.transform, root)


## When the file, or one that it is made from, was last changed. 0 if it is gone.
func _last_change(scene: String) -> int:
	var files: Array[String] = [scene]
	var newest: int = 0
	for path: String in files:
		if not FileAccess.file_exists(path):
			continue
		newest = maxi(newest, FileAccess.get_modified_time(path))
		if FileAccess.file_exists(path + ".import"):
			newest = maxi(newest, FileAccess.get_modified_time(path + ".import"))
		elif path.get_extension() in ["tscn", "scn", "tres", "res"]:
			for inner: String in _dependencies(path):
				if inner not in files:
					files.append(inner)
	return newest


func _dependencies(path: String) -> Array[String]:
	var paths: Array[String] = []
	for entry: String in ResourceLoader.get_dependencies(path):
		var parts: PackedStringArray = entry.split("::")
		var id: int = ResourceUID.text_to_id(parts[0])
		var written: String = parts[-1] if parts[0].begins_with("uid://") else parts[0]
		paths.append(ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else written)
	return paths
