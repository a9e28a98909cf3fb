extends Node3D
## Shows a UFO:AI-style map one view level at a time, with a pawn on each spawn point.

const LEVELS: int = 4
const FIRST_LEVEL: int = 2
## In map units.
const STOREY_HEIGHT: float = 64.0
const TURN_SPEED: float = 1.5

## The pawn for each class of spawn point.
@export var pawn_meshes: Dictionary[String, Mesh] = {}

var _pawns: Array[MeshInstance3D] = []

@onready var _map: TdmMap = $Farmhouse
@onready var _pivot: Node3D = $Pivot
@onready var _buttons: Container = $Hud/Levels


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_place_pawns()
	var group: ButtonGroup = ButtonGroup.new()
	for level: int in range(LEVELS, 0, -1):
		_add_button(level, group)


func _process(delta: float) -> void:
	_pivot.rotate_y(Input.get_axis(&"ui_left", &"ui_right") * TURN_SPEED * delta)


func _place_pawns() -> void:
	for marker: Marker3D in _map.find_children("*", "Marker3D"):
		var mesh: Mesh = pawn_meshes.get(marker.get_meta(&"_td_classname", ""))
		if mesh != null:
			var pawn: MeshInstance3D = MeshInstance3D.new()
			pawn.mesh = mesh
			marker.add_child(pawn)
			_pawns.append(pawn)


func _add_button(level: int, group: ButtonGroup) -> void:
	var key: InputEventKey = InputEventKey.new()
	key.physical_keycode = (KEY_0 + level) as Key
	var button: Button = Button.new()
	button.text = "Level %d" % level
	button.custom_minimum_size = Vector2(120, 48)
	button.focus_mode = Control.FOCUS_NONE
	button.toggle_mode = true
	button.button_group = group
	button.shortcut = Shortcut.new()
	button.shortcut.events = [key]
	button.toggled.connect(_on_level_toggled.bind(level))
	_buttons.add_child(button)
	button.button_pressed = level == FIRST_LEVEL


func _on_level_toggled(is_on: bool, level: int) -> void:
	if not is_on:
		return
	_map.visible_level = level
	# Spawn points have no level flags.
	for pawn: MeshInstance3D in _pawns:
		pawn.visible = pawn.global_position.y * _map.units_per_meter < level * STOREY_HEIGHT
