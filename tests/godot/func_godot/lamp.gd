@tool
extends OmniLight3D
## Only its hook knows how it shines, and where.


func _func_godot_apply_properties(keys):
	light_color = keys.tint
	light_energy *= 4
	omni_range = keys.reach
	light_bake_mode = BAKE_STATIC
	light_cull_mask = 5
	global_position.x += keys.shift


func _func_godot_build_complete():
	get_parent().get_child(0).name = "renamed"
