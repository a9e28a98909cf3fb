extends "bases/cooling_volume.gd"
## Moves a body to another entity, and turns it the way that faces.

## A body was moved.
signal teleported(activator: Node)

const Room := preload("bases/room.gd")
const TDM_TARGETS: Array[String] = ["destination"]

## Where bodies go. One that would be in the floor or a wall there is put beside it.
@export var destination: String = ""
## A body keeps its velocity. If off, it stops.
@export var keep_velocity: bool = false


## Teleports the bodies that are in it.
func trigger(_activator: Node = null) -> void:
	for body: Node3D in _inside.duplicate():
		_set_off(body)


func _act(activator: Node) -> void:
	var goal: Node3D = Bodies.find(self, destination, activator)
	var body: Node3D = activator as Node3D
	if not goal or not body:
		return
	var spot: Variant = goal.global_position
	if body is PhysicsBody3D:
		var turn: Basis = Basis(Vector3.UP, goal.global_rotation.y - body.global_rotation.y)
		spot = Room.near(body, Transform3D(turn * body.global_basis, spot))
	if spot == null:
		TdmIo.complain(self, 'there is no room for a body at "%s"' % destination)
		return
	body.global_position = spot
	body.global_rotation.y = goal.global_rotation.y
	body.force_update_transform()
	body.reset_physics_interpolation()
	if not keep_velocity:
		Bodies.set_velocity(body, Vector3.ZERO)
	if body is CharacterBody3D:
		Bodies.settle(body)
	teleported.emit(body)
