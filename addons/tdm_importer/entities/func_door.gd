extends "bases/door.gd"
## A sliding door.

const TDM_SPATIAL: Array[String] = ["travel", "first_travel"]

## How far it slides, in map units.
@export var travel: Vector3 = Vector3(0, 64, 0)
## A slide that comes before `travel`, as a secret door's does, in map units.
@export var first_travel: Vector3 = Vector3.ZERO
## Metres per second.
@export var speed: float = 2.0


func _pose(at: float) -> Transform3D:
	var gone: float = _displacement(at) * (first_travel.length() + travel.length())
	var second: float = maxf(gone - first_travel.length(), 0.0)
	var offset: Vector3 = first_travel.limit_length(gone) + travel.limit_length(second)
	return _drawn.translated_local(_along(offset))


func _duration() -> float:
	return _seconds(_meters(first_travel).length() + _meters(travel).length(), speed)
