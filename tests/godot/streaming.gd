extends "res://tests/harness/test_case.gd"

const Guard = preload("res://entities/guard.gd")


## Jumps and moves on in one call, as a player's script may.
class Jumper:
	extends Guard

	var goal

	func _physics_process(delta):
		if goal != null:
			position = goal
			velocity.y = -90
			goal = null
		super(delta)


var camera = Camera3D.new()


func _init():
	add_child(camera)


# On the WorkerThreadPool, about one load in 2,500 leaves an object behind.
func test_reading_files_keeps_no_objects():
	ResourceSaver.save(Resource.new(), "user://empty.res")
	var reader = load("res://addons/tdm_importer/runtime/reader.gd").new()
	var read = func(_at): return reader.read("user://empty.res", ResourceLoader.CACHE_MODE_IGNORE)
	var before = Performance.get_monitor(Performance.OBJECT_COUNT)
	var loaded = range(1000).all(
		func(_round): return range(8).map(read).all(func(reading): return reading.take() != null)
	)
	reader.stop()
	equal([loaded, Performance.get_monitor(Performance.OBJECT_COUNT)], [true, before])


func test_what_is_near_is_loaded_and_announced_in_either_storage():
	for path in ["scene.tdm", "cells.tdm"]:
		camera.position = Vector3.ZERO
		var map = spawn(path)
		var areas = {}
		var streamer = map.get_node("streamer")
		streamer.area_loaded.connect(func(key, box): areas[key] = box)
		streamer.area_unloaded.connect(func(key, _box): check(areas.erase(key)))
		await _visit(map, Vector3.ZERO)
		near(areas[Vector3i(0, -1, 0)], AABB(Vector3(-8, -1, -8), Vector3(16, 1, 16)))
		# The floor ends at 8 m. It is let go 32 + 4 m from there, and comes back at 32.
		for stop in [[43, true], [45, false], [41, false], [39, true], [700, false]]:
			await _visit(map, Vector3(stop[0], 0, 0))
			equal(areas.has(Vector3i(0, -1, 0)), stop[1], "the floor from %s m" % stop[0])
		check(areas and areas.values().all(func(box): return box.position.x > 650))
		var is_whole = path == "scene.tdm"
		equal(nodes(map, "MultiMeshInstance3D").size(), 8 if is_whole else 1)
		equal((await _down(100, 0)).is_empty(), not is_whole)
		equal(map.find_by_id(25).get_meta("_td_classname"), "func_detail")
		map.free()


func test_it_follows_its_path_or_the_camera_or_the_player_start():
	camera.free()
	var map = spawn("cells.tdm")
	check(await _down(0, 0), "the first frame has no floor at the start")
	var marker = Node3D.new()
	marker.position.x = 200
	add_child(marker)
	map.get_node("streamer").camera_path = marker.get_path()
	await _settle(map)
	equal([(await _down(0, 0)).size() > 0, (await _down(200, 0)).size() > 0], [false, true])


func test_sources_layers_and_overrides():
	var map = spawn("dressed.tscn")
	map.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(5, 3, 7))
	var post = {"id": 2, "material": "", "model": "res://post.tscn"}
	var cases = [
		[0, 0, 0, {"id": 10, "material": "dev/grey"}],
		[100, 0, 0, {"id": 11, "material": "dev/orange"}],
		[103, 3, 2, {"id": 26, "material": "dev/blue"}],
		[300, -6, 2, post],
		[50, 105, 0, {"id": 30, "material": "dev/grey"}],
		[750, 105, 0, {"id": 31, "material": "dev/grey"}],
		[817.3, 6.4, 17.3 / 8, {"id": 3, "material": "dev/green"}],
	]
	for case in cases:
		var spot = Vector3(case[0], case[2], case[1])
		await _visit(map, map.to_global(spot))
		var hit = await ray(map.to_global(spot + Vector3.UP), map.to_global(spot + Vector3.DOWN))
		near(map.to_local(hit.position), spot, 0.01)
		equal(map.source_of(hit), case[3])
		if case[3].id in [10, 11, 30, 31]:
			equal([hit.collider.collision_layer, hit.collider.get_meta("sound")], [9, "stone"])
			check(hit.collider.is_in_group("ground") and hit.collider.get_parent().name == "worldspawn")
		elif case[3].id == 2:
			equal([hit.collider.collision_layer, hit.collider.collision_mask], [17, 0])
	var hole = Vector3(820.5, 0, 0.5)
	equal(await ray(map.to_global(hole + Vector3.UP * 9), map.to_global(hole)), {})
	var walkable = Array(map.get_node("navigation").navigation_mesh.get_vertices())
	check(walkable.any(func(point): return point.x > 830), "the far end cannot be walked on")
	map.free()
	map = spawn("scene.tdm")
	equal(map.source_of(await _down(300, -6)), post)


func test_a_node_that_a_scene_has_moved_is_solid_in_its_new_place():
	var map = _outside_the_tree()
	map.find_by_id(25).position.x -= 100
	add_child(map)
	await _settle(map)
	near((await _down(3, 3)).position.y, 2, 0.01)
	equal(await _down(200, 4), {})


