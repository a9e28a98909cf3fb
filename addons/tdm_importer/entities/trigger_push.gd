extends "bases/field_volume.gd"
## Throws or blows the bodies in it.

## A body was pushed on coming in.
signal pushed(activator: Node)

const TDM_TARGETS: Array[String] = ["apex"]
const TDM_SPATIAL: Array[String] = ["push"]

## Map units per second.
@export var push: Vector3 = Vector3(0, 384, 0)
## Adds `push` once for each entry. If off, keeps bodies at least that fast.
@export var once: bool = true
## Instead of `push`, throws a body so that its arc peaks at this entity.
@export var apex: String = ""


func _act(activator: Node) -> void:
	var peak: Node3D = Bodies.find(self, apex)
	if peak and activator is PhysicsBody3D:
		_throw(activator, peak.global_position)
	elif once:
		Bodies.set_velocity(activator, Bodies.velocity(activator) + _velocity())
	else:
		_tick(activator)
	pushed.emit(activator)


func _tick_interval() -> float:
	return -1.0 if once or apex else 1.0 / Engine.physics_ticks_per_second


func _tick(body: Node3D) -> void:
	var wanted: Vector3 = _velocity()
	var current: Vector3 = Bodies.velocity(body)
	var lack: float = maxf(wanted.length() - current.dot(wanted.normalized()), 0.0)
	Bodies.set_velocity(body, current + wanted.normalized() * lack)


func _velocity() -> Vector3:
	return global_basis * Bodies.turn(self) * push / TdmIo.units_per_meter(self)


func _throw(body: PhysicsBody3D, peak: Vector3) -> void:
	var way: Vector3 = peak - body.global_position
	var pull: float = maxf(body.get_gravity().length(), 0.1)
	var seconds: float = sqrt(2.0 * maxf(way.y, 0.1) / pull)
	Bodies.set_velocity(body, Vector3(way.x / seconds, pull * seconds, way.z / seconds))
