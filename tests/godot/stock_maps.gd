extends "res://tests/stock_case.gd"
## Imported maps. In quake.map the file's Y is Godot's X, and each case has its own stretch of it.


func stranger(root, at):
	var body = Actor.new()
	body.collision_layer = 2
	body.position = at
	Bodies.add_box(body, AABB(Vector3(-0.25, -0.5, -0.25), Vector3(0.5, 1, 0.5)))
	root.add_child(body)
	return body


func of_class(root, classname):
	var all = nodes(root, "Node3D")
	return all.filter(func(node): return node.get_meta("_td_classname", "") == classname)


func test_prefabs_and_copies_of_a_map_work_independently():
	var first = spawn("twice.tdm")
	var second = spawn("twice.tdm")
	second.position.z = 50
	first.find_targets("a-button")[0].use()
	await seconds(1.2)
	var doors = []
	for root in [first, second]:
		for title in ["a-door", "a-twin", "b-door", "b-twin"]:
			doors.append(roundi(root.find_targets(title)[0].global_position.y))
	equal(doors, [3, 3, 1, 1, 1, 1, 1, 1])


func test_touching_quake_doors_open_together_for_a_body():
	var root = spawn("quake.map")
	var halves = of_class(root, "func_door").slice(0, 2)
	stranger(root, Vector3(-1.5, 1, 1))
	await seconds(1)
	near(halves[0].position, Vector3(1 - 56.0 / 32, 1, 0.25))
	near(halves[1].position, Vector3(3 + 56.0 / 32, 1, 0.25))
	equal(halves[0].get_meta("_td_properties").speed, "200")


func test_quake_buttons_count_up_to_a_door_a_light_and_a_kill():
	var root = spawn("quake.map")
	var gate = root.get_node("%gate")
	var body = stranger(root, Vector3(10.5, 0.5, 1.3))
	await seconds(0.5)
	near(gate.position.y, 1.0)
	check(not root.get_node("%lamp").visible)
	body.position = Vector3(14.5, 0.5, 1.3)
	await seconds(0.2)
	near(gate.position.y, 1.0, 0.001, "the gate's height before the delay")
	await seconds(1.2)
	near(gate.position.y, 3.0)
	check(root.get_node("%lamp").visible)
	check(root.find_targets("rubble").is_empty())


func test_a_quake_platform_rises_and_a_train_sits_on_its_corner():
	var root = spawn("quake.map")
	var lift = of_class(root, "func_plat")[0]
	near(lift.position.y, 0.25 - 2)
	var body = stranger(root, Vector3(31, -0.95, 1))
	body.falls = true
	await seconds(1)
	near(body.position.y, 1.0, 0.05)
	near(root.get_node("%train").position, Vector3(61, 10.25, 1))


func test_quake_volumes_teleport_push_and_hurt():
	var root = spawn("quake.map")
	var bodies = [41, 45, 49].map(func(x): return stranger(root, Vector3(x, 1, 1)))
	await seconds(1.2)
	near(bodies[0].position, Vector3(0, 20, 0))
	near(bodies[1].velocity, Vector3(0, 10, 0))
	equal(bodies[2].hits.map(func(hit): return hit[0]), [7.0, 7.0])


func test_a_ufo_door_turns_about_its_origin_brush():
	var door = spawn("ufo.map").get_node("%door")
	door.use()
	await seconds(1)
	near(door.position, Vector3(0, 1, 0))
	near(door.rotation_degrees.y, -90.0)


func test_a_quake_door_goes_back_from_a_body_in_the_doorway():
	var root = spawn("portcullis.map")
	var door = root.get_node("%door")
	var heard = record(door, ["opened", "blocked", "closed"])
	door.trigger()
	await seconds(1.5)
	var body = stranger(root, Vector3(2, 0.51, 0.25))
	body.falls = true
	await seconds(5)
	near(body.position, Vector3(2, 0.5, 0.25), 0.02)
	equal([heard, body.hits], [["opened", "blocked", "opened"], [[2.0, door]]])


