@tool
extends RefCounted
## Makes one scene's paths lead to the nodes that they were meant for, wherever those now are.
##
## The root's metadata holds the keys that Godot does not store, and what is parked because its
## entity is gone. Such an entity is given a path that leads nowhere.

const Identities := preload("identities.gd")
const Layout := preload("layout.gd")
const Paths := preload("paths.gd")
const ResourceLinks := preload("resource_links.gd")
const SceneData := preload("scene_data.gd")

## On an added node whose parent is gone: the key of that parent, and how the node sat there.
const HOME: String = "metadata/_td_home"

const _GONE: String = " (gone)"

var old: SceneData
var scene := SceneData.new()
var before: Layout
var after: Layout
## Whether the scene would be wrong as it was.
var has_changed: bool = false
## The name of the root's property with our notes. Each scene in a line of heirs has its own.
var notes_property: String
var notes: Dictionary = {}
## The key of each path in the scene as it was.
var old_keys: Dictionary = {}
## The resources whose node paths change, each with all of its new ones.
var links: Dictionary[Resource, Array] = {}
## The names of what has been parked or left behind just now, by the name of the gone node.
var losses: Dictionary[String, Array] = {}

var _identities: Identities
var _parked_identities: Identities
var _parked: Dictionary = {"nodes": [], "connections": [], "references": [], "ids": {}}
## The keys of the paths that are in use, parked ones too.
var _keys: Dictionary[String, Array] = {}
var _ids: Dictionary = {}
var _gone: Dictionary[String, String] = {}
## Where the nodes are now that the scene makes and that have no id.
var _unnumbered: Dictionary[Array, String] = {}


## [param layout] is the scene's own before the import, and [param open] gives those of other
## scenes after it. [param known] stands in for the notes of a scene that has none.
func _init(data: SceneData, layout: Layout, open: Callable, is_open: bool, known: Variant) -> void:
	old = data
	before = layout
	after = Layout.new(old.base, open)
	notes_property = "metadata/_td_ids_%d" % before.depth()
	var old_notes: Variant = old.nodes[0].properties.get(notes_property, known)
	var parked: Dictionary = old_notes.get("parked", _parked) if old_notes else _parked
	parked = parked.duplicate(true)
	_identities = Identities.new(old, old_notes.ids if old_notes else null, before, is_open)
	_parked_identities = Identities.new(null, parked.ids, before, false)
	scene.base = old.base

	var origins: Array[Array] = []
	for node: Dictionary in old.nodes:
		origins.append([node, _place(node, _identities), _identities])
	for node: Dictionary in parked.nodes:
		origins.append([node, _place(node, _parked_identities), _parked_identities])
	for origin: Array in origins:
		_follow_properties(origin[0], origin[1], origin[2])
	for connection: Dictionary in old.connections:
		_follow_connection(connection, _identities)
	for connection: Dictionary in parked.connections:
		_follow_connection(connection, _parked_identities)
	for reference: Dictionary in parked.references:
		_restore_reference(reference)
	for path: String in old.editable:
		var now: String = _follow(path, _identities)
		has_changed = has_changed or now != path
		if not _gone.has(now):
			scene.editable.append(now)
	_write_notes()


## Where the node is now that was at [param path] before the import.
func path_now(path: String) -> String:
	return _locate(before.key_of(path), path)


## Changes the resources that are part of the scene, or else those in files of their own.
func retarget_resources(built_in: bool) -> void:
	for holder: Resource in links:
		var file: Resource = ResourceLinks.file_of(holder)
		if (file == null) == built_in:
			ResourceLinks.write(holder, links[holder])
			ResourceLinks.renew_viewports(file, links)
	for node: Dictionary in scene.nodes + _parked.nodes if built_in and links else []:
		for property: String in node.properties:
			var value: Variant = node.properties[property]
			if value is Resource and ResourceLinks.file_of(value) == null:
				node.properties[property] = ResourceLinks.renew_viewports(value, links)


