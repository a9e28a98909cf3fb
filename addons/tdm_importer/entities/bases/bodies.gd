extends Object
## What several entities do to physics bodies.


## Whether it walks or tumbles, as scenery and movers do not.
static func is_actor(body: Node) -> bool:
	return body is PhysicsBody3D and body is not StaticBody3D


## The box around the shapes of a body or area, in its own space.
static func bounds(body: CollisionObject3D) -> AABB:
	var boxes: Array[AABB] = []
	for child: Node in body.get_children():
		var holder: CollisionShape3D = child as CollisionShape3D
		if holder and holder.shape:
			boxes.append(holder.transform * _shape_bounds(holder.shape))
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
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = box.size.max(Vector3.ONE * 0.01)
	add_shape(body, shape, Transform3D(Basis.IDENTITY, box.get_center()))


static func velocity(body: Node) -> Vector3:
	if body is RigidBody3D:
		return (body as RigidBody3D).linear_velocity
	return (body as CharacterBody3D).velocity if body is CharacterBody3D else Vector3.ZERO


static func set_velocity(body: Node, value: Vector3) -> void:
	if body is RigidBody3D:
		(body as RigidBody3D).sleeping = false
		(body as RigidBody3D).linear_velocity = value
	elif body is CharacterBody3D:
		(body as CharacterBody3D).velocity = value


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
	var reached: Array[Node3D] = []
	var seen: Dictionary[RID, bool] = {}
	# A query returns a limited number of shapes, and one body may have many.
	var hits: Array[Dictionary] = space.intersect_shape(query)
	while hits:
		for hit: Dictionary in hits:
			if not seen.has(hit.rid) and hit.collider is Node3D and hit.collider != source:
				reached.append(hit.collider)
			seen[hit.rid] = true
		query.exclude = seen.keys()
		hits = space.intersect_shape(query)
	for body: Variant in reached:
		if is_instance_valid(body) and body.is_inside_tree():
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


static func _shape_bounds(shape: Shape3D) -> AABB:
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
