extends "res://tests/harness/test_case.gd"

const MATERIALS = ["stone", "wood", "metal"]
## Radians. Jolt tilts a round shape's normal by up to 0.01 on the diagonal of a flat square.
const LEVEL = 0.012


func test_a_body_slides_over_the_floor_without_a_bump():
	equal(await _bumps("floor.tdm"), 0, "the number of bumps")


func test_a_box_crosses_the_diagonals_in_any_direction():
	var map = await _place("floor.tdm")
	equal(await _snags(map), 0)
	if not _is_jolt():
		var holder = map.get_node("worldspawn/collision")
		var corners = holder.shape.get_faces()
		var once = {}
		for first in range(0, corners.size(), 3):
			once[corners.slice(first, first + 3)] = true
		holder.shape = ConcavePolygonShape3D.new()
		holder.shape.set_faces(once.keys().reduce(func(all, triangle): return all + triangle))
		check(await _snags(map) > 0, "the floor no longer needs its copy")
	map.free()


func test_the_floor_does_not_hide_a_wall_from_a_box():
	var map = await _place("lip.tdm")
	var body = await _body(map, BoxShape3D.new())
	for push in [Vector3(4, -1, 2), Vector3(0.5, -5, 2)]:
		body.position = Vector3(4.499, 0.501, 1)
		for step in 60:
			body.velocity = push
			body.move_and_slide()
		check(body.is_on_floor() and body.is_on_wall(), str(push))
		check(body.position.distance_to(Vector3(4.5, 0.5, 3)) < 0.1, str(body.position))
	map.free()


func test_the_same_walk_notices_a_lip_and_seams():
	check(await _bumps("lip.tdm") > 0, "a lip of one unit was not felt")
	# Godot Physics catches on only a few crossings of a seam.
	if _is_jolt():
		check(await _bumps("hulls.tdm") > 0, "no seam between hulls was felt")


func test_each_tile_is_named_wherever_the_map_is():
	var far = Transform3D(Basis.from_euler(Vector3(0.4, 2, -1)) * 2.5, Vector3(900, -300, 40))
	for path in ["floor.tdm", "seams.tdm", "hulls.tdm"]:
		for placement in [Transform3D.IDENTITY, far]:
			var map = await _place(path, placement)
			for tile in 100:
				var expected = {"id": 100 + tile, "material": MATERIALS[tile % 3]}
				for inset in [0.01, 0.5, 0.99]:
					var point = Vector3(tile % 10 + inset, 0, floori(tile / 10.0) + inset)
					equal(map.source_of(_hit(map, point)), expected, path)
			map.free()


func test_of_coplanar_faces_the_drawn_one_is_named():
	var map = await _place("cases.tdm")
	_expect(map, 0.5, 11, "wood")
	_expect(map, 1.5, 10, "stone")
	_expect(map, 4.5, 13, "wood")
	_expect(map, 8.5, 14, "metal")
	_expect(map, 9.5, 15, "stone")
	_expect(map, 12.5, 17, "metal")


func test_clip_bodies_boxes_and_terrain():
	var map = await _place("cases.tdm")
	equal(map.source_of(_hit(map, Vector3(16.5, 0, 1), 2)), {"id": 18, "material": "clip"})
	equal(map.source_of(_hit(map, Vector3(16.5, 0, 1), 1)), {"id": 19, "material": "wood"})
	_expect(map, 30.3, 24, "wood")
	_expect(map, 31.7, 25, "stone")
	_expect(map, 36.2, 26, "stone")
	_expect(map, 37.8, 26, "wood")


func test_an_entity_that_moved_and_turned():
	var map = await _place("cases.tdm")
	var door = map.find_by_id(20)
	var motion = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 1.1), Vector3(5, 40, -9))
	door.transform = motion * door.transform
	for frame in 3:
		await get_tree().physics_frame
	for case in [
		[Vector3(21, 1, 1), Vector3(21, -1, 1), 21, "wood"],
		[Vector3(23, -0.5, 1), Vector3(21, -0.5, 1), 21, "metal"],
		[Vector3(25, 1, 1), Vector3(25, -1, 1), 22, "stone"],
	]:
		var hit = await ray(motion * case[0], motion * case[1])
		equal(map.source_of(hit), {"id": case[2], "material": case[3]})


