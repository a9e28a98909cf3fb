@tool
class_name ToyLanguage
extends ResourceFormatLoader
## Loads `.toy` files as the scripts of another language, each a Marker3D that exports `MaxPitch`.


class Toy:
	extends ScriptExtension

	func _get_instance_base_type():
		return &"Marker3D"

	func _get_script_property_list():
		var usage = PROPERTY_USAGE_DEFAULT | PROPERTY_USAGE_SCRIPT_VARIABLE
		return [{"name": "MaxPitch", "type": TYPE_FLOAT, "usage": usage}]

	func _get_script_method_list():
		return [{"name": "Ring"}]

	func _get_script_signal_list():
		return [{"name": "Rang"}]

	func _get_property_default_value(_property):
		return 1.5

	func _has_property_default_value(_property):
		return true

	func _get_constants():
		return {}

	func _get_base_script():
		return null

	func _get_source_code():
		return ""

	func _is_tool():
		return false


func _get_recognized_extensions():
	return ["toy"]


func _handles_type(type):
	return type == &"Script"


func _load(_path, _original, _threads, _cache_mode):
	return Toy.new()
