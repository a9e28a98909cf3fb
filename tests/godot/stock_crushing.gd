extends "res://tests/stock_case.gd"
## Bodies in the way of stock entities, in closed rooms whose walls are triangles as a level's are.

const INSIDE = AABB(Vector3(-3, 0, -3), Vector3(6, 4, 6))
const KINDS = ["capsule", "box", "crate"]
const PLATE = Vector3(4, 0.5, 4)
const SCREEN = Vector3(0.25, 4, 6)
const BLADE = Vector3(7, 4, 0.25)
## How far a body may reach into a wall: the engines' own slop, and a step of a falling crate.
const SINK = 0.12

var random = RandomNumberGenerator.new()
var rooms = 0


func room():
	rooms += 1
	var at = Vector3(rooms % 16, 0, floori(rooms / 16.0)) * 16
	var box = BoxMesh.new()
	box.size = INSIDE.size
	box.flip_faces = true
	var walls = StaticBody3D.new()
	Bodies.add_shape(walls, box.create_trimesh_shape(), Transform3D(Basis(), INSIDE.get_center()))
	put(walls, at, Vector3.ZERO)
	return at


func new_body(kind):
	var body = RigidBody3D.new() if kind == "crate" else Actor.new()
	var shape = CapsuleShape3D.new() if kind == "capsule" else BoxShape3D.new()
	if kind == "capsule":
		shape.radius = 0.4
		shape.height = 1.6
	else:
		shape.size = Vector3.ONE * 0.6 if kind == "crate" else Vector3(0.8, 1.6, 0.8)
	Bodies.add_shape(body, shape, Transform3D.IDENTITY)
	body.add_to_group("player")
	if kind != "crate":
		body.falls = true
	return body


func stand(kind, feet):
	return put(new_body(kind), feet + Vector3.UP * (0.31 if kind == "crate" else 0.81), Vector3.ZERO)


## How far a body reaches beyond its room.
func excess(body, at):
	var box = body.transform * Bodies.bounds(body)
	var beyond = (at + INSIDE.position - box.position).max(box.end - at - INSIDE.end)
	return beyond[beyond.max_axis_index()]


## Each mover with its keys, place and size, the input that starts it, and where bodies stand.
func movers(pace):
	var below = AABB(Vector3(-2.4, 0, -2.4), Vector3(4.8, 0, 4.8))
	var before = AABB(Vector3(-1, 0, -2.4), Vector3(3.4, 0, 4.8))
	var on_top = AABB(Vector3(-1.5, 0.5, -1.5), Vector3(3, 0, 3))
	var aside = AABB(Vector3(-2.4, 0, 0.7), Vector3(4.8, 0, 1.7))
	var down = {"travel": Vector3(0, -112, 0), "speed": pace}
	var across = {"travel": Vector3(160, 0, 0), "speed": pace}
	var up = {"travel": Vector3(0, 112, 0), "speed": pace}
	var swing = {"open_angle": 170.0, "speed": pace * 20}
	var high = Vector3(0, 3.5, 0)
	var left = Vector3(-2, 2, 0)
	var middle = Vector3(0, 2, 0)
	return [
		["func_door", down, high, PLATE, "open", below],
		["func_door", down.merged({"wait": 0.1}), high, PLATE, "open", below],
		["func_door", across, left, SCREEN, "open", before],
		["func_button", across.merged({"wait": -1.0}), left, SCREEN, "press", before],
		["func_platform", down, high, PLATE, "start", below],
		["func_platform", up.merged({"mode": 1}), Vector3(0, 0.25, 0), PLATE, "start", on_top],
		["func_train", {"speed": pace, "start_active": false}, left, SCREEN, "start", before],
		["func_door_rotating", swing, middle, BLADE, "open", aside],
		["func_gate", swing.merged({"axis": "x"}), Vector3(0, 2, 0), BLADE * 1.2, "open", aside],
		["func_rotating", {"speed": pace * 20, "start_active": false}, middle, BLADE, "start", aside],
	]


func test_no_mover_puts_a_body_into_the_level():
	random.seed = 7
	var cases = []
	for pace in [2.0, 5.0, 12.5]:
		for plan in movers(pace):
			for kinds in [["capsule"], ["box"], ["crate"], KINDS]:
				var at = room()
				var keys = plan[1].duplicate()
				if plan[0] == "func_train":
					keys.target = "end%d" % rooms
					make("path_corner", {"targetname": keys.target}, at + Vector3(4, 2, 0))
				var mover = make(plan[0], keys, at + plan[2], plan[3])
				var case = {"mover": mover, "plan": plan, "at": at, "bodies": []}
				case.heard = record(mover, ["blocked"])
				case.title = "%s %s with %s" % [plan[0], keys, kinds]
				while case.bodies.size() < kinds.size():
					var share = Vector3(random.randf(), 0, random.randf())
					var feet = at + plan[5].position + plan[5].size * share
					var is_apart = func(other):
						return Vector2(other.position.x - feet.x, other.position.z - feet.z).length() > 1.15
					if case.bodies.all(is_apart):
						case.bodies.append(stand(kinds[case.bodies.size()], feet))
				cases.append(case)
	await seconds(0.3)
	for case in cases:
		case.mover.call(case.plan[4])
	for tick in 200:
		await get_tree().physics_frame
		for case in cases:
			for body in case.bodies:
				check(INSIDE.has_point(body.position - case.at), case.title + ": a body is outside")
		if failures:
			return
	for case in cases:
		for body in case.bodies:
			var reach = excess(body, case.at)
			check(reach < SINK, "%s: a body is %s m in a wall" % [case.title, reach])
		if case.plan[3] == SCREEN:
			check(case.heard, case.title + ": it was never blocked")
			for body in case.bodies:
				check(body.position.x > case.mover.position.x, case.title + ": it passed a body")
			check(case.mover.position.x - case.at.x > 0.3, case.title + ": it stopped early")