## The resources with files of their own that must be saved along with the scene.
func resource_files() -> Array:
	var is_ours: Callable = func(resource: Resource) -> bool:
		return resource != null and not FileAccess.file_exists(resource.resource_path + ".import")
	return links.keys().map(ResourceLinks.file_of).filter(is_ours)


func _follow(path: String, identities: Identities) -> String:
	var key: Array = identities.key_of(path)
	if identities == _identities:
		old_keys[path] = key
	return _locate(key, path)


func _locate(key: Array, path: String) -> String:
	var found: Dictionary = after.find(key)
	for length: int in range(key.size(), 0, -1) if _unnumbered else []:
		if _unnumbered.has(key.slice(0, length)):
			found = after.find([_unnumbered[key.slice(0, length)]] + key.slice(length))
			break
	var now: String = found.path
	if found.left:
		if after.map_above(now) == null:
			return path
		key = after.key_of(now) + found.left
		var name: String = Paths.name_of(path).trim_prefix("%").get_slice(_GONE, 0)
		now = Paths.join(now, name + _GONE)
		while _keys.get(now, key) != key:
			now += "+"
		_gone[now] = name
	_keys[now] = key
	return now


func _place(original: Dictionary, identities: Identities) -> Dictionary:
	var node: Dictionary = original.duplicate()
	node.properties = original.properties.duplicate()
	node.references = original.references.duplicate()
	if SceneData.is_override(node):
		node.path = _follow(original.path, identities)
		if _gone.has(node.path):
			_parked.nodes.append(node)
			if identities == _identities:
				_lose(node.path, "overrides" if node.properties else "groups")
			return node
		if _keys.has(node.path) and _keys[node.path].back() is int:
			node.id = _keys[node.path].back()
		_drop_echoes(node, original.path)
	elif node.path:
		_place_added(node)
		if node.id == 0 and node.path != original.path:
			_unnumbered[identities.key_of(original.path)] = node.path
	has_changed = has_changed or node.path != original.path or identities != _identities
	scene.nodes.append(node)
	after.add(node)
	return node


## Godot saves an inherited array of nodes as an override if it has a gap, which would then stay.
func _drop_echoes(node: Dictionary, old_path: String) -> void:
	for property: String in node.references.duplicate():
		var value: Variant = node.properties[property]
		var inherited: Variant = before.inherited_value(old_path, property, null)
		if value is Array and inherited is Array and var_to_str(value) == var_to_str(inherited):
			node.properties.erase(property)
			node.references.erase(property)
			inherited = after.inherited_value(node.path, property, null)
			has_changed = has_changed or var_to_str(value) != var_to_str(inherited)


func _place_added(node: Dictionary) -> void:
	var path: String = node.path
	var name: String = Paths.name_of(path)
	var parent: String = _follow(Paths.parent(path), _identities)
	var is_carried: bool = before.is_3d(path) and not before.value(path, "top_level", false)
	var local: Transform3D = before.value(path, "transform", Transform3D.IDENTITY)
	var home: Dictionary = node.properties.get(HOME, {})
	if _gone.has(parent):
		_lose(parent, 'the parent of "%s"' % name)
		var key: Array = _keys[parent]
		parent = after.map_above(Paths.parent(parent))
		home = {"key": key, "name": name}
		if is_carried:
			home.transform = local
			home.left_at = _last_placement(key, Paths.parent(path), parent) * local
			node.properties.transform = home.left_at
		node.properties[HOME] = home
		node.index = -1
	elif home and after.find(home.key).left.is_empty():
		has_changed = true
		node.properties.erase(HOME)
		# A node that the user has given a place since then keeps it.
		if after.map_above(after.find(home.key).path) == parent:
			var left_in: Transform3D = after.placement(parent)
			parent = _locate(home.key, "")
			name = home.name if name.begins_with(home.name) else name
			if home.has("left_at") and local.is_equal_approx(home.left_at):
				node.properties.transform = home.transform
			elif is_carried:
				node.properties.transform = (
					after.placement(parent).affine_inverse() * left_in * local
				)
	node.path = Paths.join(parent, name)
	var number: int = 2
	while after.has(node.path) and after.map_above(parent) != null:
		node.path = Paths.join(parent, name + str(number))
		number += 1