func test_a_gate_swings():
	var gate = spawn("gate.tdm").get_node("%gate")
	gate.open()
	await seconds(1)
	near(gate.rotation_degrees.y, 90.0, 2)
	await seconds(0.3)
	near(gate.rotation_degrees.y, 100.0)


func test_a_quake_2_trigger_waits_to_be_enabled_and_then_raises_a_wall():
	var root = spawn("quake2.map")
	stranger(root, Vector3(1, 1, 1))
	await seconds(0.2)
	check(not root.get_node("%wall").visible)
	check((await ray(Vector3(5, 5, 1), Vector3(5, 1, 1))).is_empty())
	root.get_node("%late").trigger()
	await seconds(0.2)
	check(root.get_node("%wall").visible)
	check(await ray(Vector3(5, 5, 1), Vector3(5, 1, 1)))


func test_a_quake_2_train_jumps_and_its_corner_starts_a_fan():
	var root = spawn("quake2.map")
	await seconds(0.2)
	near(root.get_node("%fan").rotation_degrees.y, 0.0)
	await seconds(1.15)
	near(root.get_node("%train").position, Vector3(3233 + 33, 1 + 9, 1 + 33) / 32)
	near(root.get_node("%fan").rotation_degrees.y, 90.0, 6)


func test_a_trigger_with_an_angle_waits_for_a_body_to_face_that_way():
	var root = spawn("quake2.map")
	var heard = record(root.get_node("%look"), ["triggered"])
	var body = stranger(root, Vector3(25, 1, 1))
	body.rotation.y = PI / 2
	await seconds(0.2)
	equal(heard, [])
	body.rotation.y = -PI / 2
	await seconds(0.15)
	equal(heard, ["triggered"])


func test_a_half_life_door_obeys_its_master_and_fires_on_arrival():
	var root = spawn("half_life.map")
	var door = root.get_node("%door")
	var glass = root.get_node("%glass")
	glass.take_damage(100.0)
	root.get_node("%both").trigger()
	door.trigger()
	await seconds(0.7)
	near(door.position.y, 1.0)
	door.trigger()
	await seconds(0.5)
	check(glass.visible)
	await seconds(0.3)
	near(door.position.y, 3.0)
	check(not glass.visible)


func test_hammers_children_ride_with_their_parent_and_go_with_it():
	var root = spawn("hammer.vmf")
	root.position.y = 100
	var named = func(title): return root.get_node("%" + title)
	var rider = stranger(root, Vector3(1, 1.6, 3))
	rider.falls = true
	await seconds(0.3)
	named.call("lift").open()
	await seconds(0.5)
	named.call("knob").use()
	near(named.call("deck").position - named.call("lift").position, Vector3(0.5, 0, 2.5))
	await seconds(1)
	near(named.call("deck").position, Vector3(5, 0.5, 3))
	near(named.call("knob").position, Vector3(4.5, 2, 0.5))
	near(named.call("tip").position, Vector3(4, -0.5, 0))
	near(rider.position, Vector3(5, 1.5, 3), 0.1)
	named.call("lift").queue_free()
	await seconds(0.1)
	equal(["deck", "knob", "tip"].filter(func(title): return root.has_node("%" + title)), [])


func test_hammers_start_values_and_a_button_that_toggles():
	var root = spawn("hammer.vmf")
	var knob = root.get_node("%knob")
	var heard = record(knob, ["pressed"])
	var states = []
	for input in ["get_class", "use", "press_in", "use"]:
		knob.call(input)
		await seconds(0.6)
		states.append([root.get_node("%ghost").visible, snappedf(knob.position.y, 0.01), heard.size()])
	equal(states, [[false, 2.5, 0], [true, 2.0, 1], [true, 2.0, 1], [false, 2.5, 2]])
	heard = record(root.get_node("%judge"), ["on_less", "on_greater"])
	root.get_node("%judge").compare()
	equal(heard, ["on_greater"])


func test_an_entity_that_is_its_own_parent_stays_where_it_is():
	var root = load("res://hammer.vmf").instantiate()
	root.get_node("%tip").set_meta("_td_parent", "tip")
	add_child(root)
	root.get_node("%tip").position.x = 1
	await seconds(0.1)
	equal(root.get_node("%tip").position, Vector3(1, 0, 0))
