extends SceneTree
## Times what scripts ask a map, and prints a line of JSON for each run.
## Its arguments are the number of runs and the map.

const CALLS: int = 1000


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var scene: PackedScene = load(arguments[1])
	for run: int in arguments[0].to_int():
		var map: TdmMap = scene.instantiate()
		root.add_child(map)
		await physics_frame
		await physics_frame
		var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
			Vector3(1, 100, 1), Vector3(1, -100, 1)
		)
		var hit: Dictionary = map.get_world_3d().direct_space_state.intersect_ray(query)
		var figures: Dictionary[String, float] = {
			"find_by_id, the first call": _time(map.find_by_id.bind(2), 1),
			"find_by_id, 1,000 more": _time(map.find_by_id.bind(2), CALLS),
		}
		if map.source_of(hit):
			figures["source_of, 1,000 calls"] = _time(map.source_of.bind(hit), CALLS)
		print("timed ", JSON.stringify(figures))
		map.free()
	quit()


func _time(query: Callable, calls: int) -> float:
	var start: int = Time.get_ticks_usec()
	for index: int in calls:
		query.call()
	return (Time.get_ticks_usec() - start) / 1000.0
