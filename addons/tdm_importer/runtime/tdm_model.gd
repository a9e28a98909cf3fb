@tool
class_name TdmModel
extends MeshInstance3D
## The root of an imported MD2, MD3 or MDL file that has several skins or frames.

## The skin to show, counted from 0. One that the model lacks gives the first.
@export var skin_number: int = 0:
	set(number):
		skin_number = number
		var is_first: bool = number <= 0 or number >= skins.size()
		for surface: int in get_surface_override_material_count():
			set_surface_override_material(surface, null if is_first else skins[number][surface])
## The frame to show while no animation plays, counted from 0.
@export var frame: int = 0:
	set(number):
		frame = number
		var shown: int = shapes[number] if number >= 0 and number < shapes.size() else -1
		for shape: int in get_blend_shape_count():
			set_blend_shape_value(shape, float(shape == shown))
## The animation of the child [AnimationPlayer] that starts with the game. Empty: none.
@export var animation: String = ""

## For each skin, the material of each surface.
@export_storage var skins: Array = []
## For each frame, the index of its blend shape, or -1 if it looks like the first.
@export_storage var shapes: PackedInt32Array = []


func _ready() -> void:
	var player: AnimationPlayer = get_node_or_null(^"AnimationPlayer")
	if animation and player and not Engine.is_editor_hint():
		player.play(animation)
