extends "bases/door.gd"
## A swinging door.

## From its pivot to its hinge, in map units.
@export var hinge: Vector3 = Vector3.ZERO
## The axis it turns about.
@export_enum("y", "x", "z") var axis: String = "y"
## Degrees, counter-clockwise.
@export var open_angle: float = 95.0
## Degrees per second.
@export var speed: float = 120.0
## Swings away from whoever opens it.
@export var open_away: bool = true

var _side: float = 1.0


func _axis() -> Vector3:
	return Bodies.turn(self) * {"x": Vector3.RIGHT, "z": Vector3.BACK}.get(axis, Vector3.UP)


func _pose(at: float) -> Transform3D:
	var turn: Basis = Basis(_axis(), deg_to_rad(open_angle) * _side * _displacement(at))
	return _drawn * Transform3D(turn, _along(hinge) - turn * _along(hinge))


func _duration() -> float:
	return _seconds(absf(open_angle), speed)


func _head_for(goal: float, activator: Node) -> void:
	if open_away and not reversed and _progress == 0.0:
		_side = 1.0
		if activator is Node3D and activator.is_inside_tree():
			var center: Vector3 = Bodies.bounds(self).get_center()
			var sweep: Vector3 = _axis().cross(center - _along(hinge)) * open_angle
			if sweep.dot(to_local(activator.global_position) - center) > 0.0:
				_side = -1.0
	super(goal, activator)
