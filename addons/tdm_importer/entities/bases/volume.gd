extends Area3D
## An invisible brush entity that notices bodies.

## A body came in.
signal entered(activator: Node)
## A body set it off.
signal triggered(activator: Node)
## A body left, even while it is disabled.
signal exited(activator: Node)

const Bodies := preload("bodies.gd")
const TDM_TARGETS_MASTER: Array[String] = ["master"]
const TDM_BRUSH: bool = true
const TDM_COLOR: Color = Color(0.9, 0.6, 0.1)
const TDM_MAIN_OUTPUT: String = "triggered"

## Ignores bodies until it is enabled.
@export var start_disabled: bool = false
## Whether bodies set it off. If not, only inputs do.
@export var touch: bool = true
## A logic_counter that must be at its maximum before this works.
@export var master: String = ""

var _is_enabled: bool = true
## A volume that its own output enables again waits for the next entry.
var _is_firing: bool = false
var _inside: Array[Node3D] = []
## The instance ids of the bodies that cannot set it off again yet.
var _cooling: Dictionary[int, bool] = {}
var _ticking: Tween


func _ready() -> void:
	_is_enabled = not start_disabled
	body_entered.connect(_on_body_entered)
	body_exited.connect(_on_body_exited)


## Lets it work, also on the bodies that are already inside.
func enable() -> void:
	var was_enabled: bool = _is_enabled
	_is_enabled = true
	for body: Variant in _inside.duplicate():
		if touch and not was_enabled and not _is_firing and is_instance_valid(body):
			_touch(body)
	_keep_ticking()


## Makes it ignore bodies.
func disable() -> void:
	_is_enabled = false


## Enables or disables it.
func toggle() -> void:
	if _is_enabled:
		disable()
	else:
		enable()


## Subclasses declare these settings, because their defaults differ.
func _group() -> String:
	return ""


func _cooldown() -> float:
	return 0.0


func _is_single_use() -> bool:
	return false


## Seconds between calls of `_tick` for each body inside. Negative: there are none.
func _tick_interval() -> float:
	return -1.0


func _tick(_body: Node3D) -> void:
	pass


func _touch(body: Node3D) -> void:
	_set_off(body)


func _act(_activator: Node) -> void:
	pass


func _on_body_entered(body: Node3D) -> void:
	var is_wanted: bool = body.is_in_group(_group()) if _group() else Bodies.is_actor(body)
	if not is_wanted:
		return
	_inside.append(body)
	if _is_enabled and touch:
		entered.emit(body)
		_touch(body)
		_keep_ticking()


func _on_body_exited(body: Node3D) -> void:
	if body in _inside:
		_inside.erase(body)
		exited.emit(body)


func _set_off(activator: Node) -> void:
	var id: int = activator.get_instance_id() if activator else 0
	if not _is_enabled or _cooling.has(id) or not Bodies.is_released(self, master):
		return
	if _is_single_use():
		disable()
	elif _cooldown() > 0.0:
		_cooling[id] = true
		Bodies.restart(self, null).tween_callback(_cool.bind(id)).set_delay(_cooldown())
	_is_firing = true
	triggered.emit(activator)
	_act(activator)
	_is_firing = false


func _cool(id: int) -> void:
	_cooling.erase(id)


func _keep_ticking() -> void:
	if not _ticking and _is_enabled and touch and _inside and _tick_interval() >= 0.0:
		_ticking = Bodies.restart(self, null).set_loops()
		_ticking.tween_callback(_tick_all).set_delay(maxf(_tick_interval(), 0.01))


func _tick_all() -> void:
	if not _is_enabled or _inside.is_empty():
		_ticking.kill()
		_ticking = null
		return
	for body: Variant in _inside.duplicate():
		if is_instance_valid(body):
			_tick(body)
