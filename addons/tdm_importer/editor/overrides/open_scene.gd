@tool
extends RefCounted
## Takes one open scene through Godot's refresh, which would put everything back by path.
##
## Godot is shown instances with nothing in them, and the added nodes waiting below the root. When
## it has made the instances anew, what the scene had in them is set again.

const LiveNodes := preload("live_nodes.gd")
const Migration := preload("migration.gd")
const Paths := preload("paths.gd")
const SceneData := preload("scene_data.gd")
const Versions := preload("versions.gd")

const _WAITING: String = "_td_waiting_"
## The flag by which the editor shows a connection as coming from another scene.
const _CONNECT_INHERITED: int = 32

var own: Migration

var _versions: Versions
## The files of the instances that Godot makes anew, by path. An heir's root is one.
var _instances: Dictionary[String, String] = {}
## What is taken out of them while Godot looks, each with its parent.
var _hidden: Dictionary[Node, Node] = {}
## The names that the added nodes wait under, by the paths that they are to have.
var _waiting: Dictionary[String, String] = {}
var _selected: Array[String] = []


## [param holds_import] says whether a scene file is or holds one of the imported maps.
func _init(migration: Migration, versions: Versions, holds_import: Callable) -> void:
	own = migration
	_versions = versions
	for node: Dictionary in own.old.nodes:
		var scene: Variant = node.get("instance") if node.path else own.old.base
		if scene is PackedScene and holds_import.call(scene.resource_path):
			_instances[node.path] = scene.resource_path


func is_affected() -> bool:
	return not _instances.is_empty()


## Whether it has what Godot loses even where no path changes: arrays of nodes, and connections.
func has_links() -> bool:
	for part: Array in _parts():
		var scene: SceneData = part[1].old
		if (
			scene.connections
			or scene.nodes.any(func(it: Dictionary) -> bool: return not it.references.is_empty())
		):
			return true
	return false


## Whether it holds a map by way of another scene.
func has_nested_maps() -> bool:
	return not _instances.values().all(Versions.is_map)


## The file whose import makes Godot renew the root, or nothing if the root stays.
func origin() -> String:
	return _origin_of(_instances[""]) if _instances.has("") else ""


## Godot is about to be told of [param imported] files, of which [param map] is one.
func take_apart(root: Node, imported: PackedStringArray, map: String) -> void:
	for node: Node in EditorInterface.get_selection().get_selected_nodes():
		if root.is_ancestor_of(node):
			_selected.append(own.path_now(root.get_path_to(node)))
	for part: Array in _parts():
		_release(Paths.node(root, part[0]), part[1].old)
	for path: String in own.old.editable:
		if path not in _instances and _is_remade(path):
			root.set_editable_instance(root.get_node(path), false)
	var added: Dictionary[Node, String] = {}
	for stored: Dictionary in own.old.nodes.slice(1):
		if not SceneData.is_override(stored) and _is_remade(Paths.parent(stored.path)):
			added[root.get_node(stored.path)] = own.path_now(stored.path)
	var instances: Dictionary[Node, String] = {}
	for path: String in _instances:
		instances[Paths.node(root, path)] = _instances[path]
	for node: Node in added:
		_waiting[added[node]] = _WAITING + str(_waiting.size())
		_move(node, root, _waiting[added[node]], root)
	for instance: Node in instances:
		for child: Node in instance.get_children():
			if not added.has(child):
				_hidden[child] = instance
				child.owner = null
				instance.remove_child(child)
		# Godot renews an instance that has an imported scene somewhere in it.
		if _origin_of(instances[instance]) not in imported:
			var stand_in := Node.new()
			stand_in.scene_file_path = map
			instance.add_child(stand_in)
			stand_in.owner = instance


## The selection of another tab may point at these, so it is for Godot to free them.
func show_hidden() -> void:
	for node: Node in _hidden:
		_hidden[node].add_child(node)
	_hidden.clear()


