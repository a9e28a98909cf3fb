extends StaticBody3D
## Scenery that damage or a trigger removes.

## It broke.
signal broken(activator: Node)

const Bodies := preload("bases/bodies.gd")
const TDM_BRUSH: bool = true

## The damage that breaks it.
@export var health: float = 1.0
## Damage does not break it.
@export var only_trigger: bool = false

var _is_broken: bool = false


## Breaks it now.
func trigger(activator: Node = null) -> void:
	if not _is_broken:
		_is_broken = true
		# It stays in the tree, so that its delayed outputs still fire.
		Bodies.set_present(self, false)
		broken.emit(activator)


## Takes health. With none left it breaks.
func take_damage(amount: float, source: Node = null) -> void:
	if not only_trigger:
		health -= amount
		if health <= 0.0:
			trigger(source)
