extends "res://tests/harness/test_case.gd"
## The map is a row of one-metre cubes along X, two metres apart.


func test_each_level_shows_what_the_game_shows():
	var map = spawn("ufo.map")
	var expected = {
		1: ["always", "ground", "pond"],
		2: ["always", "ground", "pond", "second_only", "upstairs"],
		3: ["always", "crate", "ground", "pond", "upstairs"],
		0: ["always", "crate", "ground", "pond", "second_only", "upstairs"],
	}
	for level in expected:
		map.visible_level = level
		var shown = surfaces(map).filter(func(surface): return surface.node.is_visible_in_tree())
		var names = shown.map(func(surface): return surface.name.get_file())
		names.sort()
		equal(names, expected[level], "level %d" % level)
		equal(map.get_node("%tree").is_visible_in_tree(), level != 1, "the tree at %d" % level)


func test_clips_have_their_own_layers_and_levels_leave_collision_alone():
	spawn("ufo.map").visible_level = 1
	var layers = []
	for cube in 9:
		var hit = await ray(Vector3(cube * 2 + 0.5, 1.5, 0.5), Vector3(cube * 2 + 0.5, 0.5, 0.5))
		layers.append(hit.collider.collision_layer if hit else 0)
	equal(layers, [1, 1, 1, 1, 2, 4, 0, 1, 0])


func test_water_is_an_area():
	spawn("ufo.map")
	await get_tree().physics_frame
	var query = PhysicsRayQueryParameters3D.create(Vector3(12.5, 2, 0.5), Vector3(12.5, 0.5, 0.5))
	query.collide_with_areas = true
	var hit = get_viewport().find_world_3d().direct_space_state.intersect_ray(query)
	check(hit.collider is Area3D)
	equal(hit.collider.get_meta("_td_liquid"), "water")
	near(hit.position.y, 1.0)


func test_a_model_and_a_spawn_arrive():
	var map = spawn("ufo.map")
	equal(nodes(map, "CSGBox3D").size(), 1, "the number of trees")
	var start = map.get_node("%spawn")
	equal(start.get_meta("_td_properties").team, "7")
	near(-start.global_basis.z, Vector3.RIGHT)
