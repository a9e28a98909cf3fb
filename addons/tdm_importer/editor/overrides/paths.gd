@tool
extends RefCounted
## Node paths as text, counted from a scene's root, whose own path is empty.


static func join(first: String, second: String) -> String:
	return first + "/" + second if first and second else first + second


static func parent(path: String) -> String:
	return path.left(maxi(path.rfind("/"), 0))


static func name_of(path: String) -> String:
	return path.substr(path.rfind("/") + 1)


## Whether [param path] is [param top] or lies below it.
static func is_within(path: String, top: String) -> bool:
	return top.is_empty() or path == top or path.begins_with(top + "/")


static func below(path: String, top: String) -> String:
	return path.substr(top.length()).trim_prefix("/")


## The path of the node that [param link] names when read at [param from], or null if that is
## outside the scene.
static func target(from: String, link: NodePath) -> Variant:
	if link.is_empty() or link.is_absolute():
		return null
	var path: String = from
	for index: int in link.get_name_count():
		var step: String = link.get_name(index)
		if step == "..":
			if path.is_empty():
				return null
			path = parent(path)
		elif step != ".":
			path = join(path, step)
	return path


## What names [param to] when read at [param from].
static func link(from: String, to: String, property: String = "") -> NodePath:
	var up: String = ""
	while not is_within(to, from):
		up = join(up, "..")
		from = parent(from)
	var text: String = join(up, below(to, from))
	return NodePath((text if text else ".") + (":" + property if property else ""))


static func node(root: Node, path: String) -> Node:
	return root.get_node_or_null(path) if path else root


## [param value] with each NodePath in it replaced by what [param change] makes of it.
static func replace(value: Variant, change: Callable) -> Variant:
	if value is NodePath:
		return change.call(value)
	if not are_in(value):
		return value
	var copy: Variant = value.duplicate()
	copy.clear()
	for item: Variant in value:
		if value is Array:
			copy.append(replace(item, change))
		else:
			copy[replace(item, change)] = replace(value[item], change)
	return copy


## The paths of the nodes in the scene that [param value] names when read at [param from].
static func targets(from: String, value: Variant) -> Array:
	var found: Array = []
	var note: Callable = func(each: NodePath) -> NodePath:
		found.append(target(from, each))
		return each
	replace(value, note)
	return found.filter(func(path: Variant) -> bool: return path != null)


static func are_in(value: Variant) -> bool:
	if value is Dictionary:
		return are_in(value.keys()) or are_in(value.values())
	if value is Array:
		for item: Variant in value:
			if are_in(item):
				return true
	return value is NodePath
