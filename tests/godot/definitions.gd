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
	var path = await _path(spawn("room.tdm"), Vector3(-4, 0, -6), Vector3(4, 0, -6))
	check(path.any(func(point): return point.z > 4), "the path is %s" % [path])


func test_navigation_leads_round_the_props_that_collide():
	var map = spawn("yard.tdm")
	for prop in [[-8, true], [0, true], [8, false]]:
		var ends = [Vector3(prop[0] - 3, 0, 0), Vector3(prop[0] + 3, 0, 0)]
		var path = await _path(map, ends[0], ends[1])
		equal(path.any(func(point): return absf(point.z) > 4), prop[1], "a detour in %s" % [path])
		var hit = await ray(ends[0] + Vector3.UP, ends[1] + Vector3.UP)
		equal(not hit.is_empty(), prop[1], "a hit at %d" % prop[0])


func test_the_scripting_sample():
	var game = load("sample.gd").new()
	var map = load("room.tdm").instantiate()
	map.name = "level"
	game.add_child(map)
	add_child(game)
	await ray(Vector3.UP, Vector3.DOWN)
	equal(game.describe_floor(Vector3(3, 1, 3)), "brush 2, stone")
	equal(game.class_of(4), "func_platform")


## In a navigation map of its own, which holds nothing of an earlier test.
func _path(map, from, to):
	var world = NavigationServer3D.map_create()
	NavigationServer3D.map_set_active(world, true)
	map.get_node("navigation").set_navigation_map(world)
	await until(func(): return NavigationServer3D.map_get_iteration_id(world) > 0)
	var find_path = NavigationServer3D.map_get_path.bind(world, from, to, true)
	await until(func(): return not find_path.call().is_empty())
	var path = Array(find_path.call())
	NavigationServer3D.free_rid(world)
	near(path[-1], to, 0.6)
	return path
