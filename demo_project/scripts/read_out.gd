extends Label
## Names the id and the material of what is under the crosshair.

## Looks along the crosshair.
@export var sight: RayCast3D

var map: TdmMap


func _physics_process(_delta: float) -> void:
	text = _describe(sight.get_collider())


func _describe(collider: Object) -> String:
	if collider == null:
		return ""
	var hit: Dictionary = {
		"collider": collider,
		"position": sight.get_collision_point(),
		"normal": sight.get_collision_normal(),
	}
	var source: Dictionary = map.source_of(hit)
	if source:
		return "_td_id %d    %s" % [source.id, source.material]
	# Scattered props have no faces in the map, but their bodies have the id of their set.
	if collider.has_meta(&"_td_id"):
		return "_td_id %d" % collider.get_meta(&"_td_id")
	return ""
