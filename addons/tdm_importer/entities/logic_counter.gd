extends Node3D
## Counts between two limits.

## The count is different.
signal changed(value: int)
## The count has come down to min.
signal hit_min
## The count has come up to max.
signal hit_max

const TDM_MAIN_OUTPUT: String = "hit_max"

## The lowest count.
@warning_ignore("shadowed_global_identifier") @export var min: int = 0
## The highest count.
@warning_ignore("shadowed_global_identifier") @export var max: int = 3
## The count at the start.
@export var start_value: int = 0

@onready var _count: int = clampi(start_value, min, max)


## Counts up.
func add(amount: int = 1) -> void:
	set_value(_count + amount)


## Counts up by one.
func trigger(_activator: Node = null) -> void:
	add()


## Counts down.
func subtract(amount: int = 1) -> void:
	set_value(_count - amount)


## Sets the count, within the limits.
func set_value(value: int) -> void:
	var count: int = clampi(value, min, max)
	if not _change(count):
		return
	if count == max:
		hit_max.emit()
	elif count == min:
		hit_min.emit()


## Returns to start_value, without firing hit_min or hit_max.
func reset() -> void:
	_change(clampi(start_value, min, max))


func _is_at_max() -> bool:
	return _count == max


func _change(count: int) -> bool:
	if count == _count:
		return false
	_count = count
	changed.emit(count)
	return true
