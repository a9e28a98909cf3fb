@tool
extends AnimatableBody3D
## Fills an export from a key of the same name, adds a child and looks for a sibling.

signal arrived

@export var func_godot_properties: Dictionary[String, Variant] = {}
@export var ends: Array[Vector3] = [Vector3.ZERO, Vector3.ZERO]
@export var partner: Node3D
@export var calls = 0
@export var shapes = 0


func _func_godot_apply_properties(keys: Dictionary[String, Variant]):
	calls += 1
	ends[1] = keys.ends / 32.0
	var label = Label3D.new()
	label.name = "label"
	label.text = "first"
	add_child(label)
	label.owner = get_tree().edited_scene_root
	shapes = find_children("*", "CollisionShape3D").size()


func _func_godot_build_complete():
	partner = get_parent().get_node("entity_lamp")
