@tool
extends "res://tests/harness/test_case.gd"

const FILES = ["res://trenchdot_game.json", "res://trenchbroom_game/entities.fgd"]
const GONG = "res://entities/item_gong.gd"


func test_nothing_is_written_until_the_menu_item_is_chosen():
	check(not FILES.any(FileAccess.file_exists))
	for menu in nodes(get_tree().root, "PopupMenu"):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Write Map Editor Configurations":
				menu.index_pressed.emit(index)
	check(FILES.all(FileAccess.file_exists))


func test_a_script_is_followed_as_it_comes_changes_and_goes():
	_put(GONG, "extends Node3D\n")
	await maps_checked()
	equal(_mentions("item_gong"), 2)
	_put(GONG, "extends Node3D\n@export var mallets: int = 2\n")
	await maps_checked()
	equal(_mentions("mallets"), 2)
	DirAccess.remove_absolute(GONG)
	await maps_checked()
	equal(_mentions("item_gong"), 0)


func test_a_setting_is_followed():
	ProjectSettings.set_setting("tdm/texture_folder", "res://paint")
	await maps_checked()
	check('"res://paint"' in FileAccess.get_file_as_string(FILES[0]))


func _put(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _mentions(text):
	return FILES.filter(func(path): return text in FileAccess.get_file_as_string(path)).size()
