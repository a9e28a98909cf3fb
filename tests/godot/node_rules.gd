extends "res://tests/harness/test_case.gd"


func test_hidden_and_locked_nodes_are_built():
	var map = spawn("visibility.tdm")
	check(map.get_node("Default/secret/lamp").is_visible_in_tree())
	check(nodes(map, "MeshInstance3D")[0].is_visible_in_tree())
	check(await ray(Vector3(0.5, 5, 0.5), Vector3(0.5, -5, 0.5)), "the hidden brush is not solid")


func test_a_layer_with_omit_from_export_is_not_built():
	var map = spawn("visibility.tdm")
	near(bounds(map), AABB(Vector3.ZERO, Vector3.ONE))
	equal(map.find_by_id(5), null)
	equal(map.find_by_id(7), null)


func test_a_terrain_is_named_after_its_id_and_label():
	var map = spawn("names.tdm")
	equal(map.find_by_id(2).name, "terrain_2_north_cliffs")
	equal(map.find_by_id(3).name, "terrain_3")


func test_only_terrains_use_their_label():
	var map = spawn("names.tdm")
	equal(map.find_children("*labelled*"), [])
	equal(map.find_by_id(7).name, "props")


func test_an_entity_takes_its_name_from_targetname():
	var map = spawn("names.tdm")
	equal(map.get_node("%lamp"), map.get_node("Default/lamp"))
	equal(map.get_node("%lamp").get_meta("td_targetname"), "lamp")
	equal(map.find_by_id(6).name, "light_6")


func test_graph_is_ignored_even_when_malformed():
	var map = spawn("names.tdm")
	near(map.get_node("%graphed").global_position, Vector3(1, 0, 0))
	near(map.get_node("%misgraphed").global_position, Vector3(1, 0, 0))


func test_each_generated_node_stores_its_id():
	var map = spawn("names.tdm")
	var ids = {".": 0, "worldspawn": 0, "Default": 1, "Default/props": 7, "Default/props/inner": 8}
	for path in ids:
		equal(map.get_node(path).get_meta("_td_id"), ids[path], path)
	for node in nodes(map, "Node"):
		check(node.get_meta("_td_id") is int, "%s has no id" % node.name)


func test_an_id_of_0_or_a_duplicate_gets_a_fresh_one():
	var layer = spawn("ids.tdm").get_node("Default")
	var ids = {"first": 5, "duplicate": 8, "zero": 9, "last": 7}
	for path in ids:
		equal(layer.get_node(path).get_meta("_td_id"), ids[path], path)


func test_an_entity_with_children_is_a_brush_entity():
	var slab = spawn("placement.tdm").get_node("%slab")
	check(slab is StaticBody3D)
	equal(corners(slab).size(), 36)
	equal((await ray(Vector3(6, 5, 1), Vector3(6, -5, 1))).collider, slab)


func test_brushes_outside_any_entity_belong_to_worldspawn():
	equal(corners(spawn("placement.tdm").get_node("worldspawn")).size(), 2 * 36)


func test_a_group_ignores_transform_and_link_id():
	var map = spawn("placement.tdm")
	near(bounds(map.get_node("worldspawn")), AABB(Vector3.ZERO, Vector3(3, 1, 1)))
	equal(map.get_node("Default/linked").transform, Transform3D.IDENTITY)
	near(map.get_node("%lamp").global_position, Vector3(1, 2, 3))


func test_property_values_are_always_strings():
	var typed = spawn("placement.tdm").get_node("%typed")
	equal(typed.get_meta("_td_properties").travel, "0 168 0")
	equal(typed.get_meta("_td_properties").light_energy, "2")
	equal(typed.get_meta("_td_classname"), "light")


func test_a_brush_entity_ignores_origin_and_angles():
	var slab = spawn("placement.tdm").get_node("%slab")
	near(bounds(slab), AABB(Vector3(4, 0, 0), Vector3(4, 1, 2)))
	equal(slab.global_transform, Transform3D(Basis.IDENTITY, Vector3(6, 0.5, 1)))


func test_each_output_is_one_connection():
	var outputs = spawn("placement.tdm").get_node("%wired").get_meta("_td_outputs")
	var sent = {"output": "switched", "target": "lamp", "input": "toggle"}
	equal(outputs.size(), 2)
	equal(outputs[0], sent.merged({"parameter": "", "delay": 0.0, "times": -1}))
	equal(outputs[1], sent.merged({"parameter": "7", "delay": 0.5, "times": 2}))


func test_angles_are_godot_degrees():
	_check_angles(2, Vector3(30, 45, 0))


func test_an_angles_angle_or_mangle_property_wins_and_is_read_the_quake_way():
	_check_angles(3, Vector3(-10, -160, -30))
	_check_angles(4, Vector3(-10, -160, -30))
	_check_angles(5, Vector3(0, -90, 0))


func test_mangle_is_yaw_pitch_and_roll_on_classes_starting_with_light():
	_check_angles(6, Vector3(20, -170, -30))
	_check_angles(7, Vector3(20, -170, -30))


func test_an_angle_of_minus_1_or_minus_2_points_up_or_down():
	var map = spawn("angles.tdm")
	near(-map.find_by_id(8).global_basis.z, Vector3.UP)
	near(-map.find_by_id(9).global_basis.z, Vector3.DOWN)


func _check_angles(id, degrees):
	near(spawn("angles.tdm").find_by_id(id).global_rotation_degrees, degrees, 0.01)
