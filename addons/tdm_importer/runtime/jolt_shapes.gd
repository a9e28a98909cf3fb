@tool
extends RefCounted
## Has Jolt build a map's triangle shapes on all cores, before their bodies enter the tree.
##
## Jolt builds a shape when it is first needed, which a query with that shape counts as. Queries
## are the only part of physics that other threads may use.

## Fewer than this are built before a thread has started.
const _CORNERS_FOR_A_THREAD: int = 3000

var _space: PhysicsDirectSpaceState3D
var _left: Array[Shape3D] = []
var _lock: Mutex = Mutex.new()


## Returns when all are built, so no script can change a shape meanwhile.
func build(map: Node3D) -> void:
	# Such physics can be queried only at certain moments.
	if ProjectSettings.get_setting_with_override(&"physics/3d/run_on_separate_thread"):
		return
	_space = map.get_world_3d().direct_space_state
	if _space.get_class() != "JoltPhysicsDirectSpaceState3D" or OS.has_feature("nothreads"):
		return
	var corners: int = 0
	for node: CollisionShape3D in map.find_children("*", "CollisionShape3D", true, false):
		var shape: ConcavePolygonShape3D = node.shape as ConcavePolygonShape3D
		if shape and not node.disabled and shape.get_faces():
			_left.append(shape)
			corners += shape.get_faces().size()
	var shares: int = mini(_left.size(), floori(float(corners) / _CORNERS_FOR_A_THREAD))
	if shares < 2:
		return
	# What a loading thread has told the server takes effect at the main thread's next call.
	PhysicsServer3D.shape_get_type(_left[0].get_rid())
	# The game may be keeping the WorkerThreadPool busy. This thread only waits, because a new one
	# tends to share the core of a busy parent for as long as all this takes.
	var threads: Array[Thread] = []
	for _thread: int in mini(shares, OS.get_processor_count()):
		threads.append(Thread.new())
		threads[-1].start(_build_rest)
	for thread: Thread in threads:
		thread.wait_to_finish()


func _build_rest() -> void:
	var query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
	query.collide_with_bodies = false
	query.collision_mask = 0
	while true:
		_lock.lock()
		var shape: Shape3D = _left.pop_back()
		_lock.unlock()
		if shape == null:
			return
		query.shape_rid = shape.get_rid()
		_space.intersect_shape(query, 1)
