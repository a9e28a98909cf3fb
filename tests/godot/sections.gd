extends "res://tests/harness/test_case.gd"
## The hall's landmark is 10 m towards -Z from its start, and the cellar's second one 30 m.

const HALL = "res://maps/hall.tdm"
const CELLAR = "res://maps/cellar.map"
const TOWER = "res://scenes/tower.tscn"
const WORLD = "res://maps/world.tdm"
const STEP = 0.25

var streamer = TdmSectionStreamer.new()
var swaps = []
## How far the world has been moved back.
var shifted = Vector3.ZERO


func test_the_player_walks_there_and_back():
	start("hall")
	var hall = streamer.current_section
	var player = streamer.player
	near(player.global_position, Vector3(0.5, 0, 0))
	await walk_to(-4)
	await check_floor_is(Color.RED)
	var shut = hall.get_node("%door").position
	await walk_to(-9)
	hall.get_node("%relay").trigger()
	for back_and_forth in [-10.25, -9.75, -10.25]:
		await walk_to(back_and_forth)
	equal(swaps, [], "the swaps of a body on the line")

	await walk_to(-16)
	equal(swaps, [[HALL, CELLAR]])
	var cellar = streamer.current_section
	near(cellar.get_node("%stairs").global_position, Vector3(0, 1, -10))
	equal(TdmIo.targets(self, "door"), [] as Array[Node])
	equal(cellar.find_targets("door"), [cellar.get_node("%door")] as Array[Node])
	check_sky_is_that_of(cellar)
	await check_floor_is(Color.GREEN)
	var cellar_door = cellar.get_node("%door").position

	await walk_to(-40)
	equal(swaps.back(), [CELLAR, TOWER])
	equal(get_tree().get_nodes_in_group("player"), [player] as Array[Node])
	equal(get_viewport().get_camera_3d(), player.get_node("eyes"))
	check(get_viewport().find_world_3d().environment == null)
	await ticks(120)
	equal(hall.get_node("%door").position, shut, "the door of the section that waits")

	await walk_to(-4)
	equal(swaps.slice(2), [[TOWER, CELLAR], [CELLAR, HALL]])
	equal(streamer.current_section, hall)
	near(hall.global_position, Vector3.ZERO)
	check_sky_is_that_of(hall)
	await check_floor_is(Color.RED)
	await ticks(90)
	near(
		hall.get_node("%door").position,
		shut + Vector3(0, 2, 0),
		0.001,
		"the door of the delayed output"
	)
	equal(cellar.get_node("%door").position, cellar_door)


func test_a_far_section_comes_to_the_origin_and_a_left_one_is_freed():
	streamer.recenter_distance = 50
	streamer.keep_visited = false
	var pet = Node3D.new()
	streamer.add_child(pet)
	start("hall")
	var hall = weakref(streamer.current_section)
	await walk_to(-16)
	near(streamer.current_section.global_position, Vector3.ZERO)
	near(shifted, Vector3(100, 20, 60))
	near(pet.global_position, shifted)
	check(hall.get_ref() != null)
	await walk_to(-36)
	equal(hall.get_ref(), null)
	await walk_to(-4)
	equal(swaps.size(), 4)
	near(streamer.current_section.global_position, shifted)


func test_a_player_that_the_first_section_brings_is_kept():
	start("with_hero", false)
	var player = streamer.player
	await walk_to(-16)
	equal(swaps.size(), 1)
	equal(player.get_parent(), streamer)
	equal(get_viewport().get_camera_3d(), player.get_node("eyes"))


func test_a_player_of_the_games_scene_is_followed():
	var player = spawn("entities/hero.tscn")
	player.remove_from_group("player")
	streamer.player_path = "../player"
	streamer.recenter_distance = 50
	start("maps/with_hero.tdm", false)
	equal(get_tree().get_nodes_in_group("player"), [] as Array[Node])
	await walk_to(-16)
	equal(swaps.size(), 1)
	equal(player.get_parent(), self)


func test_a_bare_name_means_the_scene_of_that_name_before_the_map():
	await check_round_trip("twin", "res://maps/twin.tscn")


