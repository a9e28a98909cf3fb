extends "res://tests/harness/test_case.gd"


func test_the_floor_is_solid():
	spawn("level.tdm")
	var hit = await ray(Vector3.UP, Vector3.DOWN)
	near(hit.position, Vector3.ZERO)
