@tool
extends RefCounted
## Puts imported maps in the place of func_godot's map nodes, and back.
##
## What a scene has tied to a built node goes to its counterpart: the node of the same name, or the
## nearest entity of the same class.

## What could not be carried over.
var losses: PackedStringArray = []

var _scene: Node
## The instance that replaces each map node.
var _instances: Dictionary[Node, Node]
## The counterpart of each node that goes, or null.
var _replaced: Dictionary = {}
## The nodes that were added by hand, each with the parent that it gets.
var _carried: Dictionary[Node, Node] = {}
## The steps in order, each as what does it and what undoes it.
var _steps: Array[Array] = []
var _built_name := RegEx.create_from_string(r"^(?:entity_(?:\d+_(.+)|.+)|(?:layer|group)_\d+.*)$")
var _is_applied: bool = false
## The nodes that are out of the tree while the swap is applied.
var _removed: Array[Node] = []


func _init(scene: Node, instances: Dictionary[Node, Node]) -> void:
	_scene = scene
	_instances = instances
	for old: Node in instances:
		if old != scene and not is_inherited(old):
			_replaced[old] = instances[old]
		_pair_children(old, instances[old])
	var holders: Array = [scene] + Array(scene.find_children("*"))
	var owned: Array = holders.filter(func(node: Node) -> bool: return node.owner == scene)
	# Nodes lose their owner when they leave the tree, so this is undone last.
	_steps.append([Callable(), _own.bind(scene, owned)])
	for old: Node in instances:
		_plan_nodes(old, instances[old])
	var staying: Array = owned.filter(func(node: Node) -> bool: return not _goes(node))
	_steps.append([_own.bind(scene, staying + instances.values()), Callable()])
	for holder: Node in holders:
		_plan_connections(holder)
		if holder == scene or (holder.owner == scene and not _goes(holder)):
			_plan_properties(holder)
			if holder is AnimationMixer:
				_plan_tracks(holder)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for node: Variant in Array(_removed) if _is_applied else _instances.values():
			if is_instance_valid(node) and node.get_parent() == null:
				node.free()


## Whether [param node] comes from a scene that its owner inherits, and so cannot be removed.
static func is_inherited(node: Node) -> bool:
	var scene: Node = node.owner
	if scene == null or not ResourceLoader.exists(scene.scene_file_path):
		return false
	var path: String = "./%s" % scene.get_path_to(node)
	var state: SceneState = load(scene.scene_file_path).get_state().get_base_scene_state()
	while state:
		for index: int in state.get_node_count():
			if str(state.get_node_path(index)) == path:
				return true
		state = state.get_base_scene_state()
	return false


func apply() -> void:
	_is_applied = true
	EditorInterface.get_selection().clear()
	for step: Array in _steps:
		if step[0].is_valid():
			step[0].call()


func revert() -> void:
	_is_applied = false
	EditorInterface.get_selection().clear()
	for index: int in range(_steps.size() - 1, -1, -1):
		if _steps[index][1].is_valid():
			_steps[index][1].call()


func _goes(node: Node) -> bool:
	return node in _replaced


## Pairs what is below [param old] with what is below [param fresh], the nearest counterpart above.
func _pair_children(old: Node, fresh: Node) -> void:
	var free: Dictionary[String, Array] = {}
	for entity: Node in fresh.get_children():
		free.get_or_add(entity.get_meta(&"_td_classname", ""), []).append(entity)
	for child: Node in old.get_children():
		if child.owner == null:
			continue
		var built: RegExMatch = _built_name.search(child.name)
		var twin: Node = fresh.get_node_or_null(NodePath(child.name))
		if twin == null and built and built.get_string(1):
			twin = _take_nearest(free.get(built.get_string(1), []), child)
		if twin == null and built == null and child.owner == _scene:
			# What was added below a node that stays needs no new parent.
			if _goes(old):
				_carried[child] = fresh
			continue
		_replaced[child] = twin
		if child.get_child_count() > 0:
			_pair_children(child, twin if twin else fresh)


func _take_nearest(entities: Array, old: Node) -> Node:
	var nearest: int = 0
	for index: int in entities.size():
		if _distance(entities[index], old) < _distance(entities[nearest], old):
			nearest = index
	return entities.pop_at(nearest) if entities else null


func _distance(a: Node, b: Node) -> float:
	return a.position.distance_squared_to(b.position) if a is Node3D and b is Node3D else 0.0


func _plan_nodes(old: Node, fresh: Node) -> void:
	if not _goes(old):
		# A root or an inherited node cannot become an instance, so it holds one.
		_plan_script_removal(old)
		var built: Array = Array(old.get_children()).filter(_goes)
		built.reverse()
		built.map(_plan_removal)
		_steps.append([_place.bind(fresh, old, 0), old.remove_child.bind(fresh)])
	else:
		for property: String in [
			"name", "transform", "visible", "process_mode", "unique_name_in_owner"
		]:
			fresh.set(property, old.get(property))
		for group: StringName in old.get_groups():
			if not group.begins_with("_"):
				fresh.add_to_group(group, true)
		var parent: Node = old.get_parent()
		_plan_removal(old)
		_steps.append(
			[_place.bind(fresh, parent, old.get_index()), parent.remove_child.bind(fresh)]
		)
	for node: Node in _carried:
		if old.is_ancestor_of(node):
			_plan_carrying(node, _carried[node])


func _plan_script_removal(node: Node) -> void:
	if node != _scene:
		losses.append(
			"%s keeps its script, which you can remove in the inherited scene." % node.name
		)
		return
	var values: Dictionary = {}
	for property: Dictionary in node.get_script().get_script_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			values[property.name] = node.get(property.name)
	_steps.append([node.set_script.bind(null), _restore.bind(node, node.get_script(), values)])


