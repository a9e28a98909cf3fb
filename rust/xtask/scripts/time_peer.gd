extends SceneTree
## Has another addon turn a map into a saved scene for each line of input, and prints the time.
## Its arguments are the addon, the map, the scene, and whether to unwrap UV2.


func _initialize() -> void:
	await process_frame
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var build: Callable = {"func_godot": _func_godot, "tbloader": _tbloader}[arguments[0]]
	while OS.read_string_from_stdin():
		var level: Node3D = Node3D.new()
		root.add_child(level)
		var start: int = Time.get_ticks_usec()
		build.call(level, arguments[1], arguments[3] == "true")
		if _save(level, arguments[2]) != OK:
			break
		print("timed ", (Time.get_ticks_usec() - start) / 1000.0)
		level.free()
		await process_frame
	quit()


func _func_godot(level: Node, map: String, uv2: bool) -> void:
	var script: GDScript = load("res://addons/func_godot/src/map/func_godot_map.gd")
	var node: Node = script.new()
	level.add_child(node)
	node.set("local_map_file", map)
	node.set("build_flags", int(uv2))
	# Otherwise its first run would leave materials among the textures, for everyone to load.
	node.set_indexed("map_settings:save_generated_materials", false)
	node.call("build")


func _tbloader(level: Node, map: String, uv2: bool) -> void:
	var node: Node = ClassDB.instantiate("TBLoader")
	level.add_child(node)
	node.owner = level
	node.set("map_resource", map)
	node.set("map_inverse_scale", 32)
	node.set("lighting_unwrap_uv2", uv2)
	node.call("build_meshes")


func _save(level: Node, path: String) -> Error:
	level.get_child(0).propagate_call("set_owner", [level], true)
	var scene: PackedScene = PackedScene.new()
	scene.pack(level)
	return ResourceSaver.save(scene, path)
