extends "res://tests/harness/test_case.gd"


func test_the_vault_opens_on_the_second_press():
	var map = spawn("maps/vault.map")
	var gate = map.get_node("%gate")
	var shut = gate.position
	var lamps = [map.get_node("%left-lamp"), map.get_node("%right-lamp")]
	var lit = func(): return lamps.map(func(lamp): return lamp.visible)
	near(lamps[0].light_color, Color8(255, 160, 64))
	near(lamps[1].global_position, Vector3(-112, 80, 96) / 32)
	var player = CharacterBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	player.add_child(shape)
	add_child(player)

	await _touch_the_button(player)
	check(map.get_node("%click").playing)
	await _seconds(4)
	equal([lit.call(), gate.position], [[false, false], shut])

	await _touch_the_button(player)
	await _seconds(1.5)
	equal(lit.call(), [false, false])
	await _seconds(0.6)
	equal([lit.call(), gate.position], [[true, false], shut])
	await _seconds(6)
	equal(lit.call(), [true, true])
	near(gate.position, shut + Vector3.UP * 92 / 32)
	equal(await ray(Vector3(0, 1, 3), Vector3(0, 1, 6)), {})
	await _silence(map)


func test_a_target_reaches_text_sound_and_a_class_of_the_game():
	var map = spawn("maps/yard.map")
	map.get_node("%relay").trigger()
	await _seconds(0.8)
	check(not map.get_node("%say_text").visible and map.has_node("%crate"))
	await _seconds(0.4)
	check(map.get_node("%say_text").visible and map.get_node("%say_sound").playing)
	check(not map.has_node("%crate"))
	equal(map.get_node("%count")._count, 11)
	await _silence(map)


func test_the_rendering_keys_reach_into_models_and_scenes():
	var map = spawn("maps/yard.map")
	var loot = get_tree().get_nodes_in_group("loot")
	equal(loot, [map.get_node("%prop"), map.get_node("%crate")] as Array[Node])
	for entity in loot:
		var mesh = entity.find_child("Box", true, false)
		equal([mesh.cast_shadow, mesh.layers, mesh.gi_mode], [0, 2, 2])


func test_faces_have_their_physics_and_extracted_materials():
	var map = spawn("maps/yard.map")
	var ice = await ray(Vector3(1.8, 1, 1), Vector3(1.8, -1, 1))
	var stone = await ray(Vector3(1.8, 1, 3), Vector3(1.8, -1, 3))
	near(ice.collider.physics_material_override.friction, 0.1)
	check(stone.collider.name == "worldspawn" and not stone.collider.physics_material_override)
	equal(map.source_of(ice).material, "ice")
	for name in ["ice", "dev/grey"]:
		var material = surfaces(stone.collider, name)[0].material
		equal(material.resource_path, "res://textures/%s.tres" % name)
		equal(material.albedo_texture.get_size(), Vector2(64, 64))
	equal(load("res://textures/ice.tres").albedo_texture.resource_path, "res://textures/ice.png")


func _touch_the_button(player):
	player.position = Vector3(56, 40, 104) / 32
	await _seconds(0.1)
	player.position = Vector3(0, 1, 0)


func _seconds(time):
	await get_tree().create_timer(time, false, true).timeout


## The audio thread lets go of a sound only some time after it has stopped.
func _silence(map):
	for sound in nodes(map, "AudioStreamPlayer3D"):
		if sound.has_stream_playback():
			var playback = weakref(sound.get_stream_playback())
			sound.stop()
			await until(func(): return playback.get_ref() == null)
