extends "bases/clocked.gd"
## Fires at a steady or a random interval.

## The wait is over.
signal timer

## The wait, in seconds.
@export var interval: float = 1.0
## The shortest random wait, in seconds.
@export var random_min: float = 0.0
## The longest random wait, in seconds. Waits are random if this exceeds random_min.
@export var random_max: float = 0.0
## Runs from the start of the map.
@export var start_on: bool = true
## Stops after it has fired.
@export var once: bool = false


func _ready() -> void:
	if start_on and _clock == null:
		start()


## Begins a new wait.
func start() -> void:
	_wait(randf_range(random_min, random_max) if random_max > random_min else interval)


## Stops waiting.
func stop() -> void:
	_cancel_wait()


## Starts or stops it.
func toggle() -> void:
	if _is_waiting():
		stop()
	else:
		start()


## Fires now, and leaves the wait as it is.
func fire() -> void:
	timer.emit()


func _on_waited() -> void:
	if not once:
		start()
	timer.emit()
