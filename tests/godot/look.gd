extends "res://tests/harness/test_case.gd"

const LEFT = Vector2i(32, 64)
const RIGHT = Vector2i(96, 64)

var camera = Camera3D.new()


## The camera sees just the 4 m square of a wall, under even white light.
func _ready():
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.fov = 90
	camera.position.z = 2
	add_child(camera)


func test_paint():
	_shows(await _picture("paint"), LEFT, Color.YELLOW)


func test_paint_leaves_a_transparent_material_visible():
	_shows(await _picture("painted_glass"), LEFT, Color.YELLOW)


func test_blending_follows_vertex_alpha():
	var image = await _picture("blend")
	for x in [8, 40, 64, 120]:
		var share = (x + 0.5) / 128
		var mixed = Color(1 - share, share, 0)
		_shows(image, Vector2i(x, 64), mixed if _shades_in_srgb() else mixed.linear_to_srgb())


func test_an_unpainted_blend_shows_its_base():
	_shows(await _picture("unpainted_blend"), RIGHT, Color.RED)


func test_displacement_alphas():
	var image = await _picture("displaced")
	_shows(image, Vector2i(64, 32), Color.GREEN)
	check(image.get_pixel(64, 126).r > 0.9 and image.get_pixel(64, 126).g < 0.25)


## The second material's normals lean 45 degrees to the right, which is where the sun is.
func test_blending_keeps_normal_maps():
	camera.environment.ambient_light_energy = 0
	_add_sun().rotation_degrees.y = 75
	var image = await _picture("bumpy_blend")
	near(image.get_pixel(0, 64).srgb_to_linear().r, cos(deg_to_rad(75)), 0.1)
	near(image.get_pixel(127, 64).srgb_to_linear().r, cos(deg_to_rad(30)), 0.1)


func test_decals_cover_their_wall_from_near_and_far():
	spawn("decals.tdm")
	for distance in [2.0, 30.0, 110.0]:
		camera.fov = rad_to_deg(2 * atan(1 / distance))
		camera.look_at_from_position(Vector3(0, 0.6, 0.8) * distance, Vector3.ZERO)
		if distance > 100:
			camera.set_orthogonal(2, 0.05, 500)
		var image = await screenshot("decals")
		var bare = 0
		for index in 128 * 128:
			bare += int(image.get_pixel(index % 128, index >> 7).r > 0.2)
		equal(bare, 0, "the wall's pixels from %d m" % distance)
		_shows(image, LEFT, Color.GREEN)
		_shows(image, RIGHT, Color.BLUE)


func test_decals_blend_unless_they_are_cut_out():
	var image = await _picture("soft_decals")
	var mixed = Color(155 / 255.0, 100 / 255.0, 0)
	_shows(image, LEFT, mixed if _shades_in_srgb() else mixed.linear_to_srgb())
	_shows(image, RIGHT, Color.GREEN)


func test_baked_light():
	camera.position += Vector3(100, 0, 100)
	var mover = MeshInstance3D.new()
	mover.mesh = QuadMesh.new()
	mover.material_override = StandardMaterial3D.new()
	mover.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	mover.position = Vector3(101, 1, 100)
	add_child(mover)
	var image = await _picture("baked")
	_shows(image, Vector2i(32, 96), Color.RED)
	_shows(image, Vector2i(96, 96), Color.GREEN)
	_shows(image, Vector2i(32, 32), Color.BLUE)
	_shows(image, Vector2i(96, 32), Color.BLUE)


func test_the_sun_steps_aside_and_returns():
	camera.environment.ambient_light_energy = 0
	_shows(await _picture("sunny"), LEFT, Color.RED)
	var own = _add_sun()
	own.light_color = Color.BLUE
	_shows(await screenshot("own_sun"), LEFT, Color.BLUE)
	own.free()
	_shows(await screenshot("sunny"), LEFT, Color.RED)


func _add_sun():
	var sun = DirectionalLight3D.new()
	add_child(sun)
	return sun


func _picture(title):
	spawn(title + ".tdm")
	return await screenshot(title)


func _shows(image, pixel, color):
	near(image.get_pixelv(pixel), color, 0.06, "the pixel at %s" % pixel)


func _shades_in_srgb():
	return RenderingServer.get_current_rendering_method() == "gl_compatibility"
