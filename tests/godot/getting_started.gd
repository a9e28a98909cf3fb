extends "res://tests/harness/test_case.gd"


func test_the_room_has_a_floor_and_the_script_puts_out_its_lamp():
	var game = load("res://main.gd").new()
	var room = load("res://maps/room.map").instantiate()
	game.add_child(room)
	add_child(game)
	var hit = await ray(Vector3.UP, Vector3.DOWN)
	near(hit.position, Vector3.ZERO)
	near(bounds(room), AABB(Vector3(-4, -0.5, -4), Vector3(8, 0.5, 8)))
	var lamp = room.get_node("%lamp")
	near(lamp.global_position, Vector3(0, 2, 0))
	check(lamp.visible)
	var press = InputEventAction.new()
	press.action = "ui_accept"
	press.pressed = true
	get_viewport().push_input(press)
	check(not lamp.visible)
