extends Node3D
## An entity that writes down the inputs it gets.

signal fired
signal touched(activator)
signal measured(activator, amount, on)
# gdlint: ignore=signal-name
signal PascalOutput

@export var amount: float = 0.0
@export var label: String = ""
@export var texture: Texture2D
@export_file var level_path: String = ""
@export_file var level_paths: Array[String] = []

var got = []
var _secret = 0


func ping():
	got.append("ping")


func note(value = "default"):
	got.append(value)


func meet(who: Node, text: String = "none"):
	got.append([who if who else null, text])


func mixed(count: int = 7, who: Node = null, on: bool = true, place: Vector3 = Vector3.ONE):
	got.append([count, who, on, place])


func paint(color: Color, steps: Array[int]):
	got.append([color, steps])


func wear(material: Material):
	got.append(material if material else null)


func take_damage(damage: float):
	got.append(damage)


func twice(value: int):
	return value * 2


func later():
	await get_tree().process_frame
	got.append("later")


func destroy(other: Node):
	other.free()


# gdlint: ignore=function-name
func PascalInput():
	got.append("pascal")


func _hidden():
	got.append("hidden")
