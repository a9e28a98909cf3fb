extends Node3D
## An entity that was written for func_godot.

@export var func_godot_properties: Dictionary = {}
@export var power: int = 0

var calls = []


func _func_godot_apply_properties(properties: Dictionary):
	power = int(properties.power)
	calls.append(["apply", is_inside_tree()])


func _func_godot_build_complete():
	calls.append(["complete", is_inside_tree()])
