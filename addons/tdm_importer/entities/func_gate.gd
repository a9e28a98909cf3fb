extends "bases/swinging_door.gd"
## TrenchDot's older name for a swinging door, which opens wider and more slowly.

## Degrees, counter-clockwise.
@export var open_angle: float = 100.0
## Degrees per second.
@export var speed: float = 90.0


func _open_angle() -> float:
	return open_angle


func _duration() -> float:
	return _seconds(absf(open_angle), speed)
