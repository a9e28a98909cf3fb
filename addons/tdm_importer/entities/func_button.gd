extends "bases/lockable.gd"
## A button that moves in when pressed.

## It was pressed.
signal pressed(activator: Node)
## It was released.
signal released
## A button that `toggles` has gone in.
signal latched(activator: Node)

const TDM_SPATIAL: Array[String] = ["travel"]

## How far it moves in, in map units.
@export var travel: Vector3 = Vector3(0, -2, 0)
## Metres per second.
@export var speed: float = 1.0
## Seconds until it is released, at least 0.1. Negative: it stays in.
@export var wait: float = 1.0
## A body within this many units presses it. 0: none does.
@export var touch_range: float = 0.0
## It stays in until it is pressed again, whatever `wait` says. Both presses fire `pressed`.
@export var toggles: bool = false

var _release: Tween
## Its own copies of the materials that have a `+a` sequence, once it has been in.
var _alternating: Array[ShaderMaterial] = []


func _ready() -> void:
	super()
	if touch_range > 0.0:
		_sense(Vector3.ONE * touch_range, Vector3.ONE * touch_range, true)


## Presses it, unless it is locked or already in. One that `toggles` comes out if it is in.
func press(activator: Node = null) -> void:
	if not toggles or _goal != 1.0:
		press_in(activator)
	elif _admits(activator):
		release()
		pressed.emit(activator)


## The same as `press`, but it never brings the button out.
func press_in(activator: Node = null) -> void:
	if _goal == 1.0 or not _admits(activator):
		return
	_move_to(1.0)
	if toggles:
		latched.emit(activator)
	elif wait >= 0.0:
		_release = Bodies.restart(self, _release)
		_release.tween_callback(release).set_delay(maxf(wait, 0.1))
	pressed.emit(activator)


## Lets it out again.
func release() -> void:
	if _release:
		_release.kill()
	if _goal == 1.0:
		_move_to(0.0)
		_show_alternate(false)
		released.emit()


## The same as `press`.
func trigger(activator: Node = null) -> void:
	press(activator)


func _operate(activator: Node) -> void:
	press(activator)


func _touched(body: Node3D) -> void:
	press(body)


func _arrived() -> void:
	_show_alternate(_goal == 1.0)


func _show_alternate(shown: bool) -> void:
	if shown and _alternating.is_empty():
		for node: MeshInstance3D in find_children("mesh_*", "MeshInstance3D", false, false):
			for surface: int in node.get_surface_override_material_count():
				var material: Material = node.get_active_material(surface)
				if material and material.has_meta(&"_td_alternates"):
					_alternating.append(material.duplicate())
					node.set_surface_override_material(surface, _alternating.back())
	for material: ShaderMaterial in _alternating:
		material.set_shader_parameter(&"alternate", shown)


func _pose(at: float) -> Transform3D:
	return _drawn.translated_local(_along(travel) * at)


func _duration() -> float:
	return _seconds(_meters(travel).length(), speed)
