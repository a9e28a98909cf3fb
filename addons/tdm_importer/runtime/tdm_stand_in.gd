@tool
extends Node
## A map's [WorldEnvironment] or sun. It steps aside while its world has another node of its class
## that is the game's own, or that belongs to an earlier map. No property changes, so nothing of
## this is saved.

## Every [WorldEnvironment] and [DirectionalLight3D] in the tree.
const RIVALS: StringName = &"_tdm_skies_and_suns"
const StandIn := preload("tdm_stand_in.gd")

static var _is_due: bool = false

## Whether another node does its work.
var stepped_aside: bool = false


func _enter_tree() -> void:
	var tree: SceneTree = get_tree()
	# The tree is searched once. From then on it announces its new nodes.
	if not tree.node_added.is_connected(StandIn._notice):
		tree.node_added.connect(StandIn._notice)
		for type: String in ["WorldEnvironment", "DirectionalLight3D"]:
			for node: Node in tree.root.find_children("*", type, true, false):
				_notice(node)


func _notification(what: int) -> void:
	if what == Node3D.NOTIFICATION_VISIBILITY_CHANGED:
		_settle_soon()


static func _notice(node: Node) -> void:
	if node is WorldEnvironment or node is DirectionalLight3D:
		if not node.is_in_group(RIVALS):
			node.add_to_group(RIVALS)
			node.tree_exited.connect(StandIn._settle_soon)
		_settle_soon()


static func _settle_soon() -> void:
	if not _is_due:
		_is_due = true
		StandIn._settle.call_deferred()


static func _settle() -> void:
	_is_due = false
	var tree: SceneTree = Engine.get_main_loop() as SceneTree
	if tree == null:
		return
	var taken: Dictionary[Array, bool] = {}
	var stand_ins: Array[Node] = []
	for node: Node in tree.get_nodes_in_group(RIVALS):
		if node is StandIn:
			stand_ins.append(node)
		else:
			taken[_role_of(node)] = true
	for node: Node in stand_ins:
		node.stepped_aside = taken.has(_role_of(node))
		if node is WorldEnvironment:
			_offer_environment(node, not node.stepped_aside)
		elif node.is_visible_in_tree():
			RenderingServer.instance_set_visible(node.get_instance(), not node.stepped_aside)
		else:
			continue
		taken[_role_of(node)] = true


static func _role_of(node: Node) -> Array:
	return [node.get_viewport().find_world_3d(), node is WorldEnvironment]


## Godot gives a world the environment of the first node in a group that is named after the world.
static func _offer_environment(node: WorldEnvironment, offered: bool) -> void:
	var world: World3D = node.get_viewport().find_world_3d()
	var group: String = "_world_environment_%d" % world.scenario.get_id()
	if offered and node.environment:
		node.add_to_group(group)
	else:
		node.remove_from_group(group)
	var first: WorldEnvironment = node.get_tree().get_first_node_in_group(group)
	world.environment = first.environment if first else null
