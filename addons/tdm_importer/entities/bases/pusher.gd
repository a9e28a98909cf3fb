extends RefCounted
## Moves a solid entity only as far as the bodies in its way can give way.
##
## Neither physics engine stops a kinematic body: each squeezes what it meets through the level.

const Bodies := preload("bodies.gd")
const Room := preload("room.gd")

## Metres that the entity may reach into a body that cannot give way.
const _TOLERANCE: float = 0.01
## Metres. A longer move is tried in parts, so that it cannot pass over a body.
const _STRIDE: float = 0.125
const _MOST_STRIDES: int = 32
## How many surfaces a body slides along, and how many times it is pushed, in one stride.
const _TRIES: int = 4
## The most bodies that are pushed one by another.
const _LONGEST_CHAIN: int = 16

## The bodies that stopped the last move.
var blockers: Array[PhysicsBody3D] = []

var _entity: PhysicsBody3D
var _box: AABB
## What never gives way, and so is left out of later searches.
var _scenery: Array[RID] = []
## Where the move that is being tried puts each body.
var _places: Dictionary[PhysicsBody3D, Transform3D] = {}
## The physics frame before which a blockage is not reported again.
var _quiet_until: int = 0


## The entity has the signal `blocked`.
func _init(entity: PhysicsBody3D) -> void:
	_entity = entity


## Gives the entity a new transform, unless a body would be crushed. A jump passes nothing between.
func move(to: Transform3D, jumps: bool = false) -> bool:
	var parent: Node3D = _entity.get_parent_node_3d()
	var goal: Transform3D = parent.global_transform * to if parent else to
	var start: Transform3D = goal if jumps else _entity.global_transform
	blockers.clear()
	_places.clear()
	var bodies: Array[PhysicsBody3D] = _bodies_near(start, goal)
	if bodies:
		var strides: int = clampi(ceili(_sweep(start, goal) / _STRIDE), 1, _MOST_STRIDES)
		for stride: int in strides:
			var pose: Transform3D = start.interpolate_with(goal, (stride + 1.0) / strides)
			for body: PhysicsBody3D in bodies:
				if not _gives_way(body, pose):
					blockers.append(body)
			if blockers:
				return false
		for body: PhysicsBody3D in _places:
			_displace(body, goal * start.affine_inverse())
	_entity.transform = to
	if jumps:
		Bodies.settle(_entity)
	return true


## Fires `blocked` for the `blockers` and hurts them, at most once in `interval` seconds.
func report(damage: float, interval: float) -> void:
	if Engine.get_physics_frames() < _quiet_until:
		return
	_quiet_until = Engine.get_physics_frames() + roundi(interval * Engine.physics_ticks_per_second)
	for body: Variant in blockers.duplicate():
		if is_instance_valid(body) and is_instance_valid(_entity):
			_entity.emit_signal(&"blocked", body)
		if damage != 0.0 and is_instance_valid(body) and is_instance_valid(_entity):
			Bodies.damage(_entity, body, "take_damage", damage)


func _space() -> PhysicsDirectSpaceState3D:
	return _entity.get_world_3d().direct_space_state


func _bodies_near(start: Transform3D, goal: Transform3D) -> Array[PhysicsBody3D]:
	if not _box.has_surface():
		_box = Bodies.bounds(_entity)
	# The engine knows a character only where it was a frame ago.
	var swept: AABB = (start * _box).merge(goal * _box).grow(0.5)
	var query: PhysicsShapeQueryParameters3D = Bodies.box_query(swept)
	query.exclude = _scenery
	var bodies: Array[PhysicsBody3D] = []
	var found: Dictionary[RID, Object] = Bodies.overlapping(_space(), query)
	for rid: RID in found:
		if found[rid] == _entity or not Bodies.is_actor(found[rid] as Node):
			_scenery.append(rid)
		elif Bodies.is_pushed_by(found[rid] as Node, _entity):
			bodies.append(found[rid])
	return bodies


## How far the fastest corner goes.
func _sweep(start: Transform3D, goal: Transform3D) -> float:
	var longest: float = 0.0
	for index: int in 8:
		var corner: Vector3 = _box.get_endpoint(index)
		longest = maxf(longest, (start * corner).distance_to(goal * corner))
	return longest


