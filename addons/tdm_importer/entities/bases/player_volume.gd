extends "volume.gd"
## A volume that is meant for players.

## Only bodies in this group count. Empty: all but scenery and movers.
@export var filter_group: String = "player"


## Sets it off as a body coming in does.
func trigger(activator: Node = null) -> void:
	_set_off(activator)


func _group() -> String:
	return filter_group
