extends "bases/cooling_volume.gd"
## Fires each time a body comes in.

## Fires again after each `cooldown` for a body that stays.
@export var while_inside: bool = false


func _tick_interval() -> float:
	return 0.05 if while_inside else super()


func _tick(body: Node3D) -> void:
	if while_inside:
		_touch(body)
	else:
		super(body)
