extends SceneTree
## Times the connections of a map of relays, and prints a line of JSON for each run.
## Its arguments are the number of runs and the map, beside which lies small.tdm.

const FIRINGS: int = 1000


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var large: PackedScene = load(arguments[1])
	var small: PackedScene = load(arguments[1].get_base_dir().path_join("small.tdm"))
	for run: int in arguments[0].to_int():
		await process_frame
		var figures: Dictionary[String, float] = {
			"entering the tree, with names and connections": _enter(large, true),
			"entering the tree, without them": _enter(large, false),
			"1,000 outputs among 50 entities": _fire(small),
			"1,000 outputs among 5,000 entities": _fire(large),
		}
		print("timed ", JSON.stringify(figures))
	quit()


func _enter(scene: PackedScene, is_wired: bool) -> float:
	var map: TdmMap = scene.instantiate()
	if not is_wired:
		map.wired = []
		map.named = []
	var start: int = Time.get_ticks_usec()
	root.add_child(map)
	var ms: float = (Time.get_ticks_usec() - start) / 1000.0
	map.free()
	return ms


func _fire(scene: PackedScene) -> float:
	var map: TdmMap = scene.instantiate()
	root.add_child(map)
	var relay: Node = map.find_targets("relay_24")[0]
	var start: int = Time.get_ticks_usec()
	for firing: int in FIRINGS:
		relay.triggered.emit(null)
	var ms: float = (Time.get_ticks_usec() - start) / 1000.0
	var next: Node = map.find_targets("relay_25")[0]
	assert(next._is_switched, "the output did not arrive")
	map.free()
	return ms
