extends RigidBody3D
## A loose object that can be pushed, broken and blown up.

## It took damage, and has this much health left.
signal damaged(hp: float)
## It broke.
signal broken

const Bodies := preload("bases/bodies.gd")
const ModelShapes := preload("bases/model_shapes.gd")
const TDM_MODEL: bool = true
const TDM_KEYS: Dictionary = {"mass": 5.0}
const TDM_MAIN_OUTPUT: String = "broken"
const TDM_SPATIAL: Array[String] = ["size"]
## Metres per second that its blast gives a body at its centre.
const _BLAST_FORCE: float = 8.0

## Half the size of its collision box, in map units.
@export var size: Vector3 = Vector3(16, 16, 16)
## The damage that breaks it. 0: damage does not.
@export var health: float = 30.0
## Explodes when it breaks.
@export var explosive: bool = false
## Map units.
@export var explosion_radius: float = 192.0
## The damage at the centre of the explosion.
@export var explosion_damage: float = 40.0
## Seconds from `ignite` until it breaks.
@export var fuse: float = 0.6
## It breaks on hitting something at this many metres per second. 0: never.
@export var impact_speed: float = 0.0
## What it leaves behind.
@export var debris_scene: PackedScene

var _is_broken: bool = false
var _burning: Tween
var _last_velocity: Vector3 = Vector3.ZERO


func _ready() -> void:
	var half: Vector3 = size.abs() / TdmIo.units_per_meter(self)
	ModelShapes.add(self, "box", AABB(-half, half * 2.0))
	if impact_speed > 0.0:
		max_contacts_reported = maxi(max_contacts_reported, 1)


func _integrate_forces(state: PhysicsDirectBodyState3D) -> void:
	if impact_speed > 0.0:
		var change: float = state.linear_velocity.distance_to(_last_velocity)
		if state.get_contact_count() > 0 and minf(change, _last_velocity.length()) >= impact_speed:
			smash.call_deferred()
		_last_velocity = state.linear_velocity


## Breaks it now.
func smash() -> void:
	if _is_broken:
		return
	_is_broken = true
	if debris_scene:
		Bodies.place(debris_scene, self, global_position)
	if explosive:
		var radius: float = explosion_radius / TdmIo.units_per_meter(self)
		Bodies.blast(self, radius, explosion_damage, _BLAST_FORCE, "take_damage")
	broken.emit()
	_vanish()


## Breaks it after `fuse`.
func ignite(_activator: Node = null) -> void:
	if not _burning:
		_burning = Bodies.restart(self, null)
		_burning.tween_callback(smash).set_delay(maxf(fuse, 0.0))


## Adds a velocity, in map units per second along the map's axes.
func push(velocity: Vector3) -> void:
	var parent: Node3D = get_parent_node_3d()
	var turned: Vector3 = parent.global_basis * velocity if parent else velocity
	Bodies.set_velocity(self, linear_velocity + turned / TdmIo.units_per_meter(self))


## Takes health. With none left it breaks, or if explosive ignites.
func take_damage(amount: float, source: Node = null) -> void:
	if _is_broken or health <= 0.0:
		return
	health = maxf(health - amount, 0.0)
	damaged.emit(health)
	if health == 0.0 and explosive:
		ignite(source)
	elif health == 0.0:
		smash()


## A delayed output is dropped once its source is gone, so the node outlasts the longest.
func _vanish() -> void:
	var longest: float = 0.0
	for connection: Dictionary in get_meta(&"_td_outputs", []):
		longest = maxf(longest, connection.delay)
	if longest == 0.0:
		queue_free()
		return
	hide()
	set_deferred(&"process_mode", PROCESS_MODE_DISABLED)
	get_tree().create_timer(longest, false).timeout.connect(queue_free)
