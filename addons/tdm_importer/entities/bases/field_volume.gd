extends "volume.gd"
## A volume that acts on whatever is in it.

## Only bodies in this group count. Empty: all but scenery and movers.
@export var filter_group: String = ""


## The same as `toggle`.
func trigger(_activator: Node = null) -> void:
	toggle()


func _group() -> String:
	return filter_group
