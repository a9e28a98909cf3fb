extends "res://tests/harness/test_case.gd"


## Each view looks across the whole hall, at the floor under the next lamp.
func test_the_nearest_lamp_shines_from_every_corner():
	spawn("hall.tdm")
	var camera = Camera3D.new()
	add_child(camera)
	for corner in [Vector3(0, 2, 0), Vector3(152, 2, 0), Vector3(0, 2, 152), Vector3(152, 2, 152)]:
		var spot = corner + (Vector3(76, 2, 76) - corner).sign() * 8 + Vector3.DOWN * 2
		camera.look_at_from_position(corner, spot)
		var image = await screenshot("many_lamps")
		var brightness = image.get_pixelv(image.get_size() / 2).get_luminance()
		check(brightness > 0.4, "the floor at %s has a brightness of %f" % [spot, brightness])
