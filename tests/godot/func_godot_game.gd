extends "res://tests/harness/test_case.gd"


func test_hooks_ran_once_at_import_and_their_results_are_saved():
	var map = spawn("level.map")
	await get_tree().process_frame
	var lift = map.get_node("entity_lift")
	equal([lift.calls, lift.shapes, lift.collision_layer], [1, 1, 6])
	equal(lift.ends, [Vector3.ZERO, Vector3(0, 0, 2)])
	equal(lift.func_godot_properties.ends, Vector3(0, 0, 64))
	equal(lift.partner, map.get_node("entity_lamp"))
	check(lift.is_in_group("movers"))


func test_a_script_that_is_no_tool_gets_its_hook_in_the_game():
	equal(spawn("level.map").get_node("entity_late").got, [7, true, false])


func test_a_named_class_a_scene_and_engine_properties():
	var map = spawn("level.map")
	var speaker = map.get_node("entity_speaker")
	equal(speaker.get_script().get_global_name(), &"Speaker")
	equal([speaker.volume_db, speaker.song, speaker.bus], [-6.0, "march", &"Master"])
	near(map.get_node("entity_crate").scale, Vector3(6, 6, 6))


func test_the_baker_sees_the_lamp_that_the_hook_made():
	var map = spawn("lit.map")
	await RenderingServer.frame_post_draw
	var lamp = map.get_node("entity_lamp")
	equal([lamp.light_energy, lamp.light_cull_mask, lamp.position.x], [4.0, 0, 6.0])
	var baked = nodes(map, "LightmapGI")[0]
	equal(baked.light_data.get_user_path(0), ^"../renamed/mesh_0")
	check(baked.light_data.lightmap_textures[0].get_layer_data(0).get_width() > 8)
	var probes = baked.light_data.get(&"probe_data")
	var brightest = 0
	for index in probes.points.size():
		if probes.sh[index * 9].r > probes.sh[brightest * 9].r:
			brightest = index
	var light = probes.sh[brightest * 9]
	check(light.r > 0.1 and light.g < light.r / 100, "the light is %s" % light)
	check(probes.points[brightest].x > 4, "it is brightest at %s" % probes.points[brightest])


func test_the_loader_builds_from_the_definitions():
	var map = TdmLoader.new().load_map("res://loaded.map")
	add_child(map)
	equal(map.get_node("entity_late").got, [7, true, false])
	equal(map.get_node("entity_speaker").volume_db, -6.0)
	map.free()
