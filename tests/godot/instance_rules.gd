extends "res://tests/harness/test_case.gd"


func test_an_instance_moves_its_content_by_origin_and_angles():
	var map = spawn("placed.tdm")
	near(bounds(map.get_node("worldspawn")), AABB(Vector3(6.25, 0, -3), Vector3(0.5, 2, 1)))
	near(map.get_node("%lamp").global_position, Vector3(6.25, 2, -3))
	near(map.get_node("%lamp").global_rotation_degrees, Vector3(0, 90, 0), 0.01)


func test_an_instance_takes_the_children_of_every_layer_that_is_not_omitted():
	var lights = nodes(spawn("placed.tdm"), "Light3D")
	equal(lights.size(), 1)
	equal(lights[0].name, "lamp")
	equal(lights[0].get_parent().name, "Default")


func test_texture_projections_move_along_with_the_geometry():
	var placement = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(6.25, 0, -2))
	var placed = corners(spawn("placed.tdm"))
	equal(placed.size(), 36)
	for corner in placed:
		# In the prefab, the 64-texel image repeats every 2 m from the origin.
		var p = placement.inverse() * corner.position / 2
		var n = placement.basis.inverse() * corner.normal
		var uv = Vector2(p.x, p.z) if absf(n.y) > 0.5 else Vector2(p.x * n.z - p.z * n.x, -p.y)
		near(corner.uv, uv + (corner.uv - uv).round())


func test_the_worldspawn_of_a_prefab_is_not_used():
	var map = spawn("placed.tdm")
	equal(nodes(map, "WorldEnvironment").size(), 0)
	check(not map.get_node("worldspawn").get_meta("_td_properties").has("message"))


func test_each_occurrence_adds_a_million_to_its_ids():
	var map = spawn("nested.tdm")
	var names = ["a-lamp", "a-b-door", "c-lamp", "c-b-door", "p1-door"]
	for index in names.size():
		equal(map.get_node("%" + names[index]).get_meta("_td_id"), (index + 1) * 1_000_000 + 2)


func test_two_copies_of_a_prefab_never_share_ids():
	var ids = {}
	for light in nodes(spawn("nested.tdm"), "Light3D"):
		ids[light.get_meta("_td_id")] = true
	equal(ids.size(), 8)


func test_instances_nest_up_to_eight_levels_deep():
	var places = nodes(spawn("cycle.tdm"), "Light3D").map(func(light): return light.position.x)
	places.sort()
	equal(places, range(9).map(func(level): return float(level)))


func test_instances_past_the_value_budget_are_left_out():
	var map = spawn("budget.tdm")
	equal(nodes(map, "Light3D").size(), 4 + 1)
	check(map.has_node("%own"))


func test_a_fixup_prefixes_names_and_targets():
	var properties = spawn("nested.tdm").get_node("%p1-door").get_meta("_td_properties")
	for key in ["targetname", "target", "destination", "call_target"]:
		equal(properties[key], "p1-door", key)
	equal(properties.message, "door")


func test_a_fixup_leaves_special_targets_alone():
	var properties = spawn("nested.tdm").find_by_id(5_000_003).get_meta("_td_properties")
	equal(properties.target, "!self")
	equal(properties.destination, "@doors")
	equal(properties.call_target, "/root/Game")


func test_a_fixup_prefixes_every_output_target():
	var outputs = spawn("nested.tdm").get_node("%p1-door").get_meta("_td_outputs")
	var targets = outputs.map(func(output): return output.target)
	equal(targets, ["p1-door", "!self", "@doors", "/root/Game"])


func test_nested_fixups_add_up_from_the_outside_in():
	var door = spawn("nested.tdm").get_node("%a-b-door")
	equal(door.get_meta("_td_properties").target, "a-b-door")
