extends Node3D
## Damages and throws the bodies around it, less with distance. Walls do not shield them.

## It went off.
signal exploded

const Bodies := preload("bases/bodies.gd")
const TDM_COLOR: Color = Color(1.0, 0.4, 0.1)

## Map units.
@export var radius: float = 256.0
## The damage at its centre.
@export var damage: float = 50.0
## Metres per second given to a body at its centre.
@export var force: float = 8.0
## The method to call on each body, with the amount and this entity.
@export var damage_method: String = "take_damage"
## A scene to place here each time.
@export var effect_scene: PackedScene

var _is_exploding: bool = false


## Sets it off.
func explode(_activator: Node = null) -> void:
	if _is_exploding:
		return
	_is_exploding = true
	if effect_scene:
		Bodies.place(effect_scene, self, global_position)
	Bodies.blast(self, radius / TdmIo.units_per_meter(self), damage, force, damage_method)
	_is_exploding = false
	exploded.emit()
