extends "door.gd"
## A door that turns about a hinge.

const TDM_SPATIAL: Array[String] = ["hinge", "axis"]

## From its pivot to its hinge, in map units.
@export var hinge: Vector3 = Vector3.ZERO
## The axis it turns about.
@export_enum("y", "x", "z") var axis: String = "y"
## Swings away from whoever opens it.
@export var open_away: bool = true

var _side: float = 1.0


## Subclasses declare the angle, because their defaults differ.
func _open_angle() -> float:
	return 0.0


func _pose(at: float) -> Transform3D:
	return _turned(axis, hinge, _open_angle() * _side * _displacement(at))


func _head_for(goal: float, activator: Node) -> void:
	if open_away and not reversed and _progress == 0.0:
		_side = 1.0
		if activator is Node3D and activator.is_inside_tree():
			var center: Vector3 = Bodies.bounds(self).get_center()
			var sweep: Vector3 = _axis(axis).cross(center - _along(hinge)) * _open_angle()
			if sweep.dot(to_local(activator.global_position) - center) > 0.0:
				_side = -1.0
	super(goal, activator)
