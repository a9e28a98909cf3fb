extends Node3D
## Fires two outputs by turns.

## A trigger has turned it on.
signal on_a
## A trigger has turned it off.
signal on_b
## It has turned on or off.
signal changed(on: bool)

## Whether it is on at the start, so that on_b comes first.
@export var start_on: bool = false

@onready var _is_on: bool = start_on


## Flips it.
func trigger() -> void:
	_is_on = not _is_on
	(on_a if _is_on else on_b).emit()
	changed.emit(_is_on)


## Returns to start_on, without firing on_a or on_b.
func reset() -> void:
	if _is_on != start_on:
		_is_on = start_on
		changed.emit(_is_on)