func test_a_blocked_door_hurts_and_goes_back_or_waits():
	var found = []
	for extra in [{"wait": 9.0}, {}, {"wait": 9.0, "when_blocked": "wait"}]:
		var at = room()
		var keys = {"travel": Vector3(0, 64, 0), "start_open": true, "dmg": 3.0}.merged(extra)
		var door = make("func_door", keys, at + Vector3.UP, Vector3(2, 2, 2))
		found.append([door, stand("capsule", at), record(door, ["blocked", "opened"])])
		door.close()
	await seconds(1.5)
	near(found[0][0].position.y, 3.0)
	equal(found[0][1].hits, [[3.0, found[0][0]]])
	equal(found[0][2], ["blocked", "opened"])
	for case in found.slice(1):
		near(case[0].position.y, 2.6, 0.04)
		near(case[1].position.y, 0.8, 0.02)
		equal([case[1].hits.size(), case[2].size()], [3, 3])
		case[1].free()
	await seconds(1)
	near(found[1][0].position.y, 1.0)


func test_a_stack_rides_a_lift_and_a_row_is_pushed():
	var at = room()
	var lift = make("func_platform", {"travel": Vector3(0, 32, 0)}, at + Vector3.UP * 0.25, PLATE)
	var stack = [0.5, 1.1, 1.7].map(func(y): return stand("crate", at + Vector3.UP * y))
	at = room()
	var door = make("func_door", {"travel": Vector3(64, 0, 0)}, at + Vector3(-2, 2, 0), SCREEN)
	var row = [stand("crate", at + Vector3.LEFT * 1.5), stand("crate", at + Vector3.LEFT * 0.8)]
	row.append(stand("capsule", at))
	var heard = [record(lift, ["blocked"]), record(door, ["blocked"])]
	await seconds(0.5)
	lift.start()
	door.open()
	await seconds(2)
	equal(heard, [[], []])
	near(stack[2].position.y, 3.0, 0.1)
	near(door.position.x, at.x)
	check(row.all(func(body): return body.position.x > at.x + 0.3))


func test_a_walker_waits_for_a_cornered_body():
	var at = room()
	make("path_corner", {"targetname": "far"}, at + Vector3(5, 0, 0))
	var body = stand("box", at + Vector3(2, 0, 0))
	var heard = record(make("npc_walker", {"target": "far", "start_active": true}, at), ["blocked"])
	await seconds(2)
	check(heard and excess(body, at) < 0.03)


func test_a_wall_appears_once_its_place_is_free():
	var at = room()
	var wall = make("func_wall", {"start_on": false, "dmg": 9.0}, at + Vector3.UP, Vector3.ONE * 2)
	await seconds(0.1)
	var body = stand("capsule", at)
	stand("crate", at + Vector3(1.3, 0, 0))
	await seconds(0.1)
	wall.trigger()
	await seconds(0.3)
	equal([wall.visible, body.hits], [false, [[9.0, wall]]])
	near(body.position, at + Vector3.UP * 0.8, 0.02)
	body.position.x -= 2
	await seconds(0.1)
	var hit = await ray(map.to_global(at + Vector3.UP * 3), map.to_global(at))
	check(wall.visible and hit.collider == wall)


func test_teleporters_spawners_and_pushes_keep_bodies_in_the_level():
	seed(3)
	var placed = []
	for kind in KINDS:
		for spot in [Vector3.ZERO, Vector3(2.9, 0, -2.9), Vector3(-2.9, 3.9, 0)]:
			var at = room()
			var title = "spot%d" % rooms
			make("info_teleport_destination", {"targetname": title}, at + spot)
			var start = room()
			make("trigger_teleport", {"destination": title}, start, Vector3.ONE)
			placed.append([stand(kind, start), at])
		var model = new_body(kind)
		model.get_child(0).owner = model
		var scene = PackedScene.new()
		model.set_script(null)
		scene.pack(model)
		model.free()
		var keys = {"scene": scene, "count": 5}
		for classname in ["info_spawner", "trigger_spawn_area"]:
			var at = room()
			var size = Vector3(9, 2, 9) if classname == "trigger_spawn_area" else Vector3.ZERO
			var more = {"spawn_on_enter": false} if size else {"radius": 256.0}
			var spawner = make(classname, keys.merged(more), at + Vector3(2, 1.5, 2), size)
			spawner.spawned.connect(func(node): placed.append([node, at]))
			await seconds(0.05)
			spawner.spawn()
	await seconds(0.05)
	equal(placed.size(), 3 * (3 + 10))
	for pair in placed:
		check(excess(pair[0], pair[1]) < 0.05, "%s is at %s" % [pair[0], pair[0].position - pair[1]])
	placed.clear()
	for kind in KINDS:
		var pushes = [Vector3(2000, 0, 0), Vector3(700, 2000, 300), Vector3(0, 10000, 0)]
		for index in 12:
			pushes.append(Vector3(randf() - 0.5, randf() - 0.2, randf() - 0.5) * 4000)
		for push in pushes:
			var at = room()
			make("trigger_push", {"push": push, "once": false}, at, Vector3.ONE * 2)
			placed.append([stand(kind, at), at, "%s at %s" % [kind, push]])
	await seconds(2)
	for pair in placed:
		check(INSIDE.has_point(pair[0].position - pair[1]), pair[2] + " has left")
