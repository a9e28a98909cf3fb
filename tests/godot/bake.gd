extends "res://tests/harness/test_case.gd"

## The screen value of the texture, which a Quake lightmap of 128 leaves as it is.
const GREY = 115.0 / 255.0
const NAMED_ROOM = Vector3(-3, 0, 0)
const FLICKERING_ROOM = Vector3(3, 0, 0)

var camera = Camera3D.new()


func _ready():
	add_child(camera)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED


## The colour of what is at a place, seen from above.
func color_at(place):
	camera.look_at_from_position(place + Vector3.UP * 2, place, Vector3.FORWARD)
	var image = await screenshot("bake")
	return image.get_pixelv(image.get_size() / 2)


## A change of lamps may take some frames to draw.
func settled(place):
	for frame in 10:
		await get_tree().process_frame
	return (await color_at(place)).r


func test_a_named_lamp_switches_in_its_own_copy_of_the_map_alone():
	var level = spawn("rooms.map")
	var other = spawn("rooms.map")
	other.position.z = 50
	near(await settled(NAMED_ROOM), GREY, 0.02, "the lit floor")
	level.get_node("%lamp").turn_off()
	near(await settled(NAMED_ROOM), 0.0, 0.01, "the dark floor")
	near(await settled(other.position + NAMED_ROOM), GREY, 0.02, "the other copy's floor")
	level.get_node("%lamp").turn_on()
	near(await settled(NAMED_ROOM), GREY, 0.02, "the floor, lit again")


## Godot would warn of the missing mesh, which fails the run.
func test_a_level_that_has_lost_an_entity_stays_lit_when_it_is_added_again():
	var level = spawn("rooms.map")
	remove_child(level)
	level.get_node("%rubble").free()
	add_child(level)
	near(await settled(NAMED_ROOM), GREY, 0.02, "the lit floor")


func test_the_loader_bakes_a_map_as_the_import_does():
	var level = TdmLoader.new().load_map("res://rooms.map")
	add_child(level)
	near(await settled(NAMED_ROOM), GREY, 0.02, "the lit floor")
	level.get_node("%lamp").turn_off()
	near(await settled(NAMED_ROOM), 0.0, 0.01, "the dark floor")


## Style 9 is off for 0.8 s and then 25 / 12 times as bright for as long.
func test_a_lamp_flickers_and_stays_on_its_side_of_the_wall():
	var level = spawn("rooms.map")
	level.get_node("%lamp").turn_off()
	var light = level.get_node("baked_lighting")
	light.set_process(false)
	for step in [[0.1, 0.0], [0.8, GREY * 255 / 128], [0.8, 0.0], [0.8, GREY * 255 / 128]]:
		light._process(step[0])
		for frame in 50:
			light._process(0.0)
		near((await color_at(FLICKERING_ROOM)).r, step[1], 0.02, "the floor after %s s" % step[0])
	near((await color_at(Vector3(-0.3, 0, 0))).r, 0.0, 0.01, "the floor behind the wall")


func test_a_plain_mesh_is_lit_as_the_floor_under_it():
	spawn("rooms.map")
	var crate = MeshInstance3D.new()
	crate.mesh = BoxMesh.new()
	crate.material_override = StandardMaterial3D.new()
	crate.material_override.albedo_color = Color(GREY, GREY, GREY)
	crate.position = Vector3(-6, 0.5, 0)
	add_child(crate)
	near(await settled(crate.position), GREY, 0.04, "the top of the crate")


func test_physical_light_matches_the_same_lamps_in_real_time():
	var seen = []
	for file in ["real_time.tdm", "physical.tdm"]:
		var level = spawn(file)
		# A lightmap has no highlights, and holds Lambert's light.
		for surface in surfaces(level):
			surface.material.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
			surface.material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
		seen.append([])
		for x in [0, -2, -4, 8, 9]:
			seen[-1].append((await color_at(Vector3(x, 0, 0))).srgb_to_linear())
		level.free()
	for index in seen[0].size():
		for channel in 3:
			near(seen[1][index][channel] / seen[0][index][channel], 1.0, 0.05, "place %d" % index)


func test_a_prop_that_stays_casts_a_shadow_and_is_lit_itself():
	spawn("props.tdm")
	near(await settled(Vector3(-8, 0, 0)), GREY, 0.02, "the open floor")
	check(await settled(Vector3.ZERO) < GREY / 3, "the floor under the prop is lit")
	near(await settled(Vector3(8, 0, 0)), GREY, 0.02, "the floor under a prop with a name")
	# Forward+ shows the background in place of a mesh whose pipeline it is still compiling.
	var background = RenderingServer.get_default_clear_color().r
	var deadline = Time.get_ticks_msec() + 60_000
	var top = background
	while absf(top - background) < 0.005 and Time.get_ticks_msec() < deadline:
		top = await settled(Vector3(0, 3, 0))
	near(top, GREY, 0.03, "the top of the prop")


## The renderers are held against each other once all have run.
func test_an_unbaked_floor_in_the_sun():
	camera.environment = null
	var level = spawn("sunny.tdm")
	level.get_node("environment").environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	print("the sunlit floor is ", await settled(Vector3.ZERO))
	near(level.get_node("sun").light_color, Color8(255, 245, 224), 0.001, "the sun's own colour")
