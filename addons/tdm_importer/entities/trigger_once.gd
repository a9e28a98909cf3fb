extends "bases/player_volume.gd"
## Fires for the first body that comes in.

## Disables itself after firing. `enable` arms it again.
@export var once: bool = true


func _is_single_use() -> bool:
	return once
