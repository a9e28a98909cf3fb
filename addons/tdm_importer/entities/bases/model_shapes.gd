extends Object
## Collision for an entity from the meshes of its `model` child.

const Bodies := preload("bodies.gd")
const KEPT_SHAPES: StringName = &"_tdm_shapes"


## Adds the shapes that the `collision` key asks for, or else those of `usual`.
## A `box` with a size is used for boxes, and where there is no mesh.
static func add(body: PhysicsBody3D, usual: String, box: AABB = AABB()) -> void:
	var keys: Dictionary = body.get_meta(&"_td_properties", {})
	var mode: String = str(keys.get("collision", "")).strip_edges().to_lower()
	if mode not in ["none", "box", "convex", "decomposition", "trimesh"]:
		mode = usual
	if mode == "trimesh" and body is not StaticBody3D:
		mode = "convex"
	var own: Array[Node] = body.find_children("*", "CollisionShape3D", true, false).filter(
		func(holder: Node) -> bool: return holder.get_parent() is PhysicsBody3D
	)
	if body is not StaticBody3D:
		_adopt(body, own)
	if mode == "none" or own:
		return
	var meshes: Array[Node] = _meshes(body)
	if box.has_volume() and (mode == "box" or meshes.is_empty()):
		Bodies.add_box(body, box)
		return
	for node: MeshInstance3D in meshes:
		var place: Transform3D = body.global_transform.affine_inverse() * node.global_transform
		if mode == "box":
			box = box.merge(place * node.get_aabb()) if box.size else place * node.get_aabb()
		else:
			for shape: Shape3D in _shapes(node.mesh, mode):
				Bodies.add_shape(body, shape, place)
	if mode == "box" and meshes:
		Bodies.add_box(body, box)


## Takes the shapes that `add` has kept off the meshes again.
static func forget(body: PhysicsBody3D) -> void:
	for node: MeshInstance3D in _meshes(body):
		node.mesh.remove_meta(KEPT_SHAPES)


static func _meshes(body: PhysicsBody3D) -> Array[Node]:
	return body.find_children("*", "MeshInstance3D", true, false).filter(
		func(node: MeshInstance3D) -> bool: return node.mesh != null
	)


## A moving body would collide with the bodies inside its own model, so it takes their shapes.
static func _adopt(body: PhysicsBody3D, holders: Array[Node]) -> void:
	for holder: CollisionShape3D in holders:
		if holder.get_parent() == body:
			continue
		var shape: Shape3D = holder.shape
		if shape is ConcavePolygonShape3D:
			shape = ConvexPolygonShape3D.new()
			shape.points = holder.shape.get_faces()
		holder.disabled = true
		Bodies.add_shape(
			body, shape, body.global_transform.affine_inverse() * holder.global_transform
		)


## They are kept on the mesh, so that each is worked out once however many props show it.
static func _shapes(mesh: Mesh, mode: String) -> Array:
	var kept: Dictionary = mesh.get_meta(KEPT_SHAPES, {})
	if not kept.has(mode):
		match mode:
			"trimesh":
				kept[mode] = [mesh.create_trimesh_shape()]
			"convex":
				kept[mode] = [mesh.create_convex_shape()]
			_:
				kept[mode] = _decompose(mesh)
		mesh.set_meta(KEPT_SHAPES, kept)
	return kept[mode]


static func _decompose(mesh: Mesh) -> Array:
	var settings: MeshConvexDecompositionSettings = MeshConvexDecompositionSettings.new()
	settings.max_convex_hulls = 16
	settings.max_concavity = 0.01
	var scratch: MeshInstance3D = MeshInstance3D.new()
	scratch.mesh = mesh
	scratch.create_multiple_convex_collisions(settings)
	var shapes: Array = scratch.find_children("*", "CollisionShape3D", true, false).map(
		func(holder: CollisionShape3D) -> Shape3D: return holder.shape
	)
	scratch.free()
	return shapes
