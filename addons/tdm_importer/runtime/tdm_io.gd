class_name TdmIo
extends RefCounted
## Finds the entities that a map names and calls their inputs, within what a map may do.

const Arguments := preload("io/arguments.gd")
const Cascade := preload("io/cascade.gd")
const Inputs := preload("io/inputs.gd")
const Outputs := preload("io/outputs.gd")

const _UNTRUSTED := "this map is untrusted and the game has not set TdmMap.reaches_outside"

## Every input that is delivered is printed while this is above zero.
static var tracers: int = 0


## The nearest map at or above [param node], or [code]null[/code].
static func map_of(node: Node) -> TdmMap:
	while node != null and node is not TdmMap:
		node = node.get_parent()
	return node


## The scale of the map that [param node] is in, or 32 outside a map.
static func units_per_meter(node: Node) -> float:
	var map: TdmMap = map_of(node)
	return map.units_per_meter if map else 32.0


## False for the nodes of an untrusted map, even after the game has moved them out of it.
static func is_trusted(node: Node) -> bool:
	var map: TdmMap = map_of(node)
	return not node.has_meta(&"_td_untrusted") and (map == null or map.trusted)


## The nodes that a target means to the entity [param from].
static func targets(from: Node, pattern: String, activator: Node = null) -> Array[Node]:
	var found: Array[Node] = []
	if pattern == "!self":
		found.append(from)
	elif pattern == "!activator" or pattern == "!caller":
		if activator:
			found.append(activator)
	elif pattern.left(1) in ["!", "@", "/"]:
		for node: Node in _in_tree(from, pattern):
			if _reaches(from, node):
				found.append(node)
			else:
				complain(from, 'the target "%s" is refused: %s' % [pattern, _UNTRUSTED], true)
	elif not pattern.is_empty():
		var map: TdmMap = map_of(from)
		if map:
			return map.find_targets(pattern)
		if from.is_inside_tree() and is_trusted(from):
			_collect(from.get_tree().root, pattern, found)
	return found


## Does what a connection does, at once. Returns the result of the last input called.
static func send(
	from: Node, target: String, input: String, parameter: String = "", activator: Node = null
) -> Variant:
	return Cascade.run(from, Outputs.deliver.bind(from, target, input, parameter, activator, []))


## Calls an input that a map named, with arguments by position. A refusal is logged.
static func call_input(
	from: Node, receiver: Node, input: String, arguments: Array, activator: Node = null
) -> Variant:
	var given: Arguments = Arguments.new(from, activator)
	given.listed = arguments
	return Cascade.run(from, _invoke.bind(from, receiver, input, given))


## Calls an input on each target, with arguments written as a JSON array whose placeholders mean
## [param from]. A [param value] replaces [code]"$parameter"[/code], or else all the arguments.
## Returns the last result.
static func call_targets(
	from: Node,
	target: String,
	input: String,
	arguments: String,
	activator: Node = null,
	value: Variant = null
) -> Variant:
	var written: Variant = Arguments.parse(arguments) if arguments.strip_edges() else []
	var list: Array = written if written is Array else [written]
	var given: Arguments = Arguments.new(from, activator)
	if value != null and "$parameter" not in list:
		list = ["$parameter"]
	for item: Variant in list:
		var is_value: bool = item is String and item == "$parameter"
		given.listed.append(value if is_value else given.expand(item, from))
	return Cascade.run(from, _invoke_all.bind(from, target, input, given))


## Whether [param receiver] has an input that maps may use.
static func has_input(receiver: Node, input: String) -> bool:
	return Inputs.find(receiver, input, true) != null


## Runs the connections of an output, which need not be a signal. No signal is emitted.
static func fire(entity: Node, output: String, arguments: Array = []) -> void:
	Outputs.fire(entity, output, arguments)


## Names a node in a message, as in [code]func_door "gate" (id 12)[/code].
static func describe(node: Node) -> String:
	var kind: String = node.get_meta(&"_td_classname", node.get_class())
	var label: String = node.get_meta(&"td_targetname", node.name)
	var id: String = " (id %d)" % node.get_meta(&"_td_id") if node.has_meta(&"_td_id") else ""
	return '%s "%s"%s' % [kind.json_escape(), label.json_escape(), id]


