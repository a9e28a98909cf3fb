@tool
extends LightmapGI
## The light that was baked for a map. It lends its probes to the meshes that come into the level,
## and redraws the lightmap around lamps that switch or flicker.

const Canvas := preload("light_canvas.gd")
const BakedLight := preload("tdm_baked_light.gd")
const _STEPS_PER_SECOND: float = 10.0
## How long one frame may spend on redrawing. What is left over is drawn in the next.
const _MICROSECONDS_PER_FRAME: int = 2000

## Those that are in the tree.
static var _present: Array[LightmapGI] = []

## What the importer stores about the lamps that can change, if there are any.
@export_storage var switched: Dictionary = {}

var _canvas: Canvas
## For each layer of the canvas, the lamp that switches it or null, and how it flickers.
var _lamps: Array = []
var _patterns: PackedStringArray
var _texture: Texture2DArray
var _time: float = 0.0


func _enter_tree() -> void:
	_present.append(self)
	# The editor would copy a connection to this node when it reloads the scene.
	if not get_tree().node_added.is_connected(BakedLight._notice):
		get_tree().node_added.connect(BakedLight._notice)
	if not Engine.is_editor_hint() and not _user_paths().all(has_node):
		_take_own_data(light_data.lightmap_textures)


func _exit_tree() -> void:
	_present.erase(self)


func _ready() -> void:
	for node: Node in get_viewport().find_children("*", "GeometryInstance3D", true, false):
		_lend_probes(node)
	set_process(not switched.is_empty() and not Engine.is_editor_hint())
	if is_processing():
		_canvas = Canvas.new(switched)
		_patterns = switched.patterns
		for path: NodePath in switched.lamps:
			_lamps.append(get_node_or_null(path) if path else null)


func _process(delta: float) -> void:
	_time += delta
	for layer: int in _lamps.size():
		_canvas.set_level(layer, _level_of(layer))
	if not _canvas.redraw(_MICROSECONDS_PER_FRAME):
		return
	if _texture:
		_texture.update_layer(_canvas.image, 0)
		return
	_texture = Texture2DArray.new()
	_texture.create_from_images([_canvas.image])
	_take_own_data([_texture])


## Other copies of the map share the imported data. This one's leaves out the meshes that the game
## has freed, for which Godot would ask for a new bake.
func _take_own_data(textures: Array[TextureLayered]) -> void:
	# A duplicate would also set the empty shadow mask, which Compatibility reports as an error.
	var own: LightmapGIData = LightmapGIData.new()
	own.lightmap_textures = textures
	own.set(&"probe_data", light_data.get(&"probe_data"))
	for path: NodePath in _user_paths().filter(has_node):
		own.add_user(path, Rect2(0, 0, 1, 1), 0, -1)
	light_data = own


func _user_paths() -> Array:
	return range(light_data.get_user_count()).map(light_data.get_user_path) if light_data else []


func _level_of(layer: int) -> float:
	var pattern: String = _patterns[layer]
	if pattern:
		var letter: int = pattern.unicode_at(int(_time * _STEPS_PER_SECOND) % pattern.length())
		return float(letter - ord("a")) / (ord("m") - ord("a"))
	return 1.0 if is_instance_valid(_lamps[layer]) and _lamps[layer].visible else 0.0


static func _notice(node: Node) -> void:
	if node is GeometryInstance3D:
		for light: BakedLight in _present:
			light._lend_probes(node)


## Godot gives probes only to meshes whose GI mode is dynamic, which is not the default. The flag is
## set in the renderer alone, so no scene changes.
func _lend_probes(node: Node) -> void:
	var mesh: GeometryInstance3D = node as GeometryInstance3D
	if mesh and mesh.gi_mode == GeometryInstance3D.GI_MODE_STATIC and not _is_baked(mesh):
		if mesh.get_viewport() == get_viewport():
			var flag: int = RenderingServer.INSTANCE_FLAG_USE_DYNAMIC_GI
			RenderingServer.instance_geometry_set_flag(mesh.get_instance(), flag, true)


func _is_baked(node: GeometryInstance3D) -> bool:
	var mesh: ArrayMesh = node.mesh as ArrayMesh if node is MeshInstance3D else null
	return (
		mesh != null
		and node.has_meta(&"_td_id")
		and mesh.get_surface_count() > 0
		and mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_TEX_UV2 != 0
	)
