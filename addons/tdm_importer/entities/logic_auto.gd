extends Node3D
## Fires once when the map starts.

## The map and all of its entities are ready.
signal map_spawn


func _ready() -> void:
	emit_signal.call_deferred(&"map_spawn")
