extends "player_volume.gd"
## A volume that rests between uses.

## Seconds before the same body can set it off again.
@export var cooldown: float = 0.5


func _cooldown() -> float:
	return cooldown