func _place_of(body: PhysicsBody3D) -> Transform3D:
	return _places.get(body, body.global_transform)


func _gives_way(body: PhysicsBody3D, pose: Transform3D) -> bool:
	var way: Vector3 = _way_out(body, _place_of(body), pose)
	for _try: int in _TRIES:
		if way.length() < 0.001:
			return true
		_shove(body, way, [_entity.get_rid()])
		way = _way_out(body, _place_of(body), pose)
	if way.length() <= _TOLERANCE:
		return true
	# A body that is already caught must not keep the entity from leaving it.
	return way.length() < _way_out(body, body.global_transform, _entity.global_transform).length()


## The move that takes a body at `place` out of the entity at `pose`.
func _way_out(body: PhysicsBody3D, place: Transform3D, pose: Transform3D) -> Vector3:
	# The engine moves the entity only in its next step, so the body is moved the other way instead.
	var known: Transform3D = PhysicsServer3D.body_get_state(
		_entity.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM
	)
	var back: Transform3D = known.orthonormalized() * pose.orthonormalized().inverse()
	var is_entity: Callable = func(other: Object) -> bool: return other == _entity
	var longest: Vector3 = Vector3.ZERO
	for query: PhysicsShapeQueryParameters3D in Room.queries(body, back * place):
		query.exclude = _scenery.filter(func(rid: RID) -> bool: return rid != _entity.get_rid())
		var way: Vector3 = Room.way_out(_space(), query, is_entity)
		if way.length() > longest.length():
			longest = way
	return longest * back.basis


## Slides a body along the level, and pushes on the bodies that it meets. `behind` are pushing it.
func _shove(body: PhysicsBody3D, motion: Vector3, behind: Array[RID]) -> void:
	var test: PhysicsTestMotionParameters3D = PhysicsTestMotionParameters3D.new()
	var result: PhysicsTestMotionResult3D = PhysicsTestMotionResult3D.new()
	var passed: Array[RID] = behind.duplicate()
	for _try: int in _TRIES:
		test.from = _place_of(body)
		test.motion = motion
		test.exclude_bodies = passed
		var has_hit: bool = PhysicsServer3D.body_test_motion(body.get_rid(), test, result)
		var other: Node = result.get_collider() as Node if has_hit else null
		if other and Bodies.is_pushed_by(other, body) and passed.size() < _LONGEST_CHAIN:
			var normal: Vector3 = result.get_collision_normal()
			var reach: Vector3 = test.from.origin + motion - body.global_position
			var needed: float = minf(-result.get_remainder().dot(normal), -reach.dot(normal))
			if _makes_room(other, -normal, needed, passed + ([body.get_rid()] as Array[RID])):
				passed.append(result.get_collider_rid())
				continue
		_places[body] = test.from.translated(result.get_travel())
		if not has_hit:
			return
		motion = result.get_remainder().slide(result.get_collision_normal())


## Whether a body can end up `needed` metres along `way` from where it is.
func _makes_room(body: PhysicsBody3D, way: Vector3, needed: float, behind: Array[RID]) -> bool:
	var gone: float = (_place_of(body).origin - body.global_position).dot(way)
	if gone < needed:
		_shove(body, way * (needed - gone), behind)
	return (_place_of(body).origin - body.global_position).dot(way) >= needed - 0.002


## Moves a body to its new place, less the part that the engine will carry it.
func _displace(body: PhysicsBody3D, change: Transform3D) -> void:
	var shift: Vector3 = _places[body].origin - body.global_position
	var step: Vector3 = change * body.global_position - body.global_position
	var carried: float = maxf(step.dot(shift.normalized()), 0.0)
	var walker: CharacterBody3D = body as CharacterBody3D
	if not walker:
		carried = minf(carried, _STRIDE) + Room.SLOP
	elif not walker.is_on_floor() or shift.angle_to(walker.up_direction) > walker.floor_max_angle:
		carried = 0.0
	if shift.length() > carried:
		body.global_position += shift.limit_length(shift.length() - carried)
		body.force_update_transform()
