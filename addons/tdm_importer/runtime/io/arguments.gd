extends RefCounted
## What one delivery brings along, and how that fills the arguments of an input.

const Values := preload("values.gd")

## A connection's parameter, as written.
var parameter: String = ""
## The values of the signal, which count only without a parameter.
var carried: Array = []
## Values by position, in place of those two.
var listed: Array = []
var activator: Node:
	get:
		return _activator if is_instance_valid(_activator) else null

var _from: Node
var _activator: Variant


func _init(from: Node, cause: Variant) -> void:
	_from = from
	_activator = cause


## Reads a parameter: a JSON array, else a single value.
static func parse(text: String) -> Variant:
	if text.strip_edges().begins_with("["):
		var json: JSON = JSON.new()
		if json.parse(text) == OK:
			return json.data.map(Values.whole)
	return Values.parse(text)


func has_value() -> bool:
	return not (parameter.is_empty() and carried.is_empty() and listed.is_empty())


## Replaces a placeholder, in which [param subject] is the "self".
func expand(value: Variant, subject: Node) -> Variant:
	if value is String:
		match value:
			"$activator":
				return activator
			"$self", "$caller":
				return subject
			"$position":
				var is_placed: bool = subject is Node3D and subject.is_inside_tree()
				return subject.global_position if is_placed else Vector3.ZERO
			"$caller_name":
				return subject.get_meta(&"td_targetname", String(subject.name))
	return value


## The value to assign, or [code]null[/code] if it does not fit.
func for_property(property: Dictionary) -> Variant:
	if parameter.is_empty():
		return _fit((listed + carried)[0], property, property)
	return _fit(parameter if Values.reads_text(property) else parse(parameter), property, property)


func for_method(receiver: Node, method: Dictionary) -> Array:
	var slots: Array = method.args
	if slots.is_empty():
		return []
	var values: Array = listed.duplicate() if parameter.is_empty() else _written(receiver, slots)
	values.resize(slots.size())
	for index: int in slots.size():
		values[index] = _fit(values[index], slots[index], method)
	var seat: int = _free_slot(values, slots, true)
	if seat >= 0 and activator:
		values[seat] = Values.convert_to(activator, slots[seat])
	if parameter.is_empty():
		var taken: Array = values.duplicate()
		for value: Variant in carried:
			var index: int = _free_slot(taken, slots, typeof(value) == TYPE_OBJECT)
			if index >= 0:
				taken[index] = true
				values[index] = _fit(value, slots[index], method)
	return _with_defaults(values, method)


func _written(receiver: Node, slots: Array) -> Array:
	var parsed: Variant = parse(parameter)
	if parsed is Array:
		return parsed.map(expand.bind(receiver))
	var value: Variant = expand(parsed, receiver)
	if _takes_node(slots[0]):
		var node: Node = value if value is Node else _find(value if value is String else parameter)
		if node:
			return [node]
	var values: Array = []
	values.resize(slots.size())
	var index: int = _free_slot(values, slots, false)
	if index >= 0:
		# "007" stays as written where text is wanted.
		values[index] = (
			parameter if parsed is not String and Values.reads_text(slots[index]) else value
		)
	elif value != null:
		TdmIo.complain(_from, 'the target "%s" in a parameter matches nothing' % parameter)
	return values


func _fit(value: Variant, slot: Dictionary, member: Dictionary) -> Variant:
	if value == null or (typeof(value) == TYPE_OBJECT and not is_instance_valid(value)):
		return null
	var is_target: bool = value is String and _takes_node(slot)
	var fitted: Variant = Values.convert_to(_find(value) if is_target else value, slot)
	if fitted == null:
		var what: String = '"%s"' % parameter if parameter else "a " + type_string(typeof(value))
		var wanted: String = slot.class_name if slot.class_name else type_string(slot.type)
		TdmIo.complain(
			_from, '%s does not fit the %s that "%s" takes' % [what, wanted, member.name]
		)
	return fitted


func _find(target: String) -> Node:
	var found: Array[Node] = TdmIo.targets(_from, target, activator)
	return found[0] if found else null


static func _takes_node(slot: Dictionary) -> bool:
	return slot.type == TYPE_OBJECT or (slot.type == TYPE_NIL and slot.name == "activator")


static func _free_slot(values: Array, slots: Array, for_node: bool) -> int:
	for index: int in slots.size():
		if values[index] == null and _takes_node(slots[index]) == for_node:
			return index
	return -1


## Gaps at the end are left to the method, since it alone knows a default that is not constant.
static func _with_defaults(values: Array, method: Dictionary) -> Array:
	var required: int = values.size() - method.default_args.size()
	while values.size() > required and values.back() == null:
		values.pop_back()
	for index: int in values.size():
		if values[index] == null and index >= required:
			values[index] = method.default_args[index - required]
		if values[index] == null:
			values[index] = Values.zero(method.args[index])
	return values
