@tool
extends "tdm_stand_in.gd"
## A map's sun. The Compatibility renderer draws a light with shadows in a pass of its own, and
## adds that to the screen after tone mapping, which burns out what the ambient light has lit.
## There the renderer is given a darker colour than [code]light_color[/code] says.

## The surface for which the sun is made to match the other renderers.
const _ALBEDO: float = 0.25
const _COSINE: float = 0.7
## Stands in for the mean light of a sky that only the renderer knows.
const _USUAL_SKY: Color = Color(0.3, 0.3, 0.35)

## What [code]light_color[/code] says, and what the renderer has. Null unless the sun is dimmed.
var _stated: Variant
var _given: Variant


func _ready() -> void:
	set_process(RenderingServer.get_current_rendering_method() == "gl_compatibility")


## The game may change the sun or the sky in any frame.
func _process(_delta: float) -> void:
	_dim(get(&"light_color"))


func _get(property: StringName) -> Variant:
	return _stated if property == &"light_color" and _given == call(&"get_color") else null


func _set(property: StringName, value: Variant) -> bool:
	var is_dimmed: bool = property == &"light_color" and _stated != null and is_inside_tree()
	if is_dimmed:
		_dim(value)
	return is_dimmed


func _dim(color: Color) -> void:
	var sun: Node = self
	_stated = color
	_given = _dimmed(sun, color)
	# Setting it would make the editor draw again.
	if _given != sun.get_color():
		sun.set_color(_given)


## The colour with which the sun adds as much to the screen as it does under the other renderers.
static func _dimmed(sun: DirectionalLight3D, color: Color) -> Color:
	var environment: Environment = sun.get_world_3d().environment
	var camera: Camera3D = sun.get_viewport().get_camera_3d()
	if camera and camera.environment:
		environment = camera.environment
	if environment == null or not sun.shadow_enabled or sun.light_energy <= 0.0:
		return color
	var ambient: Color = _ambient_of(environment) * _ALBEDO
	var linear: Color = color.srgb_to_linear()
	for channel: int in 3:
		var light: float = linear[channel] * sun.light_energy * _ALBEDO * _COSINE
		var wanted: float = _shown(ambient[channel] + light, environment)
		wanted -= _shown(ambient[channel], environment)
		var share: float = 0.5
		for halving: int in range(2, 12):
			share += signf(wanted - _shown(light * share, environment)) / (1 << halving)
		linear[channel] *= share
	return linear.linear_to_srgb()


## In linear light.
static func _ambient_of(environment: Environment) -> Color:
	var color: Color = environment.ambient_light_color.srgb_to_linear()
	var source: Environment.AmbientSource = environment.ambient_light_source
	var shows_sky: bool = environment.background_mode == Environment.BG_SKY
	if source == Environment.AMBIENT_SOURCE_DISABLED:
		return Color.BLACK
	if source != Environment.AMBIENT_SOURCE_COLOR:
		var around: Color = environment.background_color.srgb_to_linear()
		if source == Environment.AMBIENT_SOURCE_SKY or shows_sky:
			around = _mean_of(environment.sky.sky_material) if environment.sky else Color.BLACK
		color = color.lerp(around, environment.ambient_light_sky_contribution)
	return color * environment.ambient_light_energy


static func _mean_of(material: Material) -> Color:
	var sky: ProceduralSkyMaterial = material as ProceduralSkyMaterial
	if sky == null:
		return _USUAL_SKY
	var mean: Color = sky.sky_top_color.lerp(sky.sky_horizon_color, 0.25)
	return mean.srgb_to_linear() * sky.energy_multiplier


## The screen value of some light. The filmic curve stands for every one that is not linear.
static func _shown(light: float, environment: Environment) -> float:
	light *= environment.tonemap_exposure
	if environment.tonemap_mode != Environment.TONE_MAPPER_LINEAR:
		light = _filmic(light) / _filmic(maxf(environment.tonemap_white, 1.0))
	return Color(light, 0, 0).linear_to_srgb().r


## John Hable's curve, with Godot's constants.
static func _filmic(light: float) -> float:
	return (light * (0.88 * light + 0.06) + 0.002) / (light * (0.88 * light + 0.6) + 0.06) - 1.0 / 30.0