func test_the_maps_own_bodies_wait_for_their_ground():
	var map = spawn("cells.tdm")
	var far = map.get_node("%far_crate")
	var guard = map.get_node("%guard")
	far.linear_velocity = Vector3(1, 0, 0)
	await _frames(90)
	near(far.position, Vector3(300, 3, 0))
	near(guard.position, Vector3(400, 3, 0))
	equal(await _down(300, 4), {})
	await _visit(map, Vector3(300, 0, 0))
	await _frames(90)
	near(far.position.y, 0.5, 0.05)
	check(far.position.x > 300.5, "it lost its velocity")
	await _visit(map, Vector3(400, 0, 0))
	await _frames(90)
	near(guard.position.y, 0, 0.05)
	for crate in [far, map.get_node("%near_crate")]:
		near(crate.position.y, 0.5, 0.05)
		check(crate.freeze)
	guard.position = Vector3(600, 0.1, 0)
	await _frames(60)
	near(guard.position.y, 0.1, 0.01)
	map.get_node("streamer").free()
	check(not far.freeze and not guard.axis_lock_linear_y)


func test_the_games_bodies_have_ground_wherever_they_go():
	var map = spawn("cells.tdm")
	var jumper = Jumper.new()
	var ball = RigidBody3D.new()
	ball.add_child(CollisionShape3D.new())
	ball.get_child(0).shape = SphereShape3D.new()
	ball.position = Vector3(700, 0.5, 0)
	jumper.position = Vector3(200, 0, 3)
	jumper.add_to_group("player")
	add_child(jumper)
	add_child(ball)
	await _frames(30)
	near(jumper.position.y, 0, 0.05)
	near(ball.position.y, 0.5, 0.05)
	jumper.goal = Vector3(600, 0.1, 0)
	var there = Transform3D(Basis(), Vector3(100, 0.5, -3))
	PhysicsServer3D.body_set_state(ball.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM, there)
	await _frames(30)
	near(jumper.position, Vector3(600, 0, 0), 0.05)
	near(ball.position, there.origin, 0.05)
	# The destination is a little inside the floor, which the teleporter has to find.
	jumper.goal = Vector3(-6, 1.6, 6)
	await _frames(30)
	near(jumper.position, Vector3(500, 0, 0), 0.3)
	check(jumper.is_on_floor() and jumper.position.y > -0.05)
	equal(nodes(map, "MultiMeshInstance3D").size(), 1, "what is drawn")
	ball.free()
	await _settle(map)
	equal(await _down(100, 0), {})


func test_a_path_leads_across_tiles_of_navigation():
	var map = spawn("tiled.tdm")
	map.get_node("streamer").load_radius = 100
	var from = Vector3(-5, 0, 45)
	var to = Vector3(140, 0, 45)
	await _visit(map, Vector3(64, 0, 45))
	var world = map.get_world_3d().navigation_map
	var path = func(): return NavigationServer3D.map_get_path(world, from, to, true)
	await until(func(): return path.call() and path.call()[-1].distance_to(to) < 1)
	near(path.call()[0], from, 1)
	var nearest = NavigationServer3D.map_get_closest_point(world, Vector3(64, 0, 45))
	check(Vector2(nearest.x - 64, nearest.z - 45).length() > 0.5, "the post is not in the way")
	await _visit(map, Vector3(0, 0, 1500))
	equal(_names(nodes(map.get_node("navigation"), "NavigationRegion3D")), ["tile_0_23"])


func test_a_game_can_ask_for_a_place_at_once():
	var map = spawn("cells.tdm")
	var streamer = map.get_node("streamer")
	streamer.load_collision(Vector3(700, 0, 0))
	streamer.load_around(Vector3(200, 0, 0))
	equal(nodes(map, "MultiMeshInstance3D").size(), 1)
	check(await _down(700, 0))
	await _frames(6 * 60)
	equal(await _down(700, 0), {})


func test_a_loaded_map_streams_too():
	var loader = TdmLoader.new()
	loader.allowed_scenes = ["res://post.tscn"]
	loader.load_map_threaded(ProjectSettings.globalize_path("res://cells.tdm"))
	var map = await loader.finished
	add_child(map)
	for _turn in 2:
		await _visit(map, Vector3(700, 0, 0))
		equal(map.source_of(await _down(700, 0)), {"id": 17, "material": "dev/orange"})
		equal(nodes(map, "MultiMeshInstance3D")[0].multimesh.mesh.size, Vector3(1, 4, 1))
		await _visit(map, Vector3.ZERO)
		equal(await _down(700, 0), {})


func test_nothing_falls_when_the_files_are_gone():
	var map = _outside_the_tree()
	map.get_node("streamer").folder = "res://gone"
	add_child(map)
	var guard = Guard.new()
	add_child(guard)
	await _frames(30)
	near(guard.position, Vector3.ZERO)


func _outside_the_tree():
	return load("res://cells.tdm").instantiate()


func _names(found):
	return found.map(func(node): return str(node.name))


func _visit(map, place):
	camera.position = place
	await _settle(map)


func _settle(map):
	await _frames(2)
	await until(map.get_node("streamer").is_settled)


func _frames(count):
	for _frame in count:
		await get_tree().physics_frame


func _down(x, z):
	return await ray(Vector3(x, 9, z), Vector3(x, -9, z))
