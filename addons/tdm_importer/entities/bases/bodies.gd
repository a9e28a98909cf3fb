extends Object
## What several entities do to physics bodies.

const Brake := preload("brake.gd")
const _MOST_HITS: int = 32


## Whether it walks or tumbles, as scenery and movers do not.
static func is_actor(body: Node) -> bool:
	return body is PhysicsBody3D and body is not StaticBody3D


## Whether `solid` is in the way of a body that can be moved.
static func is_pushed_by(body: Node, solid: PhysicsBody3D) -> bool:
	var is_loose: bool = (
		body is CharacterBody3D
		or (body is RigidBody3D and not body.freeze)
		or (body is PhysicalBone3D and body.is_simulating_physics())
	)
	return (
		is_loose
		and body.collision_mask & solid.collision_layer != 0
		and solid not in body.get_collision_exceptions()
		and not solid.is_ancestor_of(body)
	)


## Everything that a query's shape touches. It is added to what the query excludes.
static func overlapping(
	space: PhysicsDirectSpaceState3D, query: PhysicsShapeQueryParameters3D
) -> Dictionary[RID, Object]:
	var found: Dictionary[RID, Object] = {}
	# A query returns a limited number of shapes, and one body may have many.
	var hits: Array[Dictionary] = space.intersect_shape(query, _MOST_HITS)
	while hits:
		for hit: Dictionary in hits:
			if not found.has(hit.rid):
				found[hit.rid] = hit.collider
				query.exclude += [hit.rid] as Array[RID]
		if hits.size() < _MOST_HITS:
			break
		hits = space.intersect_shape(query, _MOST_HITS)
	return found


static func box_query(box: AABB) -> PhysicsShapeQueryParameters3D:
	var query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
	query.shape = _box_shape(box)
	query.transform.origin = box.get_center()
	return query


## Makes a brush entity seen and solid, or neither.
static func set_present(entity: Node3D, is_present: bool) -> void:
	entity.visible = is_present
	for holder: Node in entity.find_children("*", "CollisionShape3D", true, false):
		holder.set_deferred(&"disabled", not is_present)


