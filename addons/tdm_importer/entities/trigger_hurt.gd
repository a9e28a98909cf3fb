extends "bases/field_volume.gd"
## Damages the bodies in it.

## A body took damage.
signal hurt(activator: Node)

## Damage per second.
@export var damage: float = 10.0
## The method to call on each body, with the amount and this entity.
@export var damage_method: String = "take_damage"
## Seconds between hits.
@export var interval: float = 0.5


func _cooldown() -> float:
	return maxf(interval, 0.01)


## Each body has its own clock, so one that steps in and out is hit no more often.
func _cool(id: int) -> void:
	super(id)
	var body: Node3D = instance_from_id(id) as Node3D
	if body and body in _inside:
		_set_off(body)


func _tick_interval() -> float:
	return _cooldown()


func _tick(body: Node3D) -> void:
	_set_off(body)


func _act(activator: Node) -> void:
	if Bodies.damage(self, activator, damage_method, damage * _cooldown()):
		hurt.emit(activator if is_instance_valid(activator) else null)
