extends RefCounted
## The nodes that a spawner has made, and its timer.

const Bodies := preload("bodies.gd")
const Room := preload("room.gd")
## How many spots are tried for one node.
const _TRIES: int = 16

var _spawner: Node3D
var _pick_spot: Callable
var _alive: Array[Node] = []
var _made: int = 0
var _timer: Tween


## The spawner has the keys and outputs of info_spawner. `pick_spot` gives a global position.
func _init(spawner: Node3D, pick_spot: Callable) -> void:
	_spawner = spawner
	_pick_spot = pick_spot


func spawn() -> void:
	if not _spawner.is_inside_tree():
		return
	if not _spawner.scene:
		TdmIo.complain(_spawner, "it has no scene to spawn")
		stop()
		return
	for _index: int in _spawner.count:
		if _is_exhausted() or (_spawner.max_alive > 0 and _alive.size() >= _spawner.max_alive):
			return
		var node: Node = Bodies.place(_spawner.scene, _spawner, _spot(), _spawner.spawn_group)
		if Bodies.is_actor(node) and not _fit(node):
			TdmIo.complain(_spawner, "there is no room for what it spawns")
			node.get_parent().remove_child(node)
			node.queue_free()
			return
		_made += 1
		var is_last: bool = _is_exhausted()
		_alive.append(node)
		node.tree_exited.connect(_on_left.bind(node.get_instance_id()), CONNECT_DEFERRED)
		_spawner.spawned.emit(node)
		if is_last:
			stop()
			_spawner.exhausted.emit()


func start() -> void:
	if _timer or _is_exhausted():
		return
	if _spawner.interval > 0.0:
		_timer = Bodies.restart(_spawner, null).set_loops()
		_timer.tween_callback(spawn).set_delay(maxf(_spawner.interval, 0.01))
	else:
		spawn()


func stop() -> void:
	if _timer:
		_timer.kill()
		_timer = null


func toggle() -> void:
	if _timer:
		stop()
	else:
		start()


func kill_all() -> void:
	for node: Variant in _alive:
		if is_instance_valid(node):
			node.queue_free()


func _is_exhausted() -> bool:
	return _spawner.total > 0 and _made >= _spawner.total


## A spot above ground, since any other may be in a wall or outside the level.
func _spot() -> Vector3:
	for attempt: int in _TRIES + 1:
		var spot: Vector3 = _pick_spot.call() if attempt < _TRIES else _spawner.global_position
		var ground: Variant = Room.ground(_spawner, spot)
		if ground != null:
			return ground if _spawner.snap_to_ground else spot
	return _pick_spot.call()


## Moves a new body out of the floor and the walls. False if there is no room for it.
func _fit(body: PhysicsBody3D) -> bool:
	for _attempt: int in _TRIES:
		var spot: Variant = Room.near(body, body.global_transform)
		body.global_position = _spot() if spot == null else spot
		if spot != null:
			body.force_update_transform()
			body.reset_physics_interpolation()
			if body is CharacterBody3D:
				Bodies.settle(body)
			return true
	return false


## A node that only moved to another parent, or left with its map, is still alive.
func _on_left(id: int) -> void:
	if is_instance_id_valid(id) or _alive.is_empty() or not is_instance_valid(_spawner):
		return
	_alive.assign(_alive.filter(func(node: Variant) -> bool: return is_instance_valid(node)))
	if _alive.is_empty():
		_spawner.all_dead.emit()
