extends Node3D
## Starts the walk through the node called Map,
## or with `-- --screenshot=<path>` saves a picture and quits.

const SCREENSHOT_ARGUMENT: String = "--screenshot="
## The sky's light and the shadows are there by the second frame.
const SETTLING_FRAMES: int = 2
## Whoever walks off the edge of the terrain starts again from this depth.
const LOWEST_HEIGHT: float = -60.0

@onready var _map: TdmMap = $Map
@onready var _player: CharacterBody3D = $Player
@onready var _hud: CanvasLayer = $Hud
@onready var _read_out: Label = $Hud/ReadOut
@onready var _viewpoint: Camera3D = $Viewpoint


func _ready() -> void:
	# Only the scenes that inherit this one have a map, so no stored path can lead to it.
	_read_out.set(&"map", _map)
	_move_player_to_start()
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(SCREENSHOT_ARGUMENT):
			_save_screenshot(argument.trim_prefix(SCREENSHOT_ARGUMENT))
			return
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _physics_process(_delta: float) -> void:
	if _player.global_position.y < LOWEST_HEIGHT:
		_move_player_to_start()


func _move_player_to_start() -> void:
	for marker: Marker3D in _map.find_children("*", "Marker3D"):
		if marker.get_meta(&"_td_classname", "") == "info_player_start":
			_player.global_transform = marker.global_transform
			_player.velocity = Vector3.ZERO


func _save_screenshot(path: String) -> void:
	if DisplayServer.get_name() == "headless":
		push_error("Cannot save %s: nothing is drawn with --headless." % path)
		get_tree().quit(1)
		return
	# Filtering the sky at full size takes a software renderer longer than the picture does.
	get_world_3d().environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	_hud.hide()
	_viewpoint.make_current()
	for _frame: int in SETTLING_FRAMES:
		await RenderingServer.frame_post_draw
	var error: Error = get_viewport().get_texture().get_image().save_png(path)
	if error != OK:
		push_error("Cannot save %s: %s." % [path, error_string(error)])
	get_tree().quit(0 if error == OK else 1)
