extends Node3D
## Compares a value with another. Values that differ only by rounding are equal.

## The value is the smaller.
signal on_less
## The values are equal.
signal on_equal
## The values differ.
signal on_not_equal
## The value is the greater.
signal on_greater

const TDM_MAIN_OUTPUT: String = "on_equal"

## What the value is compared with.
@export var compare_value: float = 0.0
## The value until an input sets it.
@export var start_value: float = 0.0:
	set(value):
		start_value = value
		_value = value

var _value: float = 0.0


## Sets the value.
func set_value(value: float) -> void:
	_value = value


## Sets what the value is compared with.
func set_compare_value(value: float) -> void:
	compare_value = value


## Fires the outputs that hold.
func compare() -> void:
	if is_equal_approx(_value, compare_value):
		on_equal.emit()
	else:
		(on_less if _value < compare_value else on_greater).emit()
		on_not_equal.emit()


## Sets the value, then compares.
func set_and_compare(value: float) -> void:
	_value = value
	compare()
