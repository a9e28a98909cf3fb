extends CharacterBody3D
## A first-person walker. The node's origin is at its feet.

const WALK_SPEED: float = 4.5
const RUN_SPEED: float = 8.0
const JUMP_SPEED: float = 4.5
const STEP_HEIGHT: float = 0.35
const RADIANS_PER_PIXEL: float = 0.0025
const PITCH_LIMIT: float = 1.5

@onready var _eyes: Camera3D = $Eyes
@onready var _reach: RayCast3D = $Eyes/Reach
@onready var _sight: RayCast3D = $Eyes/Sight


func _ready() -> void:
	floor_snap_length = STEP_HEIGHT
	_reach.add_exception(self)
	_sight.add_exception(self)


func _unhandled_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	var key: InputEventKey = event as InputEventKey
	if motion != null and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_look(motion.screen_relative * RADIANS_PER_PIXEL)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif key != null and key.pressed and not key.echo and key.physical_keycode == KEY_E:
		_use()


func _physics_process(delta: float) -> void:
	var wish: Vector3 = Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S))
	var speed: float = RUN_SPEED if Input.is_physical_key_pressed(KEY_SHIFT) else WALK_SPEED
	var walk: Vector3 = basis * wish.normalized() * speed
	velocity = Vector3(walk.x, velocity.y, walk.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	else:
		_step_up(walk * delta)
	move_and_slide()


func _axis(negative: Key, positive: Key) -> float:
	return (
		float(Input.is_physical_key_pressed(positive))
		- float(Input.is_physical_key_pressed(negative))
	)


func _look(turn: Vector2) -> void:
	rotate_y(-turn.x)
	_eyes.rotation.x = clampf(_eyes.rotation.x - turn.y, -PITCH_LIMIT, PITCH_LIMIT)


func _use() -> void:
	var target: Object = _reach.get_collider()
	if target != null and target.has_method(&"use"):
		target.call(&"use", self)


## Lifts the body to the top of a low ledge that blocks `stride`.
func _step_up(stride: Vector3) -> void:
	var hit: KinematicCollision3D = KinematicCollision3D.new()
	if not test_move(global_transform, stride, hit) or hit.get_angle() <= floor_max_angle:
		return
	var lift: Vector3 = Vector3.UP * STEP_HEIGHT
	var raised: Transform3D = global_transform.translated(lift)
	if test_move(global_transform, lift) or test_move(raised, stride):
		return
	if test_move(raised.translated(stride), -lift, hit) and hit.get_angle() <= floor_max_angle:
		global_position += lift + hit.get_travel()
