extends "bases/mover.gd"
## A platform that carries bodies between two ends.

## It began to move.
signal started
## It is at the end of its travel.
signal reached_end
## It is back where it is drawn.
signal reached_start

enum Mode { TOGGLE, SHUTTLE, ONE_WAY }

const TDM_MAIN_OUTPUT: String = "reached_end"
const TDM_SPATIAL: Array[String] = ["travel"]

## From where it is drawn to its end, in map units.
@export var travel: Vector3 = Vector3(0, 128, 0)
## Metres per second.
@export var speed: float = 2.0
## Seconds that a shuttle or a lift rests.
@export var wait: float = 1.0
## What `start` does: go to the other end, go to and fro, or go to the end.
@export var mode: Mode = Mode.TOGGLE
## Starts by itself.
@export var start_active: bool = false
## Begins at the end of its travel.
@export var start_at_end: bool = false
## At its end, a body on it sends it to its start. It returns once nobody is on it.
@export var lift: bool = false
## Whether a body sets a lift off. If not, only inputs do.
@export var touch: bool = true
## What it does when blocked. With auto a lift or a shuttle goes back, and any other waits.
@export_enum("auto", "go_back", "wait") var when_blocked: String = "auto"

var _is_active: bool = false
var _shuttles: bool = false


func _ready() -> void:
	super()
	if start_at_end:
		_start_at(1.0)
	if lift:
		var box: Vector3 = Bodies.bounds(self).size * TdmIo.units_per_meter(self)
		var inset: Vector3 = (box / 4.0).minf(16.0)
		_sense(Vector3(-inset.x, 0, -inset.z), Vector3(-inset.x, 8, -inset.z), false)
	if start_active:
		start.call_deferred()


## Sets off as `mode` says, or carries on after `stop`.
func start() -> void:
	if not _is_active:
		_shuttles = mode == Mode.SHUTTLE
		var onward: float = 1.0 - _goal if _progress == _goal else _goal
		_head_for(1.0 if mode == Mode.ONE_WAY else onward)


## Halts where it is.
func stop() -> void:
	_is_active = false
	if _motion:
		_motion.kill()


## Starts or stops.
func toggle() -> void:
	if _is_active:
		stop()
	else:
		start()


## Goes to its end and stays.
func go_to_end() -> void:
	_shuttles = false
	_head_for(1.0)


## Goes to where it is drawn.
func go_to_start() -> void:
	_shuttles = false
	_head_for(0.0)


## The same as `start`.
func trigger(_activator: Node = null) -> void:
	start()


func _head_for(goal: float) -> void:
	if goal == _progress and goal == _goal:
		stop()
	elif goal != _goal or not _is_active:
		_is_active = true
		_move_to(goal)
		started.emit()


func _give_way() -> void:
	if when_blocked == "go_back" or (when_blocked == "auto" and (lift or _shuttles)):
		_head_for(1.0 - _goal)


func _arrived() -> void:
	_is_active = _shuttles
	if _shuttles:
		_after(wait, _head_for.bind(1.0 - _goal))
	elif lift:
		_after(wait, _run_lift)
	(reached_end if _goal == 1.0 else reached_start).emit()


func _run_lift() -> void:
	if _visitor():
		if _goal == 0.0:
			_after(maxf(wait, 0.1), _run_lift)
		elif touch:
			go_to_start()
	elif _goal == 0.0:
		go_to_end()


func _touched(_body: Node3D) -> void:
	if touch and _progress == 1.0:
		go_to_start()


func _pose(at: float) -> Transform3D:
	return _drawn.translated_local(_along(travel) * at)


func _duration() -> float:
	return _seconds(_meters(travel).length(), speed)
