extends "res://tests/stock_case.gd"

const SLAB = Vector3(3, 0.5, 3)
const LEAF = Vector3(2, 2, 0.2)


func test_a_door_slides_waits_and_closes():
	var door = make("func_door", {"wait": 0.5}, Vector3.ZERO, LEAF)
	var heard = record(door, ["started_opening", "opened", "started_closing", "closed"])
	check(is_idle())
	door.use()
	await seconds(0.5)
	near(door.position, Vector3(0, 1, 0), 0.05)
	await seconds(0.7)
	near(door.position, Vector3(0, 2, 0))
	await seconds(1.5)
	near(door.position, Vector3.ZERO)
	equal(heard, ["started_opening", "opened", "started_closing", "closed"])
	check(is_idle())


func test_a_door_obeys_its_lock_and_pause_and_follows_its_map():
	var door = make("func_door", {"locked": true}, Vector3.ZERO, LEAF)
	var deaf = make("func_door", {"interact": false, "start_open": true}, Vector3.RIGHT * 5, LEAF)
	var heard = record(door, ["locked_use", "started_opening"])
	door.use()
	door.open()
	deaf.use()
	equal(heard, ["locked_use"])
	door.unlock()
	door.toggle()
	get_tree().paused = true
	await seconds(0.5)
	get_tree().paused = false
	near(door.position, Vector3.ZERO)
	map.position.x += 7
	await seconds(1.2)
	near(deaf.position, Vector3(5, 2, 0))
	var hit = await ray(map.to_global(Vector3(0, 2, 3)), map.to_global(Vector3(0, 2, -3)))
	check(hit.get("collider") == door, "the door's collision is not where the door is")


func test_a_door_shoves_a_body():
	put(StaticBody3D.new(), Vector3(0, -1.25, 0), Vector3(20, 0.5, 20))
	var door = make("func_door", {"travel": Vector3(0, 0, 64)}, Vector3.ZERO, LEAF)
	var body = actor(Vector3(0.6, -0.5, 0.6), true)
	var crate = put(RigidBody3D.new(), Vector3(-0.6, -0.75, 0.6), Vector3.ONE / 2)
	await seconds(1.5)
	door.open()
	await seconds(1.2)
	check(body.position.z > 2.3, "the body is at %s" % body.position)
	check(crate.position.z > 2.3, "the crate is at %s" % crate.position)


func test_a_body_opens_a_team_and_holds_it_open():
	var keys = {"touch_range": 32.0, "wait": 0.2, "team": "pair", "speed": 20.0}
	var door = make("func_door", keys, Vector3.ZERO, LEAF)
	var other = make("func_door", keys.merged({"reversed": true}), Vector3.RIGHT * 9, LEAF)
	put(StaticBody3D.new(), Vector3.ZERO, SLAB)
	await seconds(0.3)
	equal([door.position.y, other.position.y], [0.0, 2.0])
	var body = actor(Vector3(0, -0.4, 1), false, "monsters")
	await seconds(1)
	equal([door.position.y, other.position.y], [2.0, 0.0])
	body.position.z = 3
	await seconds(0.6)
	equal([door.position.y, other.position.y], [0.0, 2.0])


func test_a_secret_door_slides_twice():
	var door = make("func_door", {"first_travel": Vector3(32, 0, 0)}, Vector3.ZERO, LEAF)
	door.trigger()
	await seconds(0.5)
	near(door.position, Vector3(1, 0, 0), 0.05)
	await seconds(1.1)
	near(door.position, Vector3(1, 2, 0))


func test_a_rotating_door_swings_away_about_its_hinge():
	var keys = {"hinge": Vector3(-32, 0, 0), "open_angle": 90.0, "speed": 180.0}
	var door = make("func_door_rotating", keys, Vector3.ZERO, LEAF)
	for side in [1, -1]:
		door.open(actor(Vector3(0, 0, 4 * side)))
		await seconds(0.6)
		near(door.position, Vector3(-1, 0, -side))
		door.close()
		await seconds(0.6)
		check(door.transform.is_equal_approx(Transform3D.IDENTITY))


func test_a_button_fires_once_and_resets():
	var button = make("func_button", {"touch_range": 4.0}, Vector3.ZERO, Vector3.ONE)
	var heard = record(button, ["pressed", "released", "locked_use"])
	button.use()
	button.press()
	await seconds(0.5)
	near(button.position.y, -2.0 / 32)
	await seconds(0.7)
	near(button.position.y, 0.0)
	button.lock()
	button.use()
	button.unlock()
	actor(Vector3(0.8, 0, 0))
	await seconds(0.1)
	equal(heard, ["pressed", "released", "locked_use", "pressed"])


