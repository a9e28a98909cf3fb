extends "res://tests/harness/test_case.gd"
## In frame n a sheet stands 8 + 4n units in front of its entity, which is along +Z.


func weights(model):
	return range(model.get_blend_shape_count()).map(model.get_blend_shape_value)


func test_copies_share_one_scene_and_keep_their_own_skin_and_frame():
	var map = spawn("level.map")
	var plain = map.get_node("%plain/model")
	var posed = map.get_node("%posed/model")
	equal(posed.scene_file_path, "res://models/sheet.md2")
	equal(posed.mesh, plain.mesh)
	equal(plain.get_active_material(0).albedo_texture.resource_path, "res://models/red.png")
	equal(posed.get_active_material(0).albedo_texture.resource_path, "res://models/blue.png")
	equal(weights(plain), [0.0, 0.0, 0.0, 0.0])
	equal(weights(posed), [0.0, 1.0, 0.0, 0.0])
	var corner = posed.mesh.surface_get_blend_shape_arrays(0)[1][Mesh.ARRAY_VERTEX][0]
	near(posed.global_transform * corner, Vector3(0, 1, 0.5))
	equal(posed.mesh.blend_shape_mode, Mesh.BLEND_SHAPE_MODE_NORMALIZED)
	near(posed.get_aabb().size, Vector3(0.5, 1, 0.5))


func test_an_animation_blends_frames_loops_and_carries_what_is_on_a_tag():
	var map = spawn("level.map")
	var model = map.get_node("%walking/model")
	var player = model.get_node("AnimationPlayer")
	equal(player.current_animation, "walk")
	player.seek(0.125, true)
	near(weights(model)[0], 0.25)
	near(weights(model)[1], 0.75)
	near(model.get_node("tag_top").global_position, Vector3(0, 1, 7.0 / 32))
	map.get_node("%hat/model/AnimationPlayer").seek(0.125, true)
	near(map.get_node("%hat/model/carried").global_position, Vector3(0, 1, 7.0 / 32))
	player.play("run")
	player.advance(0.0)
	equal(weights(model), [0.0, 0.0, 1.0, 0.0])


func test_a_model_in_an_archive_plays_too():
	var model = spawn("level.map").get_node("%flame/model")
	model.get_node("AnimationPlayer").seek(0.25, true)
	equal(weights(model), [0.5])
	equal(model.get_active_material(0).albedo_texture.get_size(), Vector2(8, 4))


func test_a_solid_model_stops_a_ray():
	spawn("level.map")
	var hit = await ray(Vector3(0.25, 0.5, 2), Vector3(0.25, 0.5, -2))
	near(hit.position.z, 0.25, 0.02)
	equal(hit.collider.get_parent().name, "plain")
