@tool
extends "../prop_model.gd"
## Stands in for a prop in a navigation bake, which needs its shapes in the editor too.


# The editor would save what is kept on a mesh into the model's own scene.
func _exit_tree() -> void:
	ModelShapes.forget(self)
