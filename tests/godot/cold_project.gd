@tool
extends "res://tests/harness/test_case.gd"


func test_a_script_reads_the_ids():
	var map = spawn("level.tdm")
	equal(map.get_node("%lamp").get_meta("_td_id"), 42)
	equal(map.find_by_id(42), map.get_node("%lamp"))
	equal(map.find_by_id(0), map)


func test_the_floor_has_its_texture_and_its_collision():
	var map = spawn("level.tdm")
	equal(surfaces(map, "floor")[0].material.albedo_texture.get_size(), Vector2(64, 64))
	equal(shapes(map, "ConcavePolygonShape3D")[0].get_faces().size(), 3 * (12 + 2))