func put_together(root: Node) -> void:
	for stored: Dictionary in own.scene.nodes:
		if _waiting.has(stored.path) and not SceneData.is_override(stored):
			_put_back(root, stored)
	own.retarget_resources(true)
	for part: Array in _parts():
		var top: Node = Paths.node(root, own.path_now(part[0]))
		if top:
			_restore(LiveNodes.new({"": top}), part[1])
	for path: String in own.scene.editable:
		if root.has_node(path):
			root.set_editable_instance(root.get_node(path), true)
	if _selected:
		EditorInterface.get_selection().clear()
	for path: String in _selected:
		if root.has_node(path):
			EditorInterface.get_selection().add_node(root.get_node(path))


## Each scene that has a say in an instance, with the path of that instance. The last word is last.
func _parts() -> Array[Array]:
	var parts: Array[Array] = []
	for path: String in _instances:
		for migration: Migration in _versions.lineage(_instances[path]):
			parts.append([path, migration])
	parts.append(["", own])
	return parts


## The file at the start of a scene's line of inheritance.
func _origin_of(file: String) -> String:
	while _versions.migration(file) and _versions.migration(file).old.base:
		file = _versions.migration(file).old.base.resource_path
	return file


## Whether Godot replaces the node at this path.
func _is_remade(path: String) -> bool:
	if path in _instances:
		return true
	return path != "" and not own.before.makes(path) and _is_remade(Paths.parent(path))


## Undoes what leads from one node to another, so that Godot does not restore it.
func _release(top: Node, scene: SceneData) -> void:
	for stored: Dictionary in scene.nodes:
		var node: Node = Paths.node(top, stored.path)
		for property: String in stored.references if node else []:
			LiveNodes.clear_reference(node, property)
	for connection: Dictionary in scene.connections:
		var from: Node = Paths.node(top, connection.from)
		var to: Node = Paths.node(top, connection.to)
		if from and to and from.has_signal(connection["signal"]):
			if from.is_connected(connection["signal"], Callable(to, connection.method)):
				from.disconnect(connection["signal"], Callable(to, connection.method))


func _restore(live: LiveNodes, migration: Migration) -> void:
	var is_wanted: Callable = func(stored: Dictionary, property: String) -> bool:
		if migration != own or property in stored.references:
			return property in stored.references
		if SceneData.is_override(stored) or property == own.notes_property:
			return true
		var is_placed: bool = (
			_waiting.has(stored.path) and property in ["transform", Migration.HOME]
		)
		var value: Variant = stored.properties[property]
		return is_placed or value is ViewportTexture or Paths.are_in(value)
	live.set_properties(migration.scene, is_wanted)
	for stored: Dictionary in migration.scene.nodes if migration == own else []:
		live.add_groups(stored)
	for connection: Dictionary in migration.scene.connections:
		var flags: int = connection.flags | (0 if migration == own else _CONNECT_INHERITED)
		live.connect_signal(connection.merged({"flags": flags}, true))


func _put_back(root: Node, stored: Dictionary) -> void:
	var node: Node = root.get_node(_waiting[stored.path])
	var parent: Node = Paths.node(root, Paths.parent(stored.path))
	_move(node, parent if parent else root, Paths.name_of(stored.path), root)
	node.get_parent().move_child(node, mini(stored.index, node.get_parent().get_child_count() - 1))
	node.remove_meta(Migration.HOME.get_file())


## The name changes while the node has no siblings and no owner, among which it could clash.
func _move(node: Node, parent: Node, name: String, root: Node) -> void:
	var owned: Array[Node] = [node]
	for inner: Node in node.find_children("*", "", true, false):
		if inner.owner == root:
			owned.append(inner)
	for each: Node in owned:
		each.owner = null
	node.get_parent().remove_child(node)
	node.name = name
	parent.add_child(node, true)
	for each: Node in owned:
		each.owner = root
