@tool
extends RefCounted
## The lightmaps that users bake in Godot, for scenes that hold a map.

const SceneData := preload("overrides/scene_data.gd")
const SceneFiles := preload("overrides/scene_files.gd")


## Names the scenes whose baked light an import of [param map] has put out of date.
func warn(map: String) -> void:
	var scenes: Dictionary[String, bool] = {}
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	var known := SceneFiles.new(Callable(), "")
	var holders: Dictionary = known.holders(files.get_filesystem())
	var is_bake := func(used: String) -> bool: return files.get_file_type(used) == "LightmapGIData"
	for file: String in holders:
		if map in holders[file] and SceneData.dependencies(file).any(is_bake):
			scenes[file] = true
	# An open scene may have been baked since it was saved.
	for root: Node in EditorInterface.get_open_scene_roots():
		if map in holders.get(root.scene_file_path, []) and _has_own_bake(root):
			scenes[root.scene_file_path] = true
	for file: String in scenes:
		push_warning(
			(
				"%s: its meshes or lights have changed, so the light that is baked in %s no longer fits."
				% [map, file]
				+ " Select that scene's LightmapGI and press Bake Lightmaps."
			)
		)


func _has_own_bake(root: Node) -> bool:
	for node: LightmapGI in root.find_children("*", "LightmapGI"):
		if node.light_data and not node.has_meta(&"_td_id"):
			return true
	return false
