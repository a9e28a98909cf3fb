extends "mover.gd"
## A mover that a player operates.

## It was used or touched while locked.
signal locked_use(activator: Node)

## Starts locked.
@export var locked: bool = false
## Whether `use` works.
@export var interact: bool = true


## Keeps it from opening or being pressed.
func lock() -> void:
	locked = true


## Lets it work again.
func unlock() -> void:
	locked = false


## What the game calls when a player operates it.
func use(activator: Node = null) -> void:
	if interact and _admits(activator):
		_operate(activator)


func _operate(_activator: Node) -> void:
	pass


func _admits(activator: Node) -> bool:
	if locked:
		locked_use.emit(activator)
		return false
	return true
