@abstract
extends Node3D
## An entity that waits. The wait stops with the game's pause, and costs nothing when there is none.

var _clock: Timer


## Calls [method _on_waited] after that long, in place of any earlier wait.
func _wait(seconds: float) -> void:
	if _clock == null:
		_clock = Timer.new()
		_clock.one_shot = true
		_clock.timeout.connect(_on_waited)
		add_child(_clock, false, INTERNAL_MODE_BACK)
	_clock.wait_time = maxf(seconds, 0.001)
	if _clock.is_inside_tree():
		_clock.start()
	else:
		_clock.autostart = true


func _cancel_wait() -> void:
	if _clock:
		_clock.stop()


func _is_waiting() -> bool:
	return _clock != null and not _clock.is_stopped()


@abstract func _on_waited() -> void
