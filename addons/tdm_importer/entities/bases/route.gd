extends RefCounted
## Takes a node from one path_corner to the next, in straight lines.

signal departed(direction: Vector3)
signal arrived(corner: Node3D)
signal blocked
signal halted
signal finished

const Bodies := preload("bodies.gd")
const Pusher := preload("pusher.gd")
const PathCorner := preload("../path_corner.gd")

## From a corner to where the traveller stops, in its parent's space.
var offset: Vector3 = Vector3.ZERO
var is_active: bool = false
## The corner it is heading for.
var next: Node3D
## The yaw that the traveller takes with its next step, or null.
var heading: Variant = null

var _traveller: Node3D
var _pusher: Pusher
var _first: Node3D
var _motion: Tween


## The traveller has the variables `target`, `speed` and `loop`, and `pusher` moves it.
func _init(traveller: Node3D, pusher: Pusher) -> void:
	_pusher = pusher
	_traveller = traveller


func start() -> void:
	if not is_active:
		head_for(next if is_instance_valid(next) else Bodies.find(_traveller, _traveller.target))


func stop() -> void:
	if _motion:
		_motion.kill()
	if is_active:
		is_active = false
		halted.emit()


func head_for(corner: Node3D) -> void:
	if not corner:
		stop()
		return
	if not is_instance_valid(_first):
		_first = corner
	next = corner
	is_active = true
	var goal: Vector3 = place_at(corner)
	var jumps: bool = corner is PathCorner and corner.teleport
	_motion = Bodies.each_tick(_traveller, _motion, _advance.bind(goal, jumps))
	departed.emit(goal - _traveller.position)


func place_at(corner: Node3D) -> Vector3:
	var parent: Node3D = _traveller.get_parent_node_3d()
	return (parent.to_local(corner.global_position) if parent else corner.global_position) + offset


func _advance(goal: Vector3, jumps: bool) -> void:
	var step: float = _traveller.speed * _traveller.get_physics_process_delta_time()
	var is_there: bool = (
		jumps or step <= 0.0 or _traveller.position.distance_to(goal) <= step * 1.001
	)
	var pose: Transform3D = _traveller.transform
	pose.origin = goal if is_there else pose.origin.move_toward(goal, step)
	if heading != null:
		pose.basis = Basis(Vector3.UP, heading - _traveller.rotation.y) * pose.basis
	if not _pusher.move(pose, jumps):
		blocked.emit()
		return
	heading = null
	if is_there:
		_motion.kill()
		_arrive()


func _arrive() -> void:
	if not is_instance_valid(next):
		stop()
		return
	var corner: Node3D = next
	var stop_here: PathCorner = corner as PathCorner
	var wait: float = stop_here.wait if stop_here else 0.0
	next = Bodies.find(corner, stop_here.target) if stop_here else null
	if stop_here and stop_here.speed > 0.0:
		_traveller.speed = stop_here.speed
	if not next and _traveller.loop and is_instance_valid(_first) and _first != corner:
		next = _first
	var is_last: bool = next == null
	if is_last or wait < 0.0:
		stop()
	elif wait > 0.0:
		_motion = Bodies.restart(_traveller, _motion)
		_motion.tween_callback(_carry_on).set_delay(wait)
		halted.emit()
	else:
		_carry_on()
	if stop_here:
		stop_here.reached.emit(_traveller)
	arrived.emit(corner)
	if is_last:
		finished.emit()


func _carry_on() -> void:
	head_for(next if is_instance_valid(next) else null)
