extends Node3D
## Combines two switches, a and b.

## The result has become true, or was tested while true.
signal on_true
## The result has become false, or was tested while false.
signal on_false
## The result has flipped.
signal changed(on: bool)

## How a and b are combined. "not" reads only a.
@export_enum("and", "or", "xor", "nand", "nor", "xnor", "not") var gate: String = "and"
## Whether a is on at the start.
@export var start_a: bool = false
## Whether b is on at the start.
@export var start_b: bool = false

@onready var _a: bool = start_a
@onready var _b: bool = start_b


## Sets a.
func set_a(on: bool = true) -> void:
	_switch(on, _b)


## Sets b.
func set_b(on: bool = true) -> void:
	_switch(_a, on)


## Flips a.
func toggle_a() -> void:
	_switch(not _a, _b)


## Flips b.
func toggle_b() -> void:
	_switch(_a, not _b)


## Fires on_true or on_false.
func test() -> void:
	(on_true if _result() else on_false).emit()


func _switch(a: bool, b: bool) -> void:
	var before: bool = _result()
	_a = a
	_b = b
	if _result() != before:
		test()
		changed.emit(_result())


func _result() -> bool:
	var is_inverted: bool = gate in ["nand", "nor", "xnor"]
	match gate:
		"or", "nor":
			return (_a or _b) != is_inverted
		"xor", "xnor":
			return (_a != _b) != is_inverted
		"not":
			return not _a
	return (_a and _b) != is_inverted
