extends RefCounted
## The members of a node that a map may use. Whatever is not found here is never called or set.

const Arguments := preload("arguments.gd")
const ENGINE: JSON = preload("../engine_inputs.json")

## A script would load what such a variable names.
const PATH_HINTS: Array[int] = [
	PROPERTY_HINT_FILE,
	PROPERTY_HINT_FILE_PATH,
	PROPERTY_HINT_DIR,
	PROPERTY_HINT_SAVE_FILE,
	PROPERTY_HINT_GLOBAL_FILE,
	PROPERTY_HINT_GLOBAL_DIR,
	PROPERTY_HINT_GLOBAL_SAVE_FILE,
]

## Members by name, for each engine class and script.
static var _tables: Dictionary[Array, Dictionary] = {}


## A method, a property or a built-in input.
class Member:
	enum Kind { METHOD, PROPERTY, BUILT_IN }

	var kind: Kind
	var name: String
	## Its entry in the engine's method or property list.
	var info: Dictionary

	func _init(of_kind: Kind, entry: Dictionary) -> void:
		kind = of_kind
		name = entry.name
		info = entry

	func apply(receiver: Node, given: Arguments) -> Variant:
		if kind == Kind.METHOD:
			var result: Variant = receiver.callv(name, given.for_method(receiver, info))
			# A method that awaits goes on by itself, and has no result yet.
			var is_waiting: bool = (
				is_instance_valid(result) and result.is_class("GDScriptFunctionState")
			)
			return null if is_waiting else result
		if kind == Kind.PROPERTY:
			var value: Variant = given.for_property(info)
			if value != null:
				receiver.set(name, value)
		elif name == "kill":
			receiver.queue_free()
		elif name == "toggle":
			if "visible" in receiver:
				receiver.visible = not receiver.visible
		else:
			_switch(receiver, name == "show" or name == "enable")
		return null

	func _switch(receiver: Node, on: bool) -> void:
		if "visible" in receiver:
			receiver.visible = on
		var mode: Node.ProcessMode = Node.PROCESS_MODE_INHERIT if on else Node.PROCESS_MODE_DISABLED
		# A body cannot leave the physics world while that is reporting contacts.
		if Engine.is_in_physics_frame():
			receiver.set_deferred(&"process_mode", mode)
		else:
			receiver.process_mode = mode


## The member that an input names, or [code]null[/code]. A property counts only with a value.
static func find(receiver: Node, input: String, has_value: bool) -> Member:
	var table: Dictionary = _table(receiver)
	var member: Member = table.get(input)
	if member and member.kind == Member.Kind.METHOD:
		return member
	for spelling: String in [input.to_pascal_case(), input.to_camel_case(), input.to_snake_case()]:
		var other: Member = table.get(spelling)
		if other and other.kind == Member.Kind.METHOD:
			return other
	if member and has_value:
		return member
	if input.to_lower() in ENGINE.data.built_in:
		return Member.new(Member.Kind.BUILT_IN, {"name": input.to_lower()})
	if input.to_lower() == "trigger" and receiver.has_meta(&"_td_main_input"):
		return find(receiver, receiver.get_meta(&"_td_main_input"), has_value)
	return null


## Whether the node has such a member, which is kept from maps.
static func is_withheld(receiver: Node, input: String) -> bool:
	for spelling: String in [input, input.to_snake_case(), input.to_lower()]:
		if (
			(receiver.has_method(spelling) or spelling in receiver)
			and spelling not in _table(receiver)
		):
			return true
	return false


static func _table(receiver: Node) -> Dictionary:
	var script: Script = receiver.get_script()
	var key: Array = [receiver.get_class(), script.get_instance_id() if script else 0]
	if not _tables.has(key):
		_tables[key] = _introspect(receiver.get_class(), script)
		if receiver is TdmMap:
			# A map must not be able to grant itself trust.
			for name: String in _declared(TdmMap):
				_tables[key].erase(name)
	return _tables[key]


static func _introspect(engine_class: String, script: Script) -> Dictionary:
	var table: Dictionary = {}
	for property: Dictionary in ClassDB.class_get_property_list(engine_class):
		if property.name in ENGINE.data.properties:
			table[property.name] = Member.new(Member.Kind.PROPERTY, property)
	var offered: Array = ENGINE.data.methods + _listed(script, "TDM_INPUTS")
	for method: Dictionary in ClassDB.class_get_method_list(engine_class):
		if method.name in offered and _is_public(method.name):
			table[method.name] = Member.new(Member.Kind.METHOD, method)
	if script:
		table.merge(_declared(script), true)
	for name: String in _listed(script, "TDM_SEALED"):
		table.erase(name)
	return table


static func _declared(script: Script) -> Dictionary:
	var table: Dictionary = {}
	# An override is listed before the method that it replaces.
	for method: Dictionary in script.get_script_method_list():
		if _is_public(method.name):
			table.get_or_add(String(method.name), Member.new(Member.Kind.METHOD, method))
	for property: Dictionary in script.get_script_property_list():
		var is_variable: bool = property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0
		if is_variable and not property.name.begins_with("_") and not _is_path(property):
			table.get_or_add(property.name, Member.new(Member.Kind.PROPERTY, property))
	return table


## The methods of Object and Node are the reflective ones, so no script can offer them.
static func _is_public(method: String) -> bool:
	if method.begins_with("_") or method.begins_with("@"):
		return false
	return method != "free" and not ClassDB.class_has_method(&"Node", method)


static func _is_path(property: Dictionary) -> bool:
	# An array has the hint of its elements in its hint string, as "type/hint:".
	if property.hint == PROPERTY_HINT_TYPE_STRING:
		return property.hint_string.get_slice(":", 0).get_slice("/", 1).to_int() in PATH_HINTS
	return property.hint in PATH_HINTS


## The items of all constants whose names start with [param prefix], in a script and its bases.
static func _listed(script: Script, prefix: String) -> Array:
	var items: Array = []
	while script:
		var constants: Dictionary = script.get_script_constant_map()
		for name: String in constants:
			if name.begins_with(prefix):
				items.append_array(constants[name])
		script = script.get_base_script()
	return items
