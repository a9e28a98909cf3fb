extends "res://tests/harness/test_case.gd"


func test_an_import_or_export_follows_a_prefab_saved_while_godot_was_closed():
	equal(spawn("level.tdm").get_node("Default/light_4_2_7").position.x, 8.0)