func _plan_removal(node: Node) -> void:
	var parent: Node = node.get_parent()
	_removed.append(node)
	_steps.append([parent.remove_child.bind(node), _place.bind(node, parent, node.get_index())])


func _plan_carrying(node: Node, parent: Node) -> void:
	var before: Node = node.get_parent()
	_steps.append([_place.bind(node, parent, -1), _place.bind(node, before, node.get_index())])
	_open(parent)
	if node is Node3D and parent is Node3D and _replaced.get(before, parent) != parent:
		var kept: Transform3D = before.transform * node.transform
		_steps.append([node.set_transform.bind(kept), node.set_transform.bind(node.transform)])


## Godot saves what is tied to a node inside an instance only if the instance is editable.
func _open(node: Node) -> void:
	while node.owner and node.owner != _scene:
		node = node.owner
		_steps.append([_set_editable.bind(_scene, node), Callable()])


func _plan_connections(source: Node) -> void:
	for declared: Dictionary in source.get_signal_list():
		for link: Dictionary in source.get_signal_connection_list(declared.name):
			var target: Node = link.callable.get_object() as Node
			if link.flags & CONNECT_PERSIST and target and _goes(source) != _goes(target):
				_plan_connection(source, target, link)


func _plan_connection(source: Node, target: Node, link: Dictionary) -> void:
	var old: Callable = link.callable
	var from: Node = _replaced.get(source, source)
	var to: Node = _replaced.get(target, target)
	var name: StringName = link.signal.get_name()
	_steps.append([source.disconnect.bind(name, old), source.connect.bind(name, old, link.flags)])
	if (
		from == null
		or to == null
		or not from.has_signal(name)
		or not to.has_method(old.get_method())
	):
		losses.append(
			"the connection of %s from %s to %s is lost." % [name, source.name, target.name]
		)
		return
	var fresh := Callable(to, old.get_method())
	if old.get_unbound_arguments_count() > 0:
		fresh = fresh.unbind(old.get_unbound_arguments_count())
	fresh = fresh.bindv(old.get_bound_arguments())
	_steps.append([from.connect.bind(name, fresh, link.flags), from.disconnect.bind(name, fresh)])
	if from != source:
		_open(from)


func _plan_properties(holder: Node) -> void:
	for property: Dictionary in holder.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE == 0:
			continue
		var value: Variant = holder.get(property.name)
		var targets: Array = (value if value is Array else [value]).map(_target_of.bind(holder))
		if targets.any(_goes) or (_carried.has(holder) and value is NodePath and targets[0]):
			var retarget: Callable = _retarget.bind(holder, property.name, value, targets)
			_steps.append([retarget, holder.set.bind(property.name, value)])
			_note_lost(targets, "%s of %s" % [property.name, holder.name])
	if holder is LightmapGI and holder.light_data:
		losses.append("%s has to be baked again." % holder.name)


func _plan_tracks(mixer: AnimationMixer) -> void:
	var base: Node = mixer.get_node_or_null(mixer.root_node)
	for name: StringName in mixer.get_animation_list() if base else PackedStringArray():
		var animation: Animation = mixer.get_animation(name)
		for track: int in animation.get_track_count():
			var path: NodePath = animation.track_get_path(track)
			var target: Node = _target_of(path, base)
			if target and _goes(target):
				var retarget: Callable = _retarget_track.bind(animation, track, base, path, target)
				_steps.append([retarget, animation.track_set_path.bind(track, path)])
				_note_lost([target], "a track of %s" % name)


func _note_lost(targets: Array, what: String) -> void:
	for target: Node in targets.filter(_goes):
		if _replaced[target] == null:
			losses.append("%s refers to %s, which has no counterpart." % [what, target.name])


func _target_of(value: Variant, base: Node) -> Node:
	if value is NodePath:
		return base.get_node_or_null(value) if value.get_name_count() > 0 else null
	return value as Node if is_instance_valid(value) else null


func _retarget(holder: Node, property: String, value: Variant, targets: Array) -> void:
	var items: Array = value.duplicate() if value is Array else [value]
	for index: int in items.size():
		if targets[index]:
			items[index] = _moved(items[index], holder, targets[index])
	holder.set(property, items if value is Array else items[0])


func _retarget_track(
	animation: Animation, track: int, base: Node, path: NodePath, old: Node
) -> void:
	animation.track_set_path(track, _moved(path, base, old))


## A node or a path from [param base], as it is once [param old] has been replaced.
func _moved(value: Variant, base: Node, old: Node) -> Variant:
	var fresh: Node = _replaced.get(old, old)
	if value is not NodePath:
		return fresh
	base = _replaced.get(base, base)
	if fresh == null or base == null:
		return value
	var property: String = value.get_concatenated_subnames() if value.get_subname_count() else ""
	return NodePath(str(base.get_path_to(fresh)) + (":" + property if property else ""))


static func _place(node: Node, parent: Node, index: int) -> void:
	if node.get_parent():
		node.owner = null
		node.get_parent().remove_child(node)
	parent.add_child(node, true)
	parent.move_child(node, mini(index, parent.get_child_count() - 1))


static func _own(scene: Node, nodes: Array) -> void:
	for node: Node in nodes:
		node.owner = scene


static func _set_editable(scene: Node, instance: Node) -> void:
	scene.set_editable_instance(instance, true)


static func _restore(node: Node, script: Script, values: Dictionary) -> void:
	node.set_script(script)
	for property: String in values:
		node.set(property, values[property])
