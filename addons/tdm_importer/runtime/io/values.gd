extends RefCounted
## Turns a map's text into values, and values into the type of an argument or a property.
## Nothing here makes an object, so text never loads anything.

## The largest range in which a float holds every integer.
const _EXACT: float = 9007199254740992.0


## The first that fits of an int, a float, a bool and a Vector3, or else the text.
static func parse(text: String) -> Variant:
	var word: String = text.strip_edges()
	if word.is_valid_float():
		var is_int: bool = word.is_valid_int() and absf(word.to_float()) < _EXACT
		return word.to_int() as Variant if is_int else word.to_float()
	if word.to_lower() in ["true", "false"]:
		return word.to_lower() == "true"
	var parts: Array[float] = _numbers(word)
	return Vector3(parts[0], parts[1], parts[2]) as Variant if parts.size() == 3 else text


## A float without a fraction as an int. Anything else is unchanged.
static func whole(value: Variant) -> Variant:
	if value is float and value == floorf(value) and absf(value) < _EXACT:
		return int(value)
	return value


## A number, a bool or numeric text as a finite float, or else [code]null[/code].
static func number(value: Variant) -> Variant:
	if value is String or value is StringName:
		value = parse(value)
	if (value is float and is_finite(value)) or value is int or value is bool:
		return float(value)
	return null


## Whether a slot needs a parameter as it was written.
static func reads_text(slot: Dictionary) -> bool:
	return _is_text(slot) or slot.type == TYPE_COLOR


static func _is_text(slot: Dictionary) -> bool:
	return slot.type in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]


## The value in the type of [param slot], an entry of a property list, or [code]null[/code].
static func convert_to(value: Variant, slot: Dictionary) -> Variant:
	var type: int = slot.type
	if type == TYPE_NIL or value == null:
		return value
	if type == TYPE_OBJECT or value is Object:
		return value if type == TYPE_OBJECT and _is_instance(value, slot.class_name) else null
	if type == TYPE_ARRAY or type == TYPE_DICTIONARY:
		return _collection(value, slot)
	if typeof(value) == type and type != TYPE_FLOAT:
		return value
	return type_convert(str(value), type) if _is_text(slot) else _scalar(value, type)


## What fills an argument that has neither a value nor a default.
static func zero(slot: Dictionary) -> Variant:
	if slot.type == TYPE_ARRAY:
		return _collection([], slot)
	return "" if _is_text(slot) else type_convert(null, slot.type)


static func _scalar(value: Variant, type: int) -> Variant:
	var result: Variant = null
	match type:
		TYPE_BOOL:
			var is_number: bool = value is int or value is float
			result = (
				value != 0
				if is_number
				else str(value).strip_edges().to_lower() in ["1", "true", "yes"]
			)
		TYPE_INT, TYPE_FLOAT:
			var amount: Variant = number(value)
			if amount != null and (type == TYPE_FLOAT or absf(amount) < _EXACT):
				result = type_convert(amount, type)
		TYPE_VECTOR3, TYPE_VECTOR3I:
			var vector: Variant = parse(value) if value is String else value
			if vector is Vector3 or vector is Vector3i:
				result = type_convert(vector, type)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			var parts: Array[float] = _numbers(str(value))
			if parts.size() == 2:
				result = type_convert(Vector2(parts[0], parts[1]), type)
		TYPE_COLOR:
			result = _color(value)
	return result


## As in a key: from 0 to 1 if written with a point and no part exceeds 1, else from 0 to 255.
static func _color(value: Variant) -> Variant:
	var parts: Variant = parse(value) if value is String else value
	if parts is not Vector3:
		return Color.html(value) if value is String and Color.html_is_valid(value) else null
	var is_unit: bool = "." in str(value) and parts[parts.max_axis_index()] <= 1.0
	var scaled: Vector3 = parts if is_unit else parts / 255.0
	return Color(scaled.x, scaled.y, scaled.z).clamp()


static func _collection(value: Variant, slot: Dictionary) -> Variant:
	if typeof(value) != slot.type:
		return null
	if slot.hint_string.is_empty() or value.is_typed():
		return value
	# An argument spells the type of its elements by name, an exported variable by number.
	for type: int in range(TYPE_BOOL, TYPE_OBJECT):
		var is_element: bool = slot.hint_string in [type_string(type), "%d:" % type]
		if is_element and value is Array:
			var items: Array = value.map(convert_to.bind({"type": type}))
			return null if null in items else Array(items, type, &"", null)
	return null


static func _is_instance(value: Variant, type: StringName) -> bool:
	if value is not Object:
		return false
	var script: Script = value.get_script()
	while script and script.get_global_name() != type:
		script = script.get_base_script()
	return type.is_empty() or script != null or value.is_class(type)


## Empty unless the text is nothing but numbers.
static func _numbers(text: String) -> Array[float]:
	var parts: Array[float] = []
	for word: String in text.split(" ", false):
		if not word.is_valid_float() or not is_finite(word.to_float()):
			return []
		parts.append(word.to_float())
	return parts