func test_other_hits_have_no_source():
	var map = await _place("floor.tdm")
	var inner = await _place("floor.tdm", Transform3D(Basis.IDENTITY, Vector3(0, 50, 0)))
	inner.reparent(map)
	await get_tree().physics_frame
	var hit = _hit(inner, Vector3(0.5, 0, 0.5))
	equal(inner.source_of(hit).id, 100)
	equal(map.source_of(hit), {})
	equal(map.source_of({}), {})
	inner.free()
	equal(map.source_of(hit), {})


func test_shapes_get_their_colour_when_they_are_shown():
	var plain = CollisionShape3D.new()
	for is_shown in [true, false]:
		get_tree().debug_collisions_hint = is_shown
		var map = await _place("floor.tdm")
		var color = map.get_node("worldspawn/collision").debug_color
		equal(color, plain.debug_color if is_shown else Color(0, 0, 0, 0))
		map.free()
	plain.free()


## Under Jolt, several threads build these.
func test_many_large_shapes_are_solid_as_soon_as_their_map_is_in_the_tree():
	var map = TdmMap.new()
	var body = StaticBody3D.new()
	map.add_child(body)
	for index in 10:
		var plane = PlaneMesh.new()
		plane.subdivide_width = 20
		plane.subdivide_depth = 20
		var holder = CollisionShape3D.new()
		holder.shape = plane.create_trimesh_shape() if index else ConcavePolygonShape3D.new()
		holder.disabled = index == 1
		holder.position.x = index * 4
		body.add_child(holder)
	add_child(map)
	await get_tree().physics_frame
	var hits = range(10).filter(func(index): return _hit(map, Vector3(index * 4.0, 0, 0.31)) != {})
	equal(hits, range(2, 10))
	map.free()


func _is_jolt():
	return ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"


func _place(path, placement = Transform3D.IDENTITY):
	var map = load(path).instantiate()
	map.transform = placement
	add_child(map)
	await get_tree().physics_frame
	await get_tree().physics_frame
	return map


func _hit(map, point, mask = 1):
	var ends = [map.to_global(point + Vector3.UP), map.to_global(point + Vector3.DOWN)]
	var query = PhysicsRayQueryParameters3D.create(ends[0], ends[1], mask)
	return map.get_world_3d().direct_space_state.intersect_ray(query)


func _expect(map, x, id, material):
	equal(map.source_of(_hit(map, Vector3(x, 0, 0.4))), {"id": id, "material": material})


func _body(map, shape):
	var body = CharacterBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	map.add_child(body)
	await get_tree().physics_frame
	return body


## The seeded walks on which a box, every second time a turned one, did not get where it was going.
func _snags(map):
	var body = await _body(map, BoxShape3D.new())
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var snags = 0
	for walk in 300:
		var velocity = Vector3(4, 0, 0).rotated(Vector3.UP, random.randf() * TAU)
		body.position = Vector3(random.randf_range(4, 6), 0.501, random.randf_range(4, 6))
		body.rotation.y = random.randf() * TAU * (walk % 2)
		var goal = body.position + velocity * 40 * get_physics_process_delta_time()
		for step in 40:
			body.velocity = velocity + Vector3.DOWN
			body.move_and_slide()
		snags += int(not body.is_on_floor() or body.position.distance_to(goal) > 0.002)
	body.free()
	return snags


## The steps on which a body left the floor, was turned aside or met a tilted normal.
func _bumps(path):
	var map = await _place(path)
	var bumps = 0
	for shape in [
		CapsuleShape3D.new(), BoxShape3D.new(), CylinderShape3D.new(), SphereShape3D.new()
	]:
		var body = await _body(map, shape)
		# Set down, not dropped: Godot Physics lets a falling capsule sink in a little.
		var height = (shape.height / 2 if "height" in shape else 0.5) + body.safe_margin
		for lane in 8:
			bumps += _walk(body, Vector3(1, height, 1.2 + lane), Vector3(4, 0, (3.5 - lane) * 0.9))
		body.free()
	map.free()
	return bumps


func _walk(body, start, velocity):
	body.position = start
	var bumps = 0
	for step in 110:
		var expected = body.position + velocity * get_physics_process_delta_time()
		body.velocity = velocity + Vector3.DOWN
		body.move_and_slide()
		var is_level = body.is_on_floor() and body.get_floor_angle() < LEVEL
		bumps += int(not is_level or body.position.distance_to(expected) > 0.002)
	return bumps
