@tool
extends RefCounted
## Gives a body many shapes without a node for each.


## Adds all of [param shapes] at each of [param placements].
static func add(body: StaticBody3D, shapes: Array[Shape3D], placements: Array[Transform3D]) -> void:
	# In a space, Jolt would build the whole body anew for every shape.
	var space: RID = PhysicsServer3D.body_get_space(body.get_rid())
	PhysicsServer3D.body_set_space(body.get_rid(), RID())
	for placement: Transform3D in placements:
		var holder: int = body.create_shape_owner(body)
		body.shape_owner_set_transform(holder, placement)
		for shape: Shape3D in shapes:
			body.shape_owner_add_shape(holder, shape)
	PhysicsServer3D.body_set_space(body.get_rid(), space)
