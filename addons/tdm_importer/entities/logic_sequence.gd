extends "bases/clocked.gd"
## Fires numbered steps in order, with a wait before each.

## Step 1 is due.
signal step_1
## Step 2 is due.
signal step_2
## Step 3 is due.
signal step_3
## Step 4 is due.
signal step_4
## Step 5 is due.
signal step_5
## Step 6 is due.
signal step_6
## Step 7 is due.
signal step_7
## Step 8 is due.
signal step_8
## A step is due, counting from 1.
signal step(index: int)
## The last step has fired, and it does not loop.
signal finished

const TDM_MAIN_OUTPUT: String = "finished"

## How many steps there are.
@export_range(1, 8) var steps: int = 3
## The wait before a step, in seconds.
@export var interval: float = 1.0
## The waits before the first steps, in seconds, between spaces or commas. The rest use interval.
@export var times: String = ""
## Runs from the start of the map.
@export var start_active: bool = false
## Goes on with the first step after the last.
@export var loop: bool = false

var _done: int = 0


func _ready() -> void:
	if start_active:
		start()


## Goes on with the next step, unless it is running.
func start() -> void:
	if not _is_waiting():
		var waits: PackedFloat64Array = times.replace(",", " ").split_floats(" ", false)
		_wait(waits[_done] if _done < waits.size() else interval)


## Stops, and keeps its place.
func stop() -> void:
	_cancel_wait()


## Stops, and goes back to before the first step.
func reset() -> void:
	stop()
	_done = 0


func _on_waited() -> void:
	var index: int = _done + 1
	var is_last: bool = index >= clampi(steps, 1, 8)
	_done = 0 if is_last else index
	# The next wait begins first, so that a step's own connections can stop it.
	if loop or not is_last:
		start()
	emit_signal("step_%d" % index)
	step.emit(index)
	if is_last and not loop:
		finished.emit()
