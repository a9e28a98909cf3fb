extends "res://tests/harness/test_case.gd"


func test_exported_variables_get_typed_values():
	var map = spawn("level.tdm")
	var chime = map.get_node("%p-chime")
	equal([chime.pitch, chime.mood, chime.marks, chime.made_of], [2.0, 5, 5, "brass"])
	equal(chime.beats, [1, 2])
	equal(chime.skin.resource_path, "res://textures/stone.png")
	equal(chime.follows, "p-crate")
	equal(chime.partner, map.get_node("%p-crate"))


func test_a_misfit_keeps_the_default():
	equal(spawn("level.tdm").find_by_id(4).pitch, 1.5)


func test_a_scene_is_instanced_with_its_own_defaults_at_the_entitys_place():
	var crate = spawn("level.tdm").get_node("%p-crate")
	equal([crate.pitch, crate.position, crate.has_node("Lid")], [4.0, Vector3.ZERO, true])


func test_the_projects_class_beats_the_stock_one():
	var door = spawn("level.tdm").find_by_id(6)
	equal([door.get_class(), shapes(door).size()], ["StaticBody3D", 1])


func test_func_godot_scripts_get_their_values_before_they_enter_the_tree():
	var migrated = spawn("level.tdm").find_by_id(5)
	equal(migrated.func_godot_properties.count, 3)
	equal(migrated.applied, [3, false])


func test_navigation_leads_round_clip_and_through_a_mover():
	var region = spawn("room.tdm").get_node("navigation")
	var world = region.get_navigation_map()
	var find_path = NavigationServer3D.map_get_path.bind(
		world, Vector3(-4, 0, -6), Vector3(4, 0, -6), true
	)
	await until(func(): return NavigationServer3D.map_get_iteration_id(world) > 1)
	await until(func(): return not find_path.call().is_empty())
	var path = find_path.call()
	near(path[-1], Vector3(4, 0, -6), 0.6)
	check(Array(path).any(func(point): return point.z > 4), "the path is %s" % path)


func test_the_scripting_sample():
	var game = load("sample.gd").new()
	var map = load("room.tdm").instantiate()
	map.name = "level"
	game.add_child(map)
	add_child(game)
	await ray(Vector3.UP, Vector3.DOWN)
	equal(game.describe_floor(Vector3(3, 1, 3)), "brush 2, stone")
	equal(game.class_of(4), "func_platform")
