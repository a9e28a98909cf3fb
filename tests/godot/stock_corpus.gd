extends "res://tests/stock_case.gd"


func test_the_button_opens_the_door_and_that_lights_the_lamp():
	var root = spawn("basic_json.tdm")
	var door = root.get_node("%door1")
	var closed = door.position
	root.get_node("%button1").use()
	await seconds(0.06)
	equal(door.position, closed)
	await seconds(0.15)
	check(door.position.y > closed.y and not root.get_node("%lamp").visible)
	await seconds(1)
	near(door.position, closed + Vector3(0, 2, 0))
	check(root.get_node("%lamp").visible)


func test_a_body_walks_through_the_first_door_of_e1m1():
	var root = spawn("e1m1.map")
	var halves = nodes(root, "AnimatableBody3D").slice(0, 2)
	var heard = halves.map(func(door): return record(door, ["opened"]))
	var middle = (halves[0].position + halves[1].position) / 2
	var body = Actor.new()
	Bodies.add_box(body, AABB(-Vector3.ONE / 4, Vector3.ONE / 2))
	# The corridor comes from the file's +X.
	body.position = middle + Vector3(0, 0, 4)
	root.add_child(body)
	await seconds(0.5)
	equal(heard, [[], []])
	for tick in 120:
		body.move_and_collide(Vector3(0, 0, -0.05))
		await get_tree().physics_frame
	equal(heard, [["opened"], ["opened"]])
	near(body.position, middle + Vector3(0, 0, -2), 0.05)
