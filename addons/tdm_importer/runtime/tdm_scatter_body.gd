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
	Shapes.make_rest(self)


func _td_shape_parts() -> int:
	return 0 if _has_shapes else 1


func _td_make_shape_part() -> void:
	_has_shapes = true
	for at: int in range(0, placements.size(), 4):
		var axes: Basis = Basis(placements[at], placements[at + 1], placements[at + 2])
		var holder: int = create_shape_owner(self)
		shape_owner_set_transform(holder, Transform3D(axes, placements[at + 3]))
		for shape: Shape3D in shapes:
			shape_owner_add_shape(holder, shape)
