extends Node3D
## Remembers true or false, and tells when it is tested.

## It was tested while true.
signal on_true
## It was tested while false.
signal on_false

const TDM_MAIN_INPUT: String = "test"

## The value at the start.
@export var start_value: bool = false

@onready var _value: bool = start_value


## Makes it true.
func set_true() -> void:
	_value = true


## Makes it false.
func set_false() -> void:
	_value = false


## Flips it.
func toggle() -> void:
	_value = not _value


## Fires on_true or on_false.
func test() -> void:
	(on_true if _value else on_false).emit()


## Sets it, then tests it.
func set_and_test(value: bool) -> void:
	_value = value
	test()
