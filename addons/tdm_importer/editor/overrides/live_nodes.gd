@tool
extends RefCounted
## Sets what a scene stores on nodes that already exist.

const Paths := preload("paths.gd")
const SceneData := preload("scene_data.gd")

## The root under the empty path, and any branch that is apart from it for now under its own.
var _branches: Dictionary


func _init(branches: Dictionary) -> void:
	_branches = branches


func find(path: String) -> Node:
	var top: String = path
	while not _branches.has(top):
		top = Paths.parent(top)
	return Paths.node(_branches[top], Paths.below(path, top))


## [param is_wanted] is given a stored node and the name of one of its properties.
func set_properties(scene: SceneData, is_wanted: Callable) -> void:
	for stored: Dictionary in scene.nodes:
		var node: Node = find(stored.path)
		for property: String in stored.properties if node else {}:
			if not is_wanted.call(stored, property):
				continue
			var value: Variant = stored.properties[property]
			if property in stored.references:
				value = _with_nodes(stored.path, node.get(property), value)
			elif value is Array and node.get(property) is Array:
				# A binary scene does not store the type of an array's items.
				var items: Array = value
				value = _emptied(node.get(property))
				value.assign(items)
			if property == "script":
				_set_script(node, value)
			else:
				node.set(property, value)


func add_groups(stored: Dictionary) -> void:
	var node: Node = find(stored.path)
	for group: String in stored.groups if node else []:
		node.add_to_group(group, true)


func connect_signal(connection: Dictionary) -> void:
	var from: Node = find(connection.from)
	var to: Node = find(connection.to)
	if from == null or to == null or not from.has_signal(connection["signal"]):
		return
	var callable := Callable(to, connection.method)
	if connection.binds:
		callable = callable.bindv(connection.binds)
	if connection.unbinds > 0:
		callable = callable.unbind(connection.unbinds)
	if not from.is_connected(connection["signal"], callable):
		from.connect(connection["signal"], callable, connection.flags | CONNECT_PERSIST)


## Empties a property that holds nodes, so that it holds no freed ones later.
static func clear_reference(node: Node, property: String) -> void:
	node.set(property, _emptied(node.get(property)))


static func _emptied(value: Variant) -> Variant:
	if value is not Array and value is not Dictionary:
		return null
	var copy: Variant = value.duplicate()
	copy.clear()
	return copy


## [param stored] with nodes for its paths, in a container of the same type as [param current].
func _with_nodes(from: String, current: Variant, stored: Variant) -> Variant:
	var resolve: Callable = func(item: Variant) -> Variant:
		if item is not NodePath:
			return item
		var target: Variant = Paths.target(from, item)
		return null if target == null else find(target)
	var value: Variant = _emptied(current)
	if stored is Array:
		value = value if value is Array else []
		value.assign(stored.map(resolve))
	elif stored is Dictionary:
		value = value if value is Dictionary else {}
		for key: Variant in stored:
			value[resolve.call(key)] = resolve.call(stored[key])
	else:
		value = resolve.call(stored)
	return value


## The new script keeps the values that the map gave the old one, as when a scene is loaded.
static func _set_script(node: Node, script: Script) -> void:
	var values: Dictionary = {}
	for property: Dictionary in node.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			values[property.name] = node.get(property.name)
	node.set_script(script)
	for property: String in values:
		node.set(property, values[property])
