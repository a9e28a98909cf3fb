extends SceneTree
## Loads a scene into a running game, and prints the milliseconds of each time.
## Its arguments are the number of runs and the scene.


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	for run: int in arguments[0].to_int():
		await process_frame
		var start: int = Time.get_ticks_usec()
		var level: Node = _instantiate(arguments[1])
		root.add_child(level)
		# The signal comes before a step, so the second shows that physics has taken the level in.
		await physics_frame
		await physics_frame
		var ms: float = (Time.get_ticks_usec() - start) / 1000.0
		print("timed ", ms)
		level.free()
	quit()


## Keeps no reference to the scene, so that the next run finds nothing in the cache.
func _instantiate(path: String) -> Node:
	var scene: PackedScene = load(path)
	return scene.instantiate()