## Logs a warning or an error that names an entity, once for each entity and message.
static func complain(entity: Node, message: String, is_error: bool = false) -> void:
	var said: Dictionary = entity.get_meta(&"_td_said", {})
	if said.has(message):
		return
	said[message] = true
	entity.set_meta(&"_td_said", said)
	var line: String = "%s: %s." % [describe(entity), message.strip_escapes().trim_suffix(".")]
	if is_error:
		push_error(line)
	else:
		push_warning(line)


static func _invoke_all(from: Node, target: String, input: String, given: Arguments) -> Variant:
	var receivers: Array = targets(from, target, given.activator)
	if receivers.is_empty() and target.left(1) not in ["", "!", "@"]:
		complain(from, 'the target "%s" matches nothing' % target)
	var result: Variant = null
	for receiver: Variant in receivers:
		# An earlier input may have freed either end.
		if is_instance_valid(receiver) and is_instance_valid(from):
			result = _invoke(from, receiver, input, given)
	return result


static func _invoke(from: Node, receiver: Node, input: String, given: Arguments) -> Variant:
	if Engine.is_editor_hint() or not Cascade.spend():
		return null
	var member: Inputs.Member = Inputs.find(receiver, input, given.has_value())
	var refusal: String = ""
	if not _reaches(from, receiver) and not _may_affect(from, input):
		refusal = _UNTRUSTED
	elif member == null and Inputs.is_withheld(receiver, input):
		refusal = "a map may use only what a script declares in public, and the built-in inputs"
	if refusal:
		complain(from, '"%s" on %s is refused: %s' % [input, describe(receiver), refusal], true)
		return null
	if member == null:
		var lack: String = "needs a value for" if has_input(receiver, input) else "has no input"
		complain(from, '%s %s "%s"' % [describe(receiver), lack, input])
		return null
	if tracers > 0:
		print("%s -> %s: %s" % [describe(from), describe(receiver), member.name])
	return member.apply(receiver, given)


static func _reaches(from: Node, node: Node) -> bool:
	if node == from or is_trusted(from):
		return true
	var map: TdmMap = map_of(from)
	if map == null or map.trusted:
		return false
	var is_entity: bool = node.has_meta(&"_td_id") or node.has_meta(&"td_targetname")
	return map.reaches_outside or (is_entity and node != map and map_of(node) == map)


## Targets never lead an untrusted map outside, so the receiver here came to the map by itself.
static func _may_affect(from: Node, input: String) -> bool:
	var map: TdmMap = map_of(from)
	return map != null and input in map.activator_inputs


static func _in_tree(from: Node, pattern: String) -> Array:
	if not from.is_inside_tree():
		return []
	var tree: SceneTree = from.get_tree()
	if pattern == "!player":
		return tree.get_nodes_in_group(&"player").slice(0, 1)
	if pattern.begins_with("/root/"):
		var node: Node = tree.root.get_node_or_null(pattern)
		return [node] if node and node != tree.root else []
	# The engine's own groups start with an underscore.
	if pattern.begins_with("@") and not pattern.begins_with("@_"):
		return tree.get_nodes_in_group(pattern.substr(1)).filter(_is_no_twin.bind(map_of(from)))
	return []


## Whether a node is anything but an entity of another copy of [param map].
static func _is_no_twin(node: Node, map: TdmMap) -> bool:
	var other: TdmMap = map_of(node) if map and node.has_meta(&"_td_id") else null
	if other == null or other == map:
		return true
	return map.scene_file_path.is_empty() or other.scene_file_path != map.scene_file_path


## The search for entities that were placed by hand outside any map, which have no index.
static func _collect(node: Node, pattern: String, found: Array[Node]) -> void:
	if node is TdmMap:
		return
	var label: String = node.get_meta(&"td_targetname", "")
	if (
		label == pattern
		or (label and pattern.ends_with("*") and label.begins_with(pattern.left(-1)))
	):
		found.push_front(node)
	for child: Node in node.get_children():
		_collect(child, pattern, found)
