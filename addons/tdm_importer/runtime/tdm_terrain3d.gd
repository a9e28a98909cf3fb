@tool
extends Node3D
## Holds a map's Terrain3D. It gives way to one of the game's own on the same data folder.

const _OFF_THE_ORIGIN := (
	"Terrain3D always stands at the world's origin and this map does not, so the two do not fit. "
	+ "Reset the transform of the map and of the nodes above it."
)

## The ground's collision mode, while that is switched off.
var _collision_mode: Variant
var _strokes: RefCounted


func _enter_tree() -> void:
	var ground: Node3D = get_node_or_null(^"Terrain3D")
	if ground == null:
		return
	if _collision_mode != null:
		# Terrain3D builds no collision until it is in the world, and it enters after this node.
		var restore: Callable = ground.set.bind(&"collision_mode", _collision_mode)
		ground.tree_entered.connect(restore, CONNECT_ONE_SHOT)
	if Engine.is_editor_hint():
		if _strokes == null:
			# Not preloaded, because exports leave it out.
			_strokes = load("res://addons/tdm_importer/editor/unsaved_strokes.gd").new(ground)
		# Where the map's nodes are editable, this would be saved.
		var edited: Node = get_tree().edited_scene_root
		if edited and edited.is_ancestor_of(owner) and not edited.is_editable_instance(owner):
			visible = not _has_twin(ground, edited)
	elif _has_twin(ground, get_viewport()):
		remove_child(ground)
		ground.queue_free()
	elif not global_transform.is_equal_approx(Transform3D.IDENTITY):
		push_warning("%s: %s" % [get_parent().name, _OFF_THE_ORIGIN])


## Terrain3D would leave its collision in the world when the map is taken out of the tree.
func _exit_tree() -> void:
	var ground: Node = get_node_or_null(^"Terrain3D")
	if ground and not Engine.is_editor_hint():
		_collision_mode = ground.get(&"collision_mode")
		ground.set(&"collision_mode", 0)


func _get_configuration_warnings() -> PackedStringArray:
	return [] if global_transform.is_equal_approx(Transform3D.IDENTITY) else [_OFF_THE_ORIGIN]


static func _has_twin(ground: Node, root: Node) -> bool:
	for other: Node in root.find_children("*", "Terrain3D", true, false):
		if other.get(&"data_directory").simplify_path() == ground.get(&"data_directory"):
			if not other.has_meta(&"_td_id"):
				return true
	return false
