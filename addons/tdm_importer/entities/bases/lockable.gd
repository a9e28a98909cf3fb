extends "mover.gd"
## A mover that a player operates.

## It was used or touched while locked.
signal locked_use(activator: Node)

const TDM_TARGETS_MASTER: Array[String] = ["master"]

## Starts locked.
@export var locked: bool = false
## Whether `use` works.
@export var interact: bool = true
## A logic_counter that must be at its maximum before this works.
@export var master: String = ""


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


func _is_unlocked() -> bool:
	return not locked and Bodies.is_released(self, master)


func _admits(activator: Node) -> bool:
	if not _is_unlocked():
		locked_use.emit(activator)
		return false
	return true
