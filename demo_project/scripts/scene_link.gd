extends Node
## Goes to another scene when M is pressed.

@export_file("*.tscn") var scene: String


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event
	if key.pressed and not key.echo and key.physical_keycode == KEY_M:
		get_tree().change_scene_to_file(scene)
