extends "res://tests/harness/test_case.gd"

## Godot logs errors when an override material goes before its node does.
var _kept = load("res://tree.tscn")
var _camera


func test_layer_weights():
	spawn("painted.tdm")
	_look_down_at(Vector3(10, 0, 2), 1.0)
	var image = await screenshot("terrain_layers")
	# Half of each in linear light.
	var mixed = Color(0.5, 0.5, 0).linear_to_srgb()
	var colors = [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, mixed]
	for strip in colors.size():
		near(_pixel(image, Vector3(strip * 4 + 1.5, 0, 2)), colors[strip], 0.05)


func test_a_normal_map_turns_with_the_map():
	var map = spawn("leaning.tdm")
	map.rotation_degrees.y = 90
	_look_down_at(Vector3(0, 0, -10), 0.0)
	var sun = DirectionalLight3D.new()
	add_child(sun)
	# The normals lean 45 degrees to the map's +X, which is now -Z.
	sun.rotation_degrees = Vector3(-45, 180, 0)
	near(_pixel(await screenshot("terrain_lit"), Vector3(0, 0, -10)), Color.WHITE, 0.1)
	sun.rotation_degrees = Vector3(-40, 0, 0)
	near(_pixel(await screenshot("terrain_unlit"), Vector3(0, 0, -10)), Color.BLACK, 0.1)


func test_a_texture_repeats_in_map_space_until_it_is_detiled():
	var map = spawn("leaning.tdm")
	map.position = Vector3(3, 0, 3)
	var quarters = Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	quarters.set_pixel(0, 0, Color.WHITE)
	var material = surfaces(map)[0].material.duplicate()
	material.set_shader_parameter("layer0", ImageTexture.create_from_image(quarters))
	surfaces(map)[0].node.material_override = material
	_look_down_at(Vector3(13, 0, 3), 1.0)
	var plain = await screenshot("terrain_tiled")
	for x in [0.5, 3.5, 8.5, 11.5]:
		near(_pixel(plain, map.position + Vector3(x, 0, 0.5)), Color.WHITE, 0.05)
		near(_pixel(plain, map.position + Vector3(x, 0, -0.5)), Color.BLACK, 0.05)
		near(_pixel(plain, map.position + Vector3(x + 4, 0, 0.5)), Color.BLACK, 0.05)
	material.set_shader_parameter("detiles", Vector4.ONE)
	var detiled = await screenshot("terrain_detiled")
	var row = range(4, 15).map(func(x): return _pixel(detiled, Vector3(x, 0, 4)).r)
	var next = range(12, 23).map(func(x): return _pixel(detiled, Vector3(x, 0, 4)).r)
	check(range(11).any(func(x): return absf(row[x] - next[x]) > 0.3), "it still repeats")


func test_scatter_is_drawn_where_it_was_placed():
	spawn("woods.tdm")
	_look_down_at(Vector3(0, 0, 90), 1.0)
	var image = await screenshot("scatter")
	near(_pixel(image, Vector3(2.7, 6, 92.7)), Color.MAGENTA, 0.05)
	near(_pixel(image, Vector3(3.3, 6, 90)), Color.BLACK, 0.05)


func _look_down_at(point, ambient):
	_camera = Camera3D.new()
	_camera.set_orthogonal(14, 0.1, 50)
	_camera.position = point + Vector3.UP * 20
	_camera.rotation_degrees.x = -90
	var environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.ambient_light_energy = ambient
	_camera.environment = environment
	add_child(_camera)


func _pixel(image, point):
	return image.get_pixelv(_camera.unproject_position(point))
