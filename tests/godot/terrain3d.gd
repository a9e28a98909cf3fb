extends "res://tests/harness/test_case.gd"

const GROUND = "TrenchDotTerrain3D/Terrain3D"
## The height at which the map stores every tree.
const STORED = 50.0


func _ready():
	var camera = Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(-20, 16, 45), Vector3(0, 0, 0))


func test_an_imported_map_has_the_ground_under_its_trees():
	var map = spawn("valley.tdm")
	await check_valley(map)
	if DisplayServer.get_name() != "headless":
		await screenshot("terrain3d")


func test_a_loaded_map_has_it_if_the_game_allows_the_folder():
	var loader = ClassDB.instantiate("TdmLoader")
	loader.allowed_scenes = ["res://tree.tscn"]
	var refused = loader.load_map(mods_map())
	check(not refused.has_node(GROUND))
	await drawn()
	refused.free()
	loader.allowed_scenes = ["res://tree.tscn", "res://land"]
	loader.options = {"navigation/bake": true}
	loader.load_map_threaded(mods_map())
	var map = await loader.finished
	add_child(map)
	await check_valley(map)
	var walked = Array(map.get_node("navigation").navigation_mesh.vertices)
	var height = map.get_node(GROUND).data.get_height
	walked = walked.filter(func(at): return absf(at.y - height.call(at)) < 1)
	var covered = walked.reduce(func(box, at): return box.expand(at), AABB())
	near(Vector2(covered.size.x, covered.size.z), Vector2(254, 254), 3, "the ground that is walked on")
	await drawn()


func test_the_games_own_terrain_takes_its_place():
	var own = ClassDB.instantiate("Terrain3D")
	own.free_editor_textures = false
	own.data_directory = "res://land/"
	add_child(own)
	spawn("valley.tdm")
	equal(nodes(self, "Terrain3D"), [own])
	await drawn()


func test_a_map_off_the_origin_is_warned_of():
	var map = load("valley.tdm").instantiate()
	map.position.x = 5
	add_child(map)
	await drawn()
	var hit = await ray(Vector3(8.1, 30, -125.7), Vector3(8.1, -30, -125.7))
	near(hit.position.y, map.get_node(GROUND).data.get_height(hit.position), 0.02)


func test_as_a_section_it_stays_at_the_origin_and_leaves_no_collision():
	var player = CharacterBody3D.new()
	player.add_child(CollisionShape3D.new())
	player.get_child(0).shape = SphereShape3D.new()
	player.add_to_group("player")
	var streamer = TdmSectionStreamer.new()
	streamer.first_section = "porch"
	streamer.add_child(player)
	player.position = Vector3(0, 2, -2)
	add_child(streamer)
	for visit in 2:
		player.position.z += 4
		await streamer.section_changed
		near(player.position, Vector3(0, 2, 202))
		await check_valley(streamer.current_section)
		for tick in 4:
			await get_tree().physics_frame
		await drawn()
		player.position.z -= 4
		await streamer.section_changed
		for tick in 4:
			equal(await ray(Vector3(8.1, 30, -125.7), Vector3(8.1, -30, -125.7)), {})


func check_valley(map):
	var terrain = map.get_node(GROUND)
	equal(map.find_by_id(2), terrain.get_parent())
	equal(terrain.data.get_region_count(), 4)
	equal(terrain.vertex_spacing, 2.0)
	equal(terrain.material.resource_path, "res://land/look.tres")
	equal(terrain.assets.resource_path, "res://land/paint.res")
	var hit = await ray(Vector3(108.1, 30, -125.7), Vector3(108.1, -30, -125.7))
	near(
		hit.position.y,
		terrain.data.get_height(hit.position),
		0.02,
		"the ground far from the camera"
	)

	# A headless Godot keeps no buffer of a MultiMesh, so rays find the trees.
	var top_at = func(x, z): return (await ray(Vector3(x, 99, z), Vector3(x, -99, z))).position.y
	var space = get_viewport().find_world_3d().direct_space_state
	var places = [Vector3(-0.7, 0, -0.3), Vector3.ZERO, Vector3(126, 0, 126)]
	for tree in 900:
		places.append(Vector3(tree % 30 * 8.3 - 120.9, 0, floori(tree / 30.0) * 8.1 - 121.3))
	for place in places:
		var down = PhysicsRayQueryParameters3D.create(
			place + Vector3.UP * 40, place + Vector3.DOWN * 40
		)
		near(
			space.intersect_ray(down).position.y,
			terrain.data.get_height(place) + 4,
			0.005,
			str(place)
		)
	near(await top_at.call(21, 125), STORED + 4, 0.005, "the tree over a hole")
	near(await top_at.call(300, 0), STORED + 4, 0.005, "the tree outside")
	near(await top_at.call(5, 5), STORED + 4, 0.005, "the tree with another target too")


func mods_map():
	var is_exported = OS.has_feature("template")
	var beside = (
		OS.get_executable_path() if is_exported else ProjectSettings.globalize_path("res://.")
	)
	return beside.get_base_dir().path_join("../mod/valley.tdm").simplify_path()


## Godot leaks the radiance of a sky that is freed before its first frame.
func drawn():
	for frame in 3:
		await get_tree().process_frame
