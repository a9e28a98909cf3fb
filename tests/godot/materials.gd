extends "res://tests/harness/test_case.gd"


func test_the_projects_own_material_wins_over_an_image():
	equal(_material("painted"), load("res://textures/painted.tres"))


func test_an_image_takes_its_pbr_siblings():
	var material = _material("pbr")
	equal(material.albedo_texture.resource_path, "res://textures/pbr.png")
	for map in ["normal", "roughness", "metallic", "emission", "ao"]:
		equal(material.get(map + "_texture").resource_path, "res://textures/pbr_%s.png" % map)
	check(material.normal_enabled and material.emission_enabled and material.ao_enabled)
	near(material.metallic, 1.0)


func test_names_match_whatever_their_letter_case():
	var texture = _material("stone walls/WIDE").albedo_texture
	equal(texture.resource_path, "res://textures/Stone Walls/Wide.PNG")


func test_uvs_use_the_real_texture_size():
	near(_uv_span("stone walls/WIDE"), Vector2(64.0 / 128, 64.0 / 32))
	near(_uv_span("painted"), Vector2(64.0 / 16, 64.0 / 256))


func test_an_image_is_drawn():
	var color = (await _look_at_box(2, "material-image")).get_pixel(0, 0)
	check(color.r > 0.3 and color.g < 0.2 and color.b < 0.2, "%s is not red" % color)


func test_a_missing_material_is_a_patterned_placeholder():
	var image = await _look_at_box(3, "material-placeholder")
	var reds = range(image.get_width()).map(func(x): return image.get_pixel(x, 0).r)
	check(reds.max() - reds.min() > 0.1, "the placeholder is plain")


func _material(title):
	return surfaces(spawn("level.tdm"), title)[0].material


## How many repeats cover the top of a box, which is 64 units square.
func _uv_span(material):
	var top = corners(spawn("level.tdm"), material).filter(func(c): return c.normal.y > 0.9)
	return top.reduce(func(span, c): return span.expand(c.uv), Rect2(top[0].uv, Vector2.ZERO)).size


## A strip of the picture that lies wholly on the top of one box.
func _look_at_box(index, title):
	spawn("level.tdm")
	var camera = Camera3D.new()
	camera.add_child(DirectionalLight3D.new())
	add_child(camera)
	camera.position = Vector3(1, 4, index * 4 + 1)
	camera.rotation_degrees.x = -90
	var image = await screenshot(title)
	return image.get_region(Rect2i(image.get_size() / 2 - Vector2i(150, 20), Vector2i(300, 1)))
