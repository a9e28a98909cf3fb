extends Node3D
## Holds a number or a text.

## It was asked for its value.
signal value(held: Variant)
## The value is different.
signal changed(held: Variant)

const Values := preload("../runtime/io/values.gd")

## The value at the start.
@export var start_value: String = "0"

@onready var _held: Variant = _number_or_text(start_value)


## Replaces the value.
func set_value(to: Variant = 0) -> void:
	var next: Variant = _number_or_text(to)
	if typeof(next) != typeof(_held) or next != _held:
		_held = next
		changed.emit(next)


## Adds a number to a number. Anything else is appended as text.
func add(amount: Variant = 1) -> void:
	var other: Variant = _number_or_text(amount)
	var is_text: bool = _held is String or other is String
	set_value(str(_held, other) as Variant if is_text else float(_held) + other)


## Fires value.
func get_value() -> Variant:
	value.emit(_held)
	return _held


## Returns to start_value.
func reset() -> void:
	set_value(start_value)


static func _number_or_text(given: Variant) -> Variant:
	var number: Variant = Values.number(given)
	return str(given) if number == null else Values.whole(number)