func test_a_bare_name_means_the_map_if_the_game_started_in_that():
	await check_round_trip("twin.tdm", "res://maps/twin.tdm")


func test_a_world_in_cells_has_its_floor_in_the_tick_of_the_swap():
	var floors = []
	start("twin")
	streamer.section_changed.connect(
		func(_from, _to):
			var feet = streamer.player.global_position
			var down = PhysicsRayQueryParameters3D.create(feet + Vector3.UP, feet + Vector3.DOWN, 1)
			var hit = streamer.get_world_3d().direct_space_state.intersect_ray(down)
			floors.append(hit and hit.collider.has_meta("_td_is_part"))
	)
	await walk_to(-16)
	equal(floors, [true])


func test_a_missing_section_leads_nowhere():
	start("dead_end")
	await walk_to(-13)
	equal(swaps, [])


func test_a_missing_landmark_leads_nowhere():
	start("unmarked")
	await walk_to(-13)
	equal(swaps, [])


func test_a_room_that_is_turned_round_does_not_flicker():
	start("before_turned")
	await walk_to(-13)
	equal(swaps.size(), 1)


func test_a_map_without_a_streamer_says_so():
	start("nowhere")
	equal(streamer.current_section, null)
	spawn(HALL)
	spawn("entities/hero.tscn").position.z = -12
	await ticks(4)


func start(section, spawns = true):
	streamer.first_section = (
		section if "/" in section or section == "nowhere" else "maps/" + section
	)
	streamer.sections_dir = "res://scenes"
	streamer.player_scene = load("res://entities/hero.tscn") if spawns else null
	streamer.section_changed.connect(func(from, to): swaps.append([from, to]))
	streamer.recentered.connect(func(shift): shifted += shift)
	add_child(streamer)


func check_round_trip(section, path):
	start(section)
	var first = streamer.current_section
	await walk_to(-12)
	await walk_to(-4)
	equal(swaps, [[path, WORLD], [WORLD, path]])
	equal(streamer.current_section, first)


## Walks along Z, to a place as it was before the world was moved. The floor must hold all the way.
func walk_to(z):
	var player = streamer.player
	var from = player.global_position - shifted
	var steps = roundi(absf(z - from.z) / STEP)
	for step in steps:
		await get_tree().physics_frame
		player.velocity = Vector3(0, -1, signf(z - from.z) * STEP * Engine.physics_ticks_per_second)
		player.move_and_slide()
		check(player.is_on_floor(), "no floor at %s" % (player.global_position - shifted))
	await ticks(4)
	near(player.global_position - shifted, Vector3(from.x, 0, z), 0.05, "the player's place")


func ticks(count):
	for tick in count:
		await get_tree().physics_frame


func check_sky_is_that_of(map):
	equal(get_viewport().find_world_3d().environment, map.get_node("environment").environment)
	equal(nodes(self, "DirectionalLight3D"), [map.get_node("sun")] as Array[Node])
	check(not map.get_node("sun").stepped_aside)


## The lamps are hidden, so only a lightmap can give the floor their colour.
func check_floor_is(color):
	if DisplayServer.get_name() == "headless":
		return
	for lamp in nodes(self, "OmniLight3D"):
		RenderingServer.instance_set_visible(lamp.get_instance(), false)
	var seen = (await screenshot("sections-" + color.to_html(false))).get_pixel(16, 16)
	check(
		seen.v > 0.3 and seen.s > 0.6 and absf(wrapf(seen.h - color.h, -0.5, 0.5)) < 0.05, str(seen)
	)


func test_waiting_for_a_section_whose_resources_listen_to_each_other():
	streamer.free()
	var made = Node3D.new()
	var texture = GradientTexture1D.new()
	texture.gradient = Gradient.new()
	made.set_meta("texture", texture)
	var scene = PackedScene.new()
	scene.pack(made)
	made.free()
	for path in ["user://listening.tscn", "user://listening.scn"]:
		ResourceSaver.save(scene, path)
		var section = load("res://addons/tdm_importer/runtime/sections/section.gd").new(path)
		check(section.make(), path)
		equal(section.root.get_meta("texture").gradient.get_point_count(), 2)
		await until(func(): return section._reader._threads.is_empty())
