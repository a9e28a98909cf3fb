extends "res://tests/stock_case.gd"

const ROOM = Vector3(4, 4, 4)
const OUTSIDE = Vector3(9, 0, 0)


func volume(classname, keys = {}):
	return make(classname, keys, Vector3.ZERO, ROOM)


func visit(body, time = 0.1):
	body.position = Vector3.ZERO
	await seconds(time)
	body.position = OUTSIDE
	await seconds(0.1)


func test_trigger_once_fires_for_one_player_until_armed_again():
	var trigger = volume("trigger_once")
	var heard = record(trigger, ["entered", "triggered", "exited"])
	await visit(actor(OUTSIDE, false, "monsters"))
	var player = actor(OUTSIDE)
	await visit(player)
	await visit(player)
	equal(heard, ["entered", "triggered", "exited", "exited"])
	trigger.enable()
	await visit(player)
	equal(heard.count("triggered"), 2)
	check(is_idle())


func test_trigger_multiple_cools_down_and_ignores_scenery():
	var heard = record(volume("trigger_multiple", {"filter_group": ""}), ["triggered"])
	put(StaticBody3D.new(), Vector3.ZERO, ROOM)
	make("func_door", {}, Vector3.ZERO, ROOM)
	var body = actor(OUTSIDE, false, "monsters")
	await visit(body)
	await visit(body)
	equal(heard.size(), 1)
	await seconds(0.3)
	await visit(body, 1)
	equal(heard.size(), 2)


func test_trigger_multiple_can_repeat_for_a_body_that_stays():
	var heard = record(volume("trigger_multiple", {"while_inside": true}), ["triggered"])
	await visit(actor(OUTSIDE), 1.3)
	equal(heard.size(), 3)
	await seconds(0.6)
	check(is_idle())


func test_trigger_area_reports_any_body():
	var heard = record(volume("trigger_area"), ["body_entered", "body_exited"])
	await visit(actor(OUTSIDE, false, "monsters"))
	equal(heard, ["body_entered", "body_exited"])


func test_trigger_call_calls_the_activator():
	var trigger = volume("trigger_call", {"method": "take_damage", "arguments": '[7, "$self"]'})
	var heard = record(trigger, ["called"])
	var player = actor(OUTSIDE)
	await visit(player)
	equal([player.hits, heard], [[[7, trigger]], ["called"]])


func test_trigger_hurt_ticks():
	var trigger = volume("trigger_hurt")
	var heard = record(trigger, ["hurt"])
	var body = actor(OUTSIDE, false, "monsters")
	await visit(body, 1.3)
	await seconds(0.6)
	equal(body.hits, [[5.0, trigger], [5.0, trigger], [5.0, trigger]])
	equal(heard.size(), 3)
	check(is_idle())


func test_engine_methods_are_refused():
	volume("trigger_hurt", {"damage_method": "queue_free"})
	volume("trigger_call", {"method": "set_script", "arguments": "[null]"})
	var player = actor(OUTSIDE)
	await visit(player)
	make("env_explosion", {"damage_method": "free"}, OUTSIDE).explode()
	check(is_instance_valid(player) and player is Actor)


func test_trigger_teleport_moves_turns_and_stops():
	var goal = make("info_teleport_destination", {"targetname": "there"}, Vector3(0, 0, 30))
	goal.rotation.y = 1.0
	var heard = record(volume("trigger_teleport", {"destination": "there"}), ["teleported"])
	var player = actor(Vector3.ZERO)
	player.velocity = Vector3.ONE
	await seconds(0.1)
	near(player.position, goal.position)
	near(player.rotation.y, 1.0)
	equal([player.velocity, heard], [Vector3.ZERO, ["teleported"]])


func test_trigger_push_kicks_along_the_maps_axes():
	var heard = record(volume("trigger_push", {"push": Vector3(64, 0, 0)}), ["pushed"])
	var body = actor(Vector3.ZERO)
	await seconds(0.3)
	near(body.velocity, Vector3(0, 0, -2))
	equal(heard, ["pushed"])


func test_trigger_push_blows_steadily():
	volume("trigger_push", {"push": Vector3(0, 32, 0), "once": false})
	var crate = put(RigidBody3D.new(), Vector3.ZERO, Vector3.ONE)
	await seconds(1)
	near(crate.position.y, 0.8, 0.2)


func test_trigger_push_throws_to_an_apex():
	make("info_teleport_destination", {"targetname": "top"}, Vector3(6, 4.9, 0))
	volume("trigger_push", {"apex": "top"})
	var body = actor(Vector3.ZERO, true)
	await seconds(1.05)
	near(body.position, Vector3(6, 4.9, 0), 0.3)


func test_trigger_spawn_area_fills_its_box_up_to_a_limit():
	var marker = Marker3D.new()
	var scene = PackedScene.new()
	scene.pack(marker)
	marker.free()
	var area = volume("trigger_spawn_area", {"scene": scene, "max_alive": 4})
	await visit(actor(OUTSIDE))
	equal(get_tree().get_node_count_in_group("enemies"), 3)
	area.spawn()
	var enemies = get_tree().get_nodes_in_group("enemies")
	equal(enemies.size(), 4)
	check(enemies.all(func(node): return AABB(-ROOM / 2, ROOM).has_point(node.position)))
