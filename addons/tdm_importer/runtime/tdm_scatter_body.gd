@tool
extends StaticBody3D
## The collision of many copies of one scattered model.

const Shapes: GDScript = preload("tdm_shapes.gd")

## The shapes of one copy.
@export_storage var shapes: Array[Shape3D] = []
## The three axes and the origin of each copy.
@export_storage var placements: PackedVector3Array = []

var _has_shapes: bool = false


func _enter_tree() -> void:
	if _has_shapes:
		return
	_has_shapes = true
	var copies: Array[Transform3D] = []
	for at: int in range(0, placements.size(), 4):
		var axes: Basis = Basis(placements[at], placements[at + 1], placements[at + 2])
		copies.append(Transform3D(axes, placements[at + 3]))
	Shapes.add(self, shapes, copies)
