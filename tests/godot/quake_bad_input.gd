extends "res://tests/harness/test_case.gd"


func test_the_cube_is_built_whatever_lies_beside_it():
	for file in ["flat.map", "nameless.map", "empty_layer.map", "One Cube.MAP"]:
		var map = spawn(file)
		near(bounds(map), AABB(Vector3.ZERO, Vector3.ONE), 0.001, file)
		equal(corners(map).size(), 36, file)


func test_a_map_without_brushes_has_its_entities():
	check(spawn("no_brushes.map").get_node("%lamp") is OmniLight3D)


func test_what_is_no_level_is_an_empty_scene_with_one_note():
	for file in ["web/app.js.map", "linker.map"]:
		var map = spawn(file)
		equal(map.get_child_count(), 0)
		equal(map.report.problems.map(func(problem): return problem.severity), ["note"])


func test_only_numbered_autosaves_are_left_unbuilt():
	equal(spawn("autosave/cube.1.map").get_child_count(), 0)
	equal(corners(spawn("autosave/kept_by_hand.map")).size(), 36)
