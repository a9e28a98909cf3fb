extends "bases/cooling_volume.gd"
## Fires each time a body comes in.

## Fires again after each `cooldown` for a body that stays.
@export var while_inside: bool = false


func _tick_interval() -> float:
	return 0.05 if while_inside else -1.0


func _tick(body: Node3D) -> void:
	_set_off(body)
