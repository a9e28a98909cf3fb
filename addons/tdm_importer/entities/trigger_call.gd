extends "bases/cooling_volume.gd"
## Calls an input when a body comes in.

## The call was made, with its last result.
signal called(result: Variant)

const TDM_TARGETS: Array[String] = ["call_target"]

## Whom to call.
@export var call_target: String = "!activator"
## The input to call.
@export var method: String = ""
## Its arguments, as a JSON array.
@export var arguments: String = "[]"
## Disables itself after firing.
@export var once: bool = false


func _is_single_use() -> bool:
	return once


func _act(activator: Node) -> void:
	called.emit(TdmIo.call_targets(self, call_target, method, arguments, activator))
