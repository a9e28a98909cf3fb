extends Node3D
## Takes an entity along with the one that its [code]parentname[/code] names, below which this is.
## The entity keeps its place in the tree, so paths to it stay as they are.

const _PARENT: StringName = &"_td_parent"
## A longer line of parents is taken for a circle.
const _LONGEST_LINE: int = 64

var _entity: Node3D
## Where the parent last put the entity, and the entity's transform after that.
var _rest: Transform3D
var _placed: Transform3D
## How far it has moved from there by itself, as a door does.
var _own: Transform3D = Transform3D.IDENTITY


## Call it before any entity is ready, while each stands where the map drew it.
func attach(entity: Node3D, map: TdmMap) -> bool:
	var parent: Node3D = _parent_of(entity, map)
	var ancestor: Node3D = parent
	for _step: int in _LONGEST_LINE:
		ancestor = _parent_of(ancestor, map) if ancestor else null
	if ancestor:
		TdmIo.complain(entity, "its line of parents is a circle, or over %d long" % _LONGEST_LINE)
	if ancestor or not parent:
		return false
	_entity = entity
	_rest = entity.transform
	_placed = _rest
	transform = _place_in(map, parent).affine_inverse() * _place_in(map, entity)
	if entity is RigidBody3D:
		entity.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
		entity.freeze = true
	elif entity is StaticBody3D:
		# Only a kinematic body carries what stands on it.
		PhysicsServer3D.body_set_mode(entity.get_rid(), PhysicsServer3D.BODY_MODE_KINEMATIC)
	set_notify_transform(true)
	parent.add_child(self, false, INTERNAL_MODE_BACK)
	return true


func _notification(what: int) -> void:
	if not is_instance_valid(_entity) or not _entity.is_inside_tree():
		return
	if what == NOTIFICATION_TRANSFORM_CHANGED and is_inside_tree():
		_carry()
	elif what == NOTIFICATION_PREDELETE:
		_entity.queue_free()


func _carry() -> void:
	if _entity.transform != _placed:
		_own = _rest.affine_inverse() * _entity.transform
	var holder: Node3D = _entity.get_parent_node_3d()
	_rest = global_transform
	if holder:
		_rest = holder.global_transform.affine_inverse() * _rest
	_entity.transform = _rest * _own
	_placed = _entity.transform
	if _entity.has_method(&"_rest_at"):
		_entity.call(&"_rest_at", _rest)
	# The engine would hear of this only after its next step.
	if _entity is PhysicsBody3D:
		PhysicsServer3D.body_set_state(
			_entity.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, _entity.global_transform
		)


func _parent_of(entity: Node, map: TdmMap) -> Node3D:
	var found: Array[Node] = map.find_targets(entity.get_meta(_PARENT, ""))
	return found.back() as Node3D if found else null


func _place_in(map: Node, node: Node) -> Transform3D:
	if node == map or node is not Node3D:
		return Transform3D.IDENTITY
	return _place_in(map, node.get_parent()) * (node as Node3D).transform
