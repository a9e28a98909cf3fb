extends "volume.gd"
## A volume that is meant for players.

const TDM_SPATIAL_FACING: Array[String] = ["facing"]

## Only bodies in this group count. Empty: all but scenery and movers.
@export var filter_group: String = "player"
## Only a body that looks this way, within 90 degrees, sets it off. 0 0 0: any does.
@export var facing: Vector3 = Vector3.ZERO
## The first `trigger` enables it instead of setting it off.
@export var trigger_enables: bool = false

## The bodies inside that have yet to look the right way.
var _averted: Array[Node3D] = []


## Sets it off as a body coming in does.
func trigger(activator: Node = null) -> void:
	if trigger_enables:
		trigger_enables = false
		enable()
	else:
		_set_off(activator)


func _touch(body: Node3D) -> void:
	# Many players turn only their camera.
	var camera: Camera3D = get_viewport().get_camera_3d() if facing else null
	var eyes: Node3D = camera if camera and body.is_ancestor_of(camera) else body
	_averted.erase(body)
	if eyes.global_basis.z.dot(global_basis * Bodies.turn(self) * facing) > 0.0:
		_averted.append(body)
	else:
		_set_off(body)


func _tick_interval() -> float:
	return 0.05 if facing else -1.0


func _tick(body: Node3D) -> void:
	if body in _averted:
		_touch(body)


func _group() -> String:
	return filter_group
