extends "res://tests/harness/test_case.gd"

var camera = Camera3D.new()


func _ready():
	RenderingServer.set_default_clear_color(Color.BLACK)
	add_child(camera)


func test_a_level_with_its_wad():
	var map = spawn("maps/librequake/lqdm12.map")
	var kinds = map.report.problems.map(func(problem): return problem.kind)
	equal(kinds.filter(func(kind): return kind.begins_with("missing") or kind == "bad_wad"), [])
	await _look_from(map, "info_player_deathmatch", "lqdm12")


## Quake 3 keeps its sky's light in shader scripts, so the camera brings a lamp.
func test_a_level_with_patches():
	_in_grey("maps/openarena/dm17ish.map")
	camera.add_child(DirectionalLight3D.new())
	camera.look_at_from_position(Vector3(-6, 39, 6), Vector3(1, 34, 0))
	await _lit_screenshot("dm17ish")


func test_the_start_of_a_shipped_level():
	await _look_from(_in_grey("maps/quake/e1m1.map"), "info_player_start", "e1m1")


func test_a_house_at_two_levels():
	var map = _in_grey("maps/ufoai/af_house7.map")
	var box = bounds(map)
	camera.fov = 45
	var offset = Vector3(0.45, 0.8, 0.6) * box.size.length()
	camera.look_at_from_position(box.get_center() + offset, box.get_center())
	var pictures = []
	for level in [1, 2]:
		map.visible_level = level
		pictures.append(await _lit_screenshot("af_house7-level-%d" % level))
	check(pictures[0].get_data() != pictures[1].get_data(), "both levels look the same")


## For levels whose textures are not among the samples: the placeholder would hide the light.
func _in_grey(path):
	var map = spawn(path)
	for surface in surfaces(map).filter(func(surface): return surface.material is BaseMaterial3D):
		surface.material.albedo_texture = null
		surface.material.albedo_color = Color(0.45, 0.45, 0.45, surface.material.albedo_color.a)
	return map


func _look_from(map, classname, title):
	var is_start = func(node): return node.get_meta("_td_classname", "") == classname
	camera.global_transform = nodes(map, "Node3D").filter(is_start)[0].global_transform
	camera.position.y += 0.7
	await _lit_screenshot(title)


func _lit_screenshot(title):
	var image = await screenshot(title)
	var total = 0.0
	for y in range(0, image.get_height(), 10):
		for x in range(0, image.get_width(), 10):
			total += image.get_pixel(x, y).get_luminance()
	var mean = total * 100 / (image.get_width() * image.get_height())
	check(mean > 0.06 and mean < 0.7, "%s has a mean brightness of %f" % [title, mean])
	return image
