extends "lockable.gd"
## What sliding and swinging doors share.

## It is fully open.
signal opened
## It is fully closed.
signal closed
## It began to open.
signal started_opening
## It began to close.
signal started_closing

const TDM_NAMES: Array[String] = ["team"]
const TDM_MAIN_OUTPUT: String = "started_opening"
const TDM_SPATIAL_REACH: Array[String] = ["touch_reach"]

## Seconds until it closes again. Negative: it stays open.
@export var wait: float = -1.0
## Starts open.
@export var start_open: bool = false
## Swaps its ends: it is open where it is drawn.
@export var reversed: bool = false
## A body within this many units triggers it and holds it open. 0: none does.
@export var touch_range: float = 0.0
## Instead of `touch_range`, that distance along each axis.
@export var touch_reach: Vector3 = Vector3.ZERO
## What it does when blocked. With auto it goes back if it closes by itself, and else waits.
@export_enum("auto", "go_back", "wait") var when_blocked: String = "auto"
## Whether `trigger` also closes it.
@export var trigger_toggles: bool = false
## Doors of one team open and close together.
@export var team: String = ""

var _team_group: StringName


func _ready() -> void:
	super()
	if start_open or reversed:
		_start_at(float(start_open))
	if touch_reach:
		var turned: Vector3 = (Bodies.turn(self) * touch_reach).abs()
		_sense(turned, turned, true)
	elif touch_range > 0.0:
		var reach: Vector3 = Vector3(touch_range, minf(touch_range, 8.0), touch_range)
		_sense(reach, reach, true)
	if team:
		var map: Node = TdmIo.map_of(self)
		_team_group = "_tdm_team_%d_%s" % [map.get_instance_id() if map else 0, team]
		add_to_group(_team_group)


## Opens it, unless it is locked.
func open(activator: Node = null) -> void:
	if _is_unlocked():
		for door: Node in _members():
			door._head_for(1.0, activator)


## Closes it.
func close() -> void:
	for door: Node in _members():
		door._head_for(0.0, null)


## Opens or closes it.
func toggle(activator: Node = null) -> void:
	if _goal == 1.0:
		close()
	else:
		open(activator)


## Opens it, or with `trigger_toggles` toggles it.
func trigger(activator: Node = null) -> void:
	if trigger_toggles:
		toggle(activator)
	else:
		open(activator)


func _members() -> Array[Node]:
	if _team_group and is_inside_tree():
		return get_tree().get_nodes_in_group(_team_group)
	return [self]


func _operate(activator: Node) -> void:
	toggle(activator)


func _touched(body: Node3D) -> void:
	if _admits(body):
		trigger(body)


## How far it is from where it is drawn, from 0 to 1.
func _displacement(at: float) -> float:
	return 1.0 - at if reversed else at


func _head_for(goal: float, _activator: Node) -> void:
	if goal != _goal:
		_move_to(goal)
		(started_opening if goal == 1.0 else started_closing).emit()
	elif _progress == 1.0 and wait >= 0.0:
		_after(wait, _close_when_clear)


func _give_way() -> void:
	if when_blocked == "go_back" or (when_blocked == "auto" and wait >= 0.0):
		var back: float = 1.0 - _goal
		for door: Node in _members():
			door._head_for(back, null)


func _arrived() -> void:
	if _goal == 1.0 and wait >= 0.0:
		_after(wait, _close_when_clear)
	(opened if _goal == 1.0 else closed).emit()


func _close_when_clear() -> void:
	if _members().any(func(door: Node) -> bool: return door._visitor() != null):
		_after(maxf(wait, 0.1), _close_when_clear)
	else:
		close()
