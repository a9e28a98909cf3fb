extends "bases/swinging_door.gd"
## A swinging door.

## Degrees, counter-clockwise.
@export var open_angle: float = 95.0
## Degrees per second.
@export var speed: float = 120.0


func _open_angle() -> float:
	return open_angle


func _duration() -> float:
	return _seconds(absf(open_angle), speed)
