@tool
extends "res://tests/harness/test_case.gd"


func test_a_prefab_saved_while_godot_was_closed():
	var x = 0.0
	var deadline = Time.get_ticks_msec() + 20_000
	while x != 8.0 and Time.get_ticks_msec() < deadline:
		await get_tree().create_timer(0.2).timeout
		var scene = ResourceLoader.load("res://level.tdm", "", ResourceLoader.CACHE_MODE_IGNORE)
		var level = scene.instantiate()
		x = level.get_node("Default/light_4_2_7").position.x
		level.free()
	equal(x, 8.0)
