extends StaticBody3D
## A model that stands still. Unless it brings its own collision, each mesh gets a hull.

const ModelShapes := preload("bases/model_shapes.gd")
const TDM_MODEL: bool = true

## The one node of the model to show, at this entity's place. Empty: all of it.
@export var model_node: String = ""
## Starts unseen and passable, until the input `show`.
@export var start_hidden: bool = false


func _ready() -> void:
	var model: Node = get_node_or_null(^"model")
	if model and model_node:
		_keep_only(model, model.find_child(model_node, true, false) as Node3D)
	ModelShapes.add(self, "convex")
	if start_hidden:
		hide()
		set_deferred(&"process_mode", PROCESS_MODE_DISABLED)


func _keep_only(model: Node, part: Node3D) -> void:
	if not part:
		TdmIo.complain(self, 'its model has no node "%s"' % model_node)
		return
	var kept: Node3D = part.duplicate()
	kept.transform = Transform3D(global_basis.inverse() * part.global_basis, Vector3.ZERO)
	remove_child(model)
	model.queue_free()
	kept.name = "model"
	add_child(kept)
