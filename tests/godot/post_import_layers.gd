extends "res://tests/harness/test_case.gd"


func test_a_headless_import_keeps_the_images_of_a_texture_array():
	for map in ["plain.tdm", "kept.tdm"]:
		var layers = surfaces(spawn(map))[0].material.next_pass.get_shader_parameter("layers")
		equal(layers.get_layers(), 2, map)
		equal(layers.get_layer_data(1).get_pixel(0, 0).b8, 3, map)


func test_a_headless_import_keeps_the_instances_of_a_multimesh():
	var rocks = nodes(spawn("kept.tdm"), "MultiMeshInstance3D")[0]
	near(
		rocks.global_transform * rocks.multimesh.get_instance_transform(0).origin, Vector3(2, 0, 0)
	)