## Where a gone node was, as seen from the root of its map.
func _last_placement(key: Array, path: String, map: String) -> Transform3D:
	var known: Dictionary = before.find(key)
	if known.left.is_empty():
		return _in_map(before, known.path)
	var places: Dictionary = old.nodes[0].properties.get(notes_property, {}).get("places", {})
	return places.get(path, _in_map(after, map))


func _in_map(layout: Layout, path: String) -> Transform3D:
	var map: Variant = layout.map_above(path)
	return layout.placement(map if map else "").affine_inverse() * layout.placement(path)


func _follow_properties(original: Dictionary, node: Dictionary, identities: Identities) -> void:
	for property: String in node.properties:
		if property.begins_with("metadata/_td_"):
			continue
		var value: Variant = node.properties[property]
		var holders: Dictionary[Resource, String] = ResourceLinks.holders_in(property, value)
		for holder: Resource in holders:
			_follow_resource(holder, _start(original, node, holders[holder], identities), identities)
		var from: Array[String] = [original.path, node.path]
		if property == "root_motion_track":
			from = _start(original, node, "root_node", identities)
		if from and Paths.are_in(value):
			node.properties[property] = Paths.replace(value, _follow_link.bind(from, identities))
			if property in node.references and not _gone.has(node.path):
				_park_references(node, property)


## Where the node that [param property] names was and is now, or nothing if it is outside the scene.
## Without a property, it is the root of the innermost scene that the node is part of.
func _start(
	original: Dictionary, node: Dictionary, property: String, identities: Identities
) -> Array[String]:
	var path: String = original.path
	if property.is_empty():
		if before.instance_at(path) == null:
			path = "" if before.makes(path) else before.instance_above(path)
		return [path, node.path if path == original.path else _follow(path, identities)]
	var link: NodePath = before.value(path, property, ^"..")
	var start: Variant = Paths.target(path, link)
	if start == null:
		return []
	var now: String = _follow(start, identities)
	return [before.plain(start), Paths.parent(node.path) if link == ^".." else now]


func _follow_resource(holder: Resource, from: Array[String], identities: Identities) -> void:
	var held: Array = ResourceLinks.read(holder) if from else []
	var followed: Array = held.map(_follow_link.bind(from, identities))
	if followed != held:
		links[holder] = followed


## [param from] is where the link was read, and where it is read now.
func _follow_link(link: NodePath, from: Array[String], identities: Identities) -> NodePath:
	var target: Variant = Paths.target(from[0], link)
	if target == null:
		return link
	var now: String = _follow(target, identities)
	var as_it_is: Variant = Paths.target(from[1], link)
	if as_it_is != null and after.plain(as_it_is) == now:
		_remember(as_it_is, now)
		return link
	if now == target and from[0] == from[1]:
		return link
	_remember(now, now)
	has_changed = true
	if _gone.has(now) and _GONE not in target:
		_lose(now, "references")
	return Paths.link(from[1], now, link.get_concatenated_subnames())


## The editor makes null of a reference that leads nowhere, so the scene says null as well.
func _park_references(node: Dictionary, property: String) -> void:
	var value: Variant = node.properties[property]
	var slots: Array = [null] if value is NodePath else []
	if value is Array or value is Dictionary:
		slots = value.keys() if value is Dictionary else range(value.size())
	for slot: Variant in slots:
		var link: Variant = value if slot == null else value[slot]
		var target: Variant = Paths.target(node.path, link) if link is NodePath else null
		if target != null and _gone.has(target):
			_park_reference({"from": node.path, "property": property, "slot": slot, "to": target})
			if slot == null:
				node.properties[property] = null
			else:
				value[slot] = null


