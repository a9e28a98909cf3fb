extends AnimatableBody3D
## A brush entity that moves between two poses, and can notice bodies near it.

const Bodies := preload("bodies.gd")
const TDM_BRUSH: bool = true
const TDM_COLOR: Color = Color(0.0, 0.5, 0.8)

## Where the map drew it, in its parent's space.
var _drawn: Transform3D
## From 0 at the first pose to 1 at the second.
var _progress: float = 0.0
var _goal: float = 0.0
var _motion: Tween
var _sensor: Area3D
var _sensor_stays: bool = false


func _init() -> void:
	# A synchronised body would stay behind when its map is moved.
	sync_to_physics = false


func _ready() -> void:
	_drawn = transform


func _pose(_at: float) -> Transform3D:
	return _drawn


## Seconds from one pose to the other.
func _duration() -> float:
	return 0.0


func _arrived() -> void:
	pass


func _touched(_body: Node3D) -> void:
	pass


func _meters(units: Vector3) -> Vector3:
	return units / TdmIo.units_per_meter(self)


## A direction that the map gives in its own units, in this node's space.
func _along(units: Vector3) -> Vector3:
	return Bodies.turn(self) * _meters(units)


func _start_at(at: float) -> void:
	_goal = at
	_set_progress(at)
	reset_physics_interpolation()
	# Entering the space anew keeps the jump from counting as motion, which would fling riders.
	force_update_transform()
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_set_state(
		get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, global_transform
	)
	PhysicsServer3D.body_set_mode(get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)


func _set_progress(at: float) -> void:
	_progress = at
	transform = _pose(at)
	if _sensor_stays:
		_sensor.transform = transform.affine_inverse() * _drawn


func _move_to(goal: float) -> void:
	_goal = goal
	_motion = Bodies.restart(self, _motion)
	_motion.tween_method(_set_progress, _progress, goal, absf(goal - _progress) * _duration())
	_motion.tween_callback(_arrived)


## Calls `action` later, unless it is told to move first.
func _after(seconds: float, action: Callable) -> void:
	_motion = Bodies.restart(self, _motion)
	_motion.tween_callback(action).set_delay(maxf(seconds, 0.01))


func _seconds(distance: float, pace: float) -> float:
	return distance / pace if pace > 0.0 else 0.0


## Watches its own box, grown by map units. If it `stays`, the box does not move with it.
func _sense(below: Vector3, above: Vector3, stays: bool) -> void:
	var box: AABB = Bodies.bounds(self)
	_sensor = Area3D.new()
	_sensor.collision_layer = 0
	_sensor.collision_mask = 0xFFFFFFFF
	_sensor.monitorable = false
	_sensor.input_ray_pickable = false
	_sensor_stays = stays
	if stays:
		_sensor.transform = transform.affine_inverse() * _drawn
	Bodies.add_box(_sensor, AABB(box.position - _meters(below), box.size + _meters(below + above)))
	_sensor.body_entered.connect(_on_sensed)
	add_child(_sensor, false, INTERNAL_MODE_BACK)


func _on_sensed(body: Node3D) -> void:
	if Bodies.is_actor(body):
		_touched(body)


## A body in the watched box, or null.
func _visitor() -> Node3D:
	if _sensor:
		for body: Node3D in _sensor.get_overlapping_bodies():
			if Bodies.is_actor(body):
				return body
	return null
