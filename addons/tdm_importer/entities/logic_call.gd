extends Node3D
## Calls a method that a script of the game declares.

## The call was made. It carries what the last target returned.
signal called(result: Variant)

const TDM_TARGETS: Array[String] = ["call_target"]

## Whose method is called.
@export var call_target: String = "/root/Game"
## The name of the method.
@export var method: String = ""
## The arguments, as a JSON array. Its placeholders mean this entity.
@export var arguments: String = "[]"


## Makes the call.
func trigger(activator: Node = null) -> void:
	call_with(null, activator)


## Makes the call with a value, which replaces "$parameter" or else is the only argument.
func call_with(value: Variant = null, activator: Node = null) -> void:
	called.emit(TdmIo.call_targets(self, call_target, method, arguments, activator, value))
