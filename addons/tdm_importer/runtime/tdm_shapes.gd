@tool
extends RefCounted
## For bodies that give themselves many shapes, without a node for each.
##
## Such a body says with [code]_td_shape_parts[/code] how many parts of its collision are yet to be
## made, and makes the next with [code]_td_make_shape_part[/code], which returns its shape if that
## is new. A threaded load spreads those calls over frames.


## Makes all the parts that are left.
static func make_rest(body: StaticBody3D) -> void:
	var parts: int = body.call(&"_td_shape_parts")
	if parts == 0:
		return
	# In a space, Jolt would build the whole body anew for every shape.
	var space: RID = PhysicsServer3D.body_get_space(body.get_rid())
	PhysicsServer3D.body_set_space(body.get_rid(), RID())
	for part: int in parts:
		body.call(&"_td_make_shape_part")
	PhysicsServer3D.body_set_space(body.get_rid(), space)
