extends VoxelGI
## Voxel global illumination for the box of its brushes.

const TDM_BRUSH: bool = true

## The brightness of the bounced light.
@export var energy: float = 1.0
## Bakes when the map starts, unless it was baked in the editor.
@export var bake_on_build: bool = true


func _ready() -> void:
	_light.call_deferred()


func _light() -> void:
	var can_show: bool = RenderingServer.get_current_rendering_method() == "forward_plus"
	if not data and bake_on_build and can_show and is_inside_tree():
		bake(TdmIo.map_of(self))
	if data:
		data.energy = energy
