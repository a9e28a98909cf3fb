extends AnimatableBody3D
## A brush entity that moves between two poses, and can notice bodies near it.

## A body that cannot give way has stopped it.
signal blocked(activator: Node)

const Bodies := preload("bodies.gd")
const Pusher := preload("pusher.gd")
const TDM_BRUSH: bool = true
const TDM_COLOR: Color = Color(0.0, 0.5, 0.8)

## The damage to a body that blocks it, through the body's `take_damage`.
@export var dmg: float = 0.0
## The least number of seconds between two such hits, and between two `blocked` outputs.
@export var dmg_interval: float = 0.5
## Starts unseen, passable and still, until the input `show`.
@export var start_hidden: bool = false

## Where the map drew it, in its parent's space.
var _drawn: Transform3D
## From 0 at the first pose to 1 at the second.
var _progress: float = 0.0
var _goal: float = 0.0
var _motion: Tween
var _pusher: Pusher = Pusher.new(self)
var _sensor: Area3D
var _sensor_stays: bool = false


func _init() -> void:
	# A synchronised body would stay behind when its map is moved.
	sync_to_physics = false


func _ready() -> void:
	_drawn = transform
	if start_hidden:
		hide()
		set_deferred(&"process_mode", PROCESS_MODE_DISABLED)


func _pose(_at: float) -> Transform3D:
	return _drawn


## Seconds from one pose to the other.
func _duration() -> float:
	return 0.0


func _arrived() -> void:
	pass


## What it does about a body that cannot give way. Unless it turns back here, it waits.
func _give_way() -> void:
	pass


func _touched(_body: Node3D) -> void:
	pass


func _meters(units: Vector3) -> Vector3:
	return units / TdmIo.units_per_meter(self)


## A direction that the map gives in its own units, in this node's space.
func _along(units: Vector3) -> Vector3:
	return Bodies.turn(self) * _meters(units)


func _axis(axis: String) -> Vector3:
	return Bodies.turn(self) * {"x": Vector3.RIGHT, "z": Vector3.BACK}.get(axis, Vector3.UP)


## The pose that is turned about a hinge, which is given in map units.
func _turned(axis: String, hinge: Vector3, degrees: float) -> Transform3D:
	var turn: Basis = Basis(_axis(axis), deg_to_rad(degrees))
	return _drawn * Transform3D(turn, _along(hinge) - turn * _along(hinge))


## Its parent has taken it along.
func _rest_at(place: Transform3D) -> void:
	_drawn = place


func _start_at(at: float) -> void:
	_goal = at
	transform = _pose(at)
	_set_progress(at)
	Bodies.settle(self)


func _set_progress(at: float) -> void:
	_progress = at
	if _sensor_stays:
		_sensor.transform = transform.affine_inverse() * _drawn


func _move_to(goal: float) -> void:
	_goal = goal
	_motion = Bodies.each_tick(self, _motion, _advance)


func _advance() -> void:
	var step: float = get_physics_process_delta_time() / _duration() if _duration() > 0.0 else 1.0
	var at: float = move_toward(_progress, _goal, step)
	if _try(_goal if is_equal_approx(at, _goal) else at) and _progress == _goal:
		_motion.kill()
		_arrived()


## Takes the pose `at`, unless it is blocked.
func _try(at: float) -> bool:
	if _pusher.move(_pose(at)):
		_set_progress(at)
		return true
	_give_way()
	_pusher.report(dmg, dmg_interval)
	return false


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