func test_a_platform_carries_bodies():
	var platform = make("func_platform", {"travel": Vector3(64, 64, 0)}, Vector3.ZERO, SLAB)
	var rider = actor(Vector3(0, 0.8, 0.7), true)
	var crate = put(RigidBody3D.new(), Vector3(0, 0.5, -0.7), Vector3.ONE / 2)
	await seconds(1.5)
	platform.start()
	await seconds(2.2)
	near(platform.position, Vector3(2, 2, 0))
	near(rider.position, Vector3(2, 2.75, 0.7), 0.15)
	near(crate.position, Vector3(2, 2.5, -0.7), 0.6)
	check(is_idle())


func test_a_platform_shuttles_stops_and_resumes():
	var keys = {"mode": 1, "speed": 8.0, "wait": 0.25, "start_active": true}
	var platform = make("func_platform", keys, Vector3.ZERO, SLAB)
	var heard = record(platform, ["reached_end", "reached_start"])
	await seconds(1.8)
	platform.toggle()
	var height = platform.position.y
	await seconds(0.5)
	check(height > 0 and platform.position.y == height)
	platform.start()
	await seconds(0.4)
	equal(heard, ["reached_end", "reached_start", "reached_end"])


func test_a_lift_rises_under_a_body_and_returns_without_it():
	var keys = {"travel": Vector3(0, -64, 0), "lift": true, "start_at_end": true, "wait": 0.2}
	var lift = make("func_platform", keys, Vector3.ZERO, SLAB)
	await seconds(0.3)
	near(lift.position.y, -2.0)
	var rider = actor(Vector3(0, -1.2, 0), true)
	await seconds(2)
	near(rider.position.y, 0.75, 0.05)
	rider.free()
	await seconds(1.4)
	near(lift.position.y, -2.0)


func test_a_train_follows_its_corners():
	var keys = {"targetname": "a", "target": "b", "wait": 0.5, "speed": 6.0}
	var corner = make("path_corner", keys, Vector3(3, 0, 0))
	make("path_corner", {"targetname": "b"}, Vector3(3, 0, 6))
	var train = make("func_train", {"target": "a", "loop": false}, Vector3.ZERO, SLAB)
	var rider = actor(Vector3(0, 0.751, 0), true)
	var heard = record(train, ["arrived", "finished"])
	var reached = record(corner, ["reached"])
	await seconds(1.3)
	near(train.position, Vector3(3, 0, 0))
	await seconds(1.4)
	near(train.position, Vector3(3, 0, 6))
	near(rider.position, Vector3(3, 0.75, 6), 0.3)
	equal(heard + reached, ["arrived", "arrived", "finished", "reached"])
	check(is_idle())


func test_a_train_loops_and_turns():
	make("path_corner", {"targetname": "a", "target": "b"})
	make("path_corner", {"targetname": "b"}, Vector3(3, 0, 0))
	var keys = {"target": "a", "orient": true, "start_at_target": true}
	var train = make("func_train", keys, Vector3.UP * 9, SLAB)
	await seconds(1.5)
	near(train.position, Vector3(1.5, 0, 0), 0.2)
	near(-train.basis.z, Vector3.LEFT)


func test_a_walker_walks_animates_and_faces():
	var player = AnimationPlayer.new()
	var library = AnimationLibrary.new()
	for title in ["walk", "idle"]:
		library.add_animation(title, Animation.new())
	player.add_animation_library("", library)
	make("path_corner", {"targetname": "a"}, Vector3(1, 0, 0))
	make("path_corner", {"targetname": "b", "target": "a"}, Vector3(1, 0, 1))
	var walker = make("npc_walker", {"target": "a"}, Vector3.ZERO, Vector3.ZERO, player)
	var heard = record(walker, ["arrived", "reached_goal", "finished"])
	walker.start()
	equal(player.assigned_animation, "walk")
	await seconds(0.6)
	near(-walker.basis.z, Vector3.RIGHT)
	walker.walk_to("b")
	await seconds(1)
	near(walker.position, Vector3(1, 0, 1))
	equal(player.assigned_animation, "idle")
	walker.face("a")
	near(-walker.basis.z, Vector3.FORWARD)
	equal(heard, ["arrived", "finished", "arrived", "reached_goal"])