## Keeps a kinematic body's jump from counting as motion, which would fling riders.
static func settle(body: PhysicsBody3D) -> void:
	body.reset_physics_interpolation()
	body.force_update_transform()
	PhysicsServer3D.body_set_mode(body.get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_set_state(
		body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, body.global_transform
	)
	PhysicsServer3D.body_set_mode(body.get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)


## Whether every logic_counter called `master` is at its maximum.
static func is_released(entity: Node, master: String) -> bool:
	for node: Node in TdmIo.targets(entity, master):
		if node.has_method(&"_is_at_max") and not node._is_at_max():
			return false
	return true


## The box around the shapes of a body or area, in its own space.
static func bounds(body: CollisionObject3D) -> AABB:
	var boxes: Array[AABB] = []
	for child: Node in body.get_children():
		var holder: CollisionShape3D = child as CollisionShape3D
		if holder and holder.shape:
			boxes.append(holder.transform * bounds_of(holder.shape))
	var all: AABB = boxes[0] if boxes else AABB()
	for box: AABB in boxes:
		all = all.merge(box)
	return all


static func add_shape(body: CollisionObject3D, shape: Shape3D, place: Transform3D) -> void:
	var holder: CollisionShape3D = CollisionShape3D.new()
	holder.shape = shape
	holder.transform = place
	body.add_child(holder)


static func add_box(body: CollisionObject3D, box: AABB) -> void:
	add_shape(body, _box_shape(box), Transform3D(Basis.IDENTITY, box.get_center()))


static func _box_shape(box: AABB) -> BoxShape3D:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = box.size.max(Vector3.ONE * 0.01)
	return shape


static func velocity(body: Node) -> Vector3:
	if body is RigidBody3D:
		return (body as RigidBody3D).linear_velocity
	return (body as CharacterBody3D).velocity if body is CharacterBody3D else Vector3.ZERO


static func set_velocity(body: Node, value: Vector3) -> void:
	if body is RigidBody3D:
		(body as RigidBody3D).sleeping = false
		(body as RigidBody3D).linear_velocity = value
		_brake(body)
	elif body is CharacterBody3D:
		(body as CharacterBody3D).velocity = value


static func _brake(body: RigidBody3D) -> void:
	if not body.is_inside_tree():
		return
	var brake: Brake = body.get_node_or_null(^"_td_brake")
	if not brake:
		brake = Brake.new()
		brake.name = &"_td_brake"
		var size: Vector3 = bounds(body).size
		brake.depth = maxf(size[size.min_axis_index()] * 0.3, 0.02)
		body.add_child(brake, false, Node.INTERNAL_MODE_BACK)
	brake.apply()


## Calls the damage method that a map names. False if the body has none that a map may call.
static func damage(source: Node, body: Node, method: String, amount: float) -> bool:
	var is_allowed: bool = TdmIo.has_input(body, method)
	# An engine method goes through too, so that its refusal is logged.
	if is_allowed or body.has_method(method):
		TdmIo.call_input(source, body, method, [amount, source])
	return is_allowed


## Damages and throws the bodies within `radius` metres, less with their distance.
static func blast(source: Node3D, radius: float, harm: float, force: float, method: String) -> void:
	if radius <= 0.0 or not source.is_inside_tree():
		return
	var sphere: SphereShape3D = SphereShape3D.new()
	sphere.radius = radius
	var query: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
	query.shape = sphere
	var center: Vector3 = source.global_position
	query.transform.origin = center
	var space: PhysicsDirectSpaceState3D = source.get_world_3d().direct_space_state
	for body: Variant in overlapping(space, query).values():
		if is_instance_valid(body) and body is Node3D and body != source and body.is_inside_tree():
			var away: Vector3 = body.global_position - center
			var share: float = 1.0 - away.length() / radius
			if share > 0.0:
				var direction: Vector3 = away.normalized() if away else Vector3.UP
				set_velocity(body, velocity(body) + direction * force * share)
				damage(source, body, method, harm * share)


## Instantiates a scene beside `entity`, at a global position.
static func place(scene: PackedScene, entity: Node3D, at: Vector3, group: String = "") -> Node:
	var node: Node = scene.instantiate()
	var spatial: Node3D = node as Node3D
	if spatial:
		var parent: Node3D = entity.get_parent_node_3d()
		spatial.position = parent.to_local(at) if parent else at
		spatial.rotation.y += entity.rotation.y
	if group:
		node.add_to_group(group)
	entity.get_parent().add_child(node, true)
	return node


## The first entity called `pattern` that has a place, or null.
static func find(from: Node, pattern: String, activator: Node = null) -> Node3D:
	if pattern:
		for node: Node in TdmIo.targets(from, pattern, activator):
			if node is Node3D:
				return node
		TdmIo.complain(from, 'the target "%s" matches nothing' % pattern)
	return null


## A tween that keeps step with physics and pauses with `entity`. It replaces `previous`.
static func restart(entity: Node, previous: Tween) -> Tween:
	if previous:
		previous.kill()
	return entity.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)


## The same, which calls `action` once in each physics step until it is killed.
static func each_tick(entity: Node, previous: Tween, action: Callable) -> Tween:
	var tween: Tween = restart(entity, previous)
	tween.tween_method(action.unbind(1), 0.0, 1.0, 1e9)
	return tween


static func bounds_of(shape: Shape3D) -> AABB:
	var points: PackedVector3Array
	if shape is ConvexPolygonShape3D:
		points = (shape as ConvexPolygonShape3D).points
	elif shape is ConcavePolygonShape3D:
		points = (shape as ConcavePolygonShape3D).get_faces()
	else:
		return shape.get_debug_mesh().get_aabb()
	var box: AABB = AABB(points[0], Vector3.ZERO) if points else AABB()
	for point: Vector3 in points:
		box = box.expand(point)
	return box


## How the prefab that holds a brush entity is turned. The entity's own node never is.
static func turn(entity: Node) -> Basis:
	return entity.get_meta(&"_td_basis", Basis.IDENTITY)
