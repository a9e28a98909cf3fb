extends Node3D
## Passes a trigger on while it is enabled.

## It was triggered while enabled.
signal triggered(activator: Node)

## Ignores triggers until it is enabled.
@export var start_disabled: bool = false

## Whether it is in the other state than the one it started in.
var _is_switched: bool = false


## Fires triggered, if enabled.
func trigger(activator: Node = null) -> void:
	if start_disabled == _is_switched:
		triggered.emit(activator)


## Lets triggers through.
func enable() -> void:
	_is_switched = start_disabled


## Ignores triggers.
func disable() -> void:
	_is_switched = not start_disabled


## Enables or disables it.
func toggle() -> void:
	_is_switched = not _is_switched
