extends GPUParticles3D
## Particles with a ready-made look.

const TDM_KEYS: Dictionary = {"amount": 32, "lifetime": 2.0, "one_shot": false}
const TDM_OUTPUTS: Array[String] = ["finished"]
const TDM_MAIN_INPUT: String = "toggle"
const TDM_SPATIAL: Array[String] = ["area"]
## For each effect: speed upwards, spread in degrees, gravity, size and tint.
const _LOOKS: Dictionary[String, Array] = {
	"rise": [1.0, 20.0, 0.0, 0.12, Color.WHITE],
	"fire": [0.6, 15.0, 0.4, 0.45, Color(1.0, 0.42, 0.1)],
	"smoke": [0.6, 18.0, 0.1, 0.9, Color(0.4, 0.4, 0.4, 0.5)],
	"sparks": [4.0, 60.0, -9.8, 0.06, Color(1.0, 0.8, 0.4)],
	"rain": [-9.0, 1.0, -2.0, 0.02, Color(0.7, 0.8, 1.0, 0.6)],
}

## Emits from the start.
@export var start_emitting: bool = false
## The look.
@export_enum("rise", "fire", "smoke", "sparks", "rain") var effect: String = "rise"
## Multiplies the effect's colour.
@export var color: Color = Color.WHITE
## The width of a particle in metres. 0: the effect's own.
@export var size: float = 0.0
## Whether particles add light or cover. `auto` adds for fire and sparks.
@export_enum("auto", "add", "mix") var blend: String = "auto"
## The box that rain falls from, in metres.
@export var area: Vector3 = Vector3(10, 1, 10)

var _is_one_shot: bool = false


func _ready() -> void:
	var look: Array = _LOOKS.get(effect, _LOOKS["rise"])
	var width: float = size if size > 0.0 else look[3]
	if not process_material:
		process_material = _motion(look)
		var reach: float = absf(look[0]) * lifetime + absf(look[2]) * lifetime * lifetime / 2.0
		var source: Vector3 = area.abs() if effect == "rain" else Vector3.ZERO
		visibility_aabb = AABB(-source / 2.0, source).grow(reach + width)
	if not draw_pass_1:
		draw_pass_1 = _sprite(width)
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	_is_one_shot = one_shot
	emitting = start_emitting


## Begins to emit.
func start() -> void:
	one_shot = _is_one_shot
	explosiveness = 0.0
	emitting = true


## Emits no more.
func stop() -> void:
	emitting = false


## Starts or stops.
func toggle() -> void:
	if emitting:
		stop()
	else:
		start()


## Emits all its particles at once.
func burst() -> void:
	one_shot = true
	explosiveness = 1.0
	restart()


func _motion(look: Array) -> ParticleProcessMaterial:
	var motion: ParticleProcessMaterial = ParticleProcessMaterial.new()
	motion.direction = Vector3.UP * signf(look[0])
	motion.initial_velocity_min = absf(look[0]) * 0.7
	motion.initial_velocity_max = absf(look[0])
	motion.spread = look[1]
	motion.gravity = Vector3.UP * look[2]
	motion.color = look[4] * color
	var fade: GradientTexture1D = GradientTexture1D.new()
	fade.gradient = _fade()
	motion.color_ramp = fade
	if effect == "rain":
		motion.emission_shape = ParticleProcessMaterial.EMISSION_SHAPE_BOX
		motion.emission_box_extents = area.abs() / 2.0
	return motion


func _sprite(width: float) -> QuadMesh:
	var dot: GradientTexture2D = GradientTexture2D.new()
	dot.gradient = _fade()
	dot.fill = GradientTexture2D.FILL_RADIAL
	dot.fill_from = Vector2(0.5, 0.5)
	dot.fill_to = Vector2(1.0, 0.5)
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_texture = dot
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	if blend == "add" or (blend == "auto" and effect in ["fire", "sparks"]):
		material.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var is_rain: bool = effect == "rain"
	material.billboard_mode = (
		BaseMaterial3D.BILLBOARD_FIXED_Y if is_rain else BaseMaterial3D.BILLBOARD_PARTICLES
	)
	var quad: QuadMesh = QuadMesh.new()
	quad.size = Vector2(width, width * (20.0 if is_rain else 1.0))
	quad.material = material
	return quad


func _fade() -> Gradient:
	var gradient: Gradient = Gradient.new()
	gradient.colors = [Color.WHITE, Color(Color.WHITE, 0.0)]
	return gradient
