extends "res://tests/harness/test_case.gd"


func test_a_screenshot_shows_the_scene():
	var box = MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.material_override = StandardMaterial3D.new()
	box.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	box.material_override.albedo_color = Color.RED
	box.position.z = -3
	add_child(box)
	add_child(Camera3D.new())
	var image = await screenshot("harness")
	near(image.get_pixelv(image.get_size() / 2), Color.RED, 0.05)