func _park_reference(reference: Dictionary) -> void:
	_keys.get_or_add(reference.from, after.key_of(reference.from))
	if reference not in _parked.references:
		_parked.references.append(reference)


func _restore_reference(reference: Dictionary) -> void:
	reference.from = _follow(reference.from, _parked_identities)
	reference.to = _follow(reference.to, _parked_identities)
	for node: Dictionary in scene.nodes + _parked.nodes:
		if node.path != reference.from:
			continue
		var slot: Variant = reference.property if reference.slot == null else reference.slot
		var holder: Variant = node.properties
		if reference.slot != null:
			holder = holder.get(reference.property)
		var is_there: bool = holder is Dictionary or holder is Array and slot < holder.size()
		if not is_there or holder.get(slot) is NodePath:
			return
		if _gone.has(reference.to):
			_park_reference(reference)
			return
		holder[slot] = Paths.link(node.path, reference.to)
		if reference.property not in node.references:
			node.references.append(reference.property)
		_remember(reference.to, reference.to)
		has_changed = true


func _follow_connection(original: Dictionary, identities: Identities) -> void:
	var connection: Dictionary = original.duplicate()
	connection.from = _follow(original.from, identities)
	connection.to = _follow(original.to, identities)
	has_changed = has_changed or connection.from != original.from or connection.to != original.to
	var gone: String = connection.from if _gone.has(connection.from) else connection.to
	if _gone.has(gone):
		_parked.connections.append(connection)
		if identities == _identities:
			_lose(gone, "signal connections")
	elif identities == _identities or after.has(connection.from) and after.has(connection.to):
		scene.connections.append(connection)


func _lose(path: String, what: String) -> void:
	has_changed = true
	var lost: Array = losses.get_or_add(_gone[path], [])
	if what not in lost:
		lost.append(what)


## Notes the key of the node at [param path], under the way that the scene has [param written] it.
func _remember(written: String, path: String) -> void:
	var is_foreign: bool = _keys.has(path) and not after.makes(path)
	if is_foreign and after.map_above(path) not in [null, path]:
		_ids[written] = _keys[path]


func _write_notes() -> void:
	var places: Dictionary = {}
	var held: Array[String] = []
	for node: Dictionary in scene.nodes.slice(1):
		var parent: String = Paths.parent(node.path)
		held.append(parent)
		if node.id == 0:
			_remember(node.path, node.path)
		var is_in_map: bool = after.map_above(parent) not in [null, parent]
		if is_in_map and after.makes(node.path) and not after.makes(parent):
			places[parent] = _in_map(after, parent)
	for connection: Dictionary in scene.connections:
		held.append_array([connection.from, connection.to])
	var is_tied: bool = scene.nodes.any(SceneData.is_override)
	for path: String in held:
		var key: Array = after.key_of(path)
		is_tied = is_tied or after.map_above(path) not in [null, path]
		if key.all(func(step: Variant) -> bool: return step is int):
			scene.id_paths[path] = key
		else:
			_remember(path, path)
	for path: String in scene.editable:
		_remember(path, path)
	_ids.sort()
	notes = {"ids": _ids}
	if places:
		notes.places = places
	if _parked.nodes or _parked.connections or _parked.references:
		_parked.ids = _parked_keys()
		notes.parked = _parked
	scene.nodes[0].properties.erase(notes_property)
	if is_tied or _ids or notes.size() > 1:
		scene.nodes[0].properties[notes_property] = notes
	else:
		notes = {}


func _parked_keys() -> Dictionary:
	var paths: Array = []
	for node: Dictionary in _parked.nodes:
		paths.append(node.path)
		paths.append_array(Paths.targets(node.path, node.properties))
	for ends: Dictionary in _parked.connections + _parked.references:
		paths.append_array([ends.from, ends.to])
	var keys: Dictionary = {}
	for path: String in paths:
		if path and _keys.has(path):
			keys[path] = _keys[path]
	return keys
