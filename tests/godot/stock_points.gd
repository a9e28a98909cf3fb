extends "res://tests/stock_case.gd"


func marker_scene():
	var marker = Marker3D.new()
	var scene = PackedScene.new()
	scene.pack(marker)
	marker.free()
	return scene


func model():
	var root = Node3D.new()
	for index in 2:
		var part = MeshInstance3D.new()
		part.name = "part%d" % index
		part.mesh = BoxMesh.new()
		part.position.x = index * 4
		root.add_child(part)
	return root


func is_solid(at):
	var hit = await ray(map.to_global(at + Vector3(0.1, 2, 0.2)), map.to_global(at))
	return not hit.is_empty()


func test_a_spawner_keeps_to_its_limits_and_the_ground():
	put(StaticBody3D.new(), Vector3(0, -3.5, 0), Vector3(9, 1, 9))
	var keys = {"scene": marker_scene(), "max_alive": 2, "total": 3, "interval": 0.1}
	var spawner = make("info_spawner", keys.merged({"start_active": true}))
	var heard = record(spawner, ["spawned", "all_dead", "exhausted"])
	await seconds(1)
	for enemy in get_tree().get_nodes_in_group("enemies"):
		near(enemy.position.y, -3.0)
		check(Vector2(enemy.position.x, enemy.position.z).length() <= 2.001)
	spawner.stop()
	spawner.kill_all()
	await seconds(0.2)
	spawner.toggle()
	await seconds(0.5)
	equal(heard, ["spawned", "spawned", "all_dead", "spawned", "exhausted"])
	check(is_idle())


func test_a_prop_collides_as_its_key_says():
	var expected = {
		"default": [true, false],
		"trimesh": [true, false],
		"box": [true, true],
		"none": [false, false],
	}
	for mode in expected:
		var prop = make("prop_model", {"collision": mode}, Vector3.ZERO, Vector3.ZERO, model())
		await seconds(0.05)
		var solid = [await is_solid(Vector3(4, 0, 0)), await is_solid(Vector3(2, 0, 0))]
		equal(solid, expected[mode], mode)
		prop.free()


func test_a_prop_keeps_its_own_collision_or_one_node():
	var own = StaticBody3D.new()
	Bodies.add_box(own, AABB(Vector3.ZERO, Vector3.ONE))
	own.add_child(model())
	equal(shapes(make("prop_model", {}, Vector3.ZERO, Vector3.ZERO, own)).size(), 1)
	var part = make("prop_model", {"model_node": "part1"}, Vector3.ZERO, Vector3.ZERO, model())
	near(bounds(part).get_center(), part.global_position)
	equal(shapes(part).size(), 1)


func test_a_physics_prop_breaks_and_blows_up():
	var keys = {"explosive": true, "debris_scene": marker_scene(), "gravity_scale": 0.0}
	var barrel = make("prop_physics", keys)
	var heard = record(barrel, ["damaged", "broken"])
	var body = actor(Vector3(3, 0, 0))
	barrel.take_damage(10.0)
	barrel.take_damage(25.0)
	await seconds(0.4)
	equal(heard, ["damaged", "damaged"])
	await seconds(0.4)
	check(heard[-1] == "broken" and not is_instance_valid(barrel))
	near(body.hits[0][0], 20.0)
	equal(nodes(map, "Marker3D").size(), 1)


func test_a_physics_prop_is_pushed_and_breaks_on_a_hard_landing():
	put(StaticBody3D.new(), Vector3(0, -1, 0), Vector3(30, 1, 30))
	var low = make("prop_physics", {"impact_speed": 5.0}, Vector3(0, 0.2, 0))
	var high = make("prop_physics", {"impact_speed": 5.0}, Vector3(4, 4, 0))
	await seconds(1.5)
	check(is_instance_valid(low) and not is_instance_valid(high))
	low.push(Vector3(64, 0, 0))
	near(low.linear_velocity, Vector3(0, 0, -2), 0.1)


func test_an_explosion_falls_off_and_reaches_a_crowd():
	var bomb = make("env_explosion", {"effect_scene": marker_scene()})
	var heard = record(bomb, ["exploded"])
	var crowd = range(40).map(func(_index): return actor(Vector3(0, 2, 0)))
	var far = actor(Vector3(9, 0, 0))
	await seconds(0.1)
	bomb.explode()
	check(crowd.all(func(body): return body.hits == [[37.5, bomb]]))
	near(crowd[0].velocity, Vector3(0, 6, 0))
	equal([far.hits, heard, nodes(map, "Marker3D").size()], [[], ["exploded"], 1])


func test_a_sound_plays_stops_and_loops():
	var wave = AudioStreamWAV.new()
	var samples = PackedByteArray()
	samples.resize(441000)
	wave.data = samples
	var sound = make("env_sound", {"sound": wave, "autoplay_on": true, "loop_sound": true})
	check(sound.playing)
	TdmIo.call_input(sound, sound, "stop", [])
	check(not sound.playing)
	sound.finished.emit()
	check(sound.playing)
	sound.toggle()
	check(not sound.playing)


func test_particles_have_a_look_and_switch():
	var rain = make("env_particles", {"effect": "rain"})
	equal(rain.process_material.emission_box_extents, Vector3(5, 0.5, 5))
	check(not rain.emitting)
	rain.toggle()
	check(rain.emitting)
	var fire = make("env_particles", {"effect": "fire", "size": 2.0})
	equal(fire.draw_pass_1.material.blend_mode, BaseMaterial3D.BLEND_MODE_ADD)
	equal(fire.draw_pass_1.size, Vector2(2, 2))
	fire.burst()
	check(fire.emitting and fire.one_shot)


func test_text_shows_changes_and_flashes():
	var text = make("game_text", {"text": "Keep out", "place": "both"})
	var heard = record(text, ["shown", "hidden"])
	var layer = nodes(text, "CanvasLayer")[0]
	check(not text.visible and not layer.visible)
	TdmIo.call_input(text, text, "show", [])
	text.set_text("Come in")
	equal([nodes(text, "Label")[0].text, nodes(text, "Label3D")[0].text], ["Come in", "Come in"])
	check(layer.visible)
	TdmIo.call_input(text, text, "hide", [])
	text.flash(0.2)
	await seconds(0.3)
	equal(heard, ["shown", "hidden", "shown", "hidden"])


func test_voxel_gi_takes_its_energy():
	var probe = make("env_voxel_gi", {"energy": 2.5, "data": VoxelGIData.new()})
	await seconds(0.05)
	near(probe.data.energy, 2.5)
