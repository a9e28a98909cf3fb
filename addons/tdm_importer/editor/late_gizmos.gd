@tool
extends Node
## Has the gizmos of a refreshed scene made in the frame after the one that shows it.
##
## Those of a map's meshes and shapes take longer than all the rest of a refresh. Nodes ask a group
## for them, in which this node takes the place of the 3D editor meanwhile.

const _GROUP: StringName = &"_spatial_editor_group"
const _REQUEST: StringName = &"_request_gizmo_for_id"
## While the tree has this, a map leaves the colouring of its shapes to this node.
const _COLORS_WAIT: StringName = &"_td_colors_wait"

var _editor: Node
## The instance ids of the nodes that have asked.
var _waiting: Dictionary[int, bool] = {}


## Keeps requests back until [method release_soon].
func hold() -> void:
	if get_tree().process_frame.is_connected(_release):
		get_tree().process_frame.disconnect(_release)
	for node: Node in get_tree().get_nodes_in_group(_GROUP):
		if node.is_class("Node3DEditor") and node.has_method(_REQUEST):
			_editor = node
			_editor.remove_from_group(_GROUP)
			add_to_group(_GROUP)
			# A new colour has a shape built again, which is free only before Jolt's first build.
			if ProjectSettings.get_setting("physics/3d/physics_engine") != "Jolt Physics":
				get_tree().set_meta(_COLORS_WAIT, true)


func release_soon() -> void:
	if is_in_group(_GROUP) and not get_tree().process_frame.is_connected(_release):
		get_tree().process_frame.connect(_release, CONNECT_ONE_SHOT)


func _release() -> void:
	remove_from_group(_GROUP)
	_editor.add_to_group(_GROUP)
	get_tree().remove_meta(_COLORS_WAIT)
	for id: int in _waiting:
		_request_gizmo_for_id(id)
	_waiting.clear()


func _request_gizmo_for_id(id: int) -> void:
	if is_in_group(_GROUP):
		_waiting[id] = true
		return
	var node: Node3D = instance_from_id(id) as Node3D
	if node == null or not node.is_inside_tree() or node.get_gizmos():
		return
	if node.has_method(&"_color_shapes"):
		node.call(&"_color_shapes")
	# Godot draws a new gizmo at once if its node is visible, and in any case again afterwards.
	var is_costly: bool = node is CollisionShape3D or node is OccluderInstance3D
	var hides: bool = is_costly and node.visible and node.get_script() == null
	if hides:
		node.hide()
	_editor.call(_REQUEST, id)
	if hides:
		node.show()


func _set_subgizmo_selection(node: Object, gizmo: Object, id: int, to: Transform3D) -> void:
	_editor.call(&"_set_subgizmo_selection", node, gizmo, id, to)


func _clear_subgizmo_selection(node: Object) -> void:
	_editor.call(&"_clear_subgizmo_selection", node)
