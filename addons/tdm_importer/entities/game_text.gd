extends Node3D
## Text in the world, on the screen or both.

## It appeared.
signal shown
## It disappeared.
signal hidden

const Bodies := preload("bases/bodies.gd")

## What it says.
@export_multiline var text: String = ""
## Where it appears.
@export_enum("world", "hud", "both") var place: String = "world"
## Is there from the start.
@export var start_visible: bool = false
## Seconds that it stays after `show`. 0: until `hide`.
@export var duration: float = 0.0
## The colour of the letters.
@export var text_color: Color = Color.WHITE
## Metres for each pixel of the letters in the world.
@export var world_size: float = 0.01
## Faces the camera.
@export var billboard: bool = true

var _labels: Array[Node] = []
var _hiding: Tween


func _ready() -> void:
	visible = start_visible
	if place != "hud":
		_add_to_world()
	if place != "world":
		_add_to_screen()
	set_text(text)


## Makes it appear.
@warning_ignore("native_method_override")
func show() -> void:
	_set_shown(true, duration)


## Makes it disappear.
@warning_ignore("native_method_override")
func hide() -> void:
	_set_shown(false, 0.0)


## Changes what it says.
func set_text(value: String) -> void:
	text = value
	for label: Node in _labels:
		label.text = value


## Shows it for some seconds: those given, else `duration`, else 2.
func flash(seconds: float = 0.0) -> void:
	var usual: float = duration if duration > 0.0 else 2.0
	_set_shown(true, seconds if seconds > 0.0 else usual)


func _set_shown(on: bool, seconds: float) -> void:
	if _hiding:
		_hiding.kill()
	if seconds > 0.0:
		_hiding = Bodies.restart(self, null)
		_hiding.tween_callback(_set_shown.bind(false, 0.0)).set_delay(seconds)
	if on != visible:
		visible = on
		(shown if on else hidden).emit()


func _add_to_world() -> void:
	var label: Label3D = Label3D.new()
	label.modulate = text_color
	label.pixel_size = world_size
	label.billboard = (
		BaseMaterial3D.BILLBOARD_ENABLED if billboard else BaseMaterial3D.BILLBOARD_DISABLED
	)
	# A label reads from +Z, and an entity faces -Z.
	label.rotation.y = PI
	_labels.append(label)
	add_child(label)


func _add_to_screen() -> void:
	var label: Label = Label.new()
	label.modulate = text_color
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.anchor_top = 0.7
	label.anchor_right = 1.0
	label.add_theme_font_size_override(&"font_size", 24)
	label.add_theme_constant_override(&"outline_size", 6)
	_labels.append(label)
	var layer: CanvasLayer = CanvasLayer.new()
	layer.visible = is_visible_in_tree()
	visibility_changed.connect(func() -> void: layer.visible = is_visible_in_tree())
	layer.add_child(label)
	add_child(layer)
