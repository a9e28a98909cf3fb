@tool
extends "res://tests/harness/test_case.gd"


func test_the_classes_can_be_listed():
	var text = nodes(get_tree().root, "TdmEditorConfigs")[0].classes_json()
	check(FileAccess.open("res://classes.json", FileAccess.WRITE).store_string(text))
