@tool
extends "res://tests/harness/test_case.gd"

const SETTING = "tdm/trenchbroom/user_folder"
const COPIES = "res://trenchbroom_game/models/"

var root = ProjectSettings.globalize_path("res://").trim_suffix("/")
var folder = root.get_base_dir().path_join("trenchbroom")
var installed = folder.path_join("games/Tutorial (TDM Importer)")


func test_one_menu_item_installs_it_and_it_stays_current():
	EditorInterface.get_editor_settings().set_setting(SETTING, folder)
	for menu in nodes(get_tree().root, "PopupMenu"):
		for index in menu.item_count:
			if menu.get_item_text(index) == "Install TrenchBroom Configuration":
				menu.index_pressed.emit(index)
	var preferences = JSON.parse_string(_text(folder.path_join("Preferences.json")))
	equal(preferences["Games/Tutorial/Path"], root)
	var clip = Image.load_from_file(installed.path_join("assets/textures/special/clip.png"))
	equal(clip.get_size(), Vector2i(64, 64))
	_put("res://entities/item_gong.gd", "extends Node3D\nsignal struck\n")
	await maps_checked()
	check("OnStruck" in _text(installed.path_join("entities.fgd")))


func test_scenes_get_copies_that_follow_them():
	for scene in ["entities/item_crate.tscn", "props/crate.tscn"]:
		near(_box(scene), AABB(Vector3(-0.5, -0.5, -2), Vector3(1, 1, 2)))
	_put("res://props/crate.tscn", _text("res://props/crate.tscn").replace("1, 1, 2", "3, 1, 2"))
	await maps_checked()
	near(_box("props/crate.tscn").size, Vector3(3, 1, 2))


func test_an_extracted_material_takes_the_place_of_the_generated_one():
	var dock = nodes(get_tree().root, "TdmDock")[0]
	dock.make_visible()
	await until(func(): return dock.find_child("Extract", true, false) != null)
	dock.get_child(0)._choose("res://maps/yard.map")
	var button = dock.find_child("Extract", true, false)
	var menu = button.get_popup()
	for expected in [["dev/grey", "ice"], ["ice"]]:
		button.show_popup()
		equal(range(menu.item_count).map(menu.get_item_text), expected)
		menu.hide()
		menu.index_pressed.emit(0)
		await maps_checked()


func _box(scene):
	var document = GLTFDocument.new()
	var state = GLTFState.new()
	equal(document.append_from_file(COPIES + scene + ".glb", state), OK)
	equal(state.get_meshes().size(), 1)
	var part = state.get_nodes().filter(func(node): return node.mesh == 0)[0]
	return part.xform * state.get_meshes()[0].mesh.get_mesh().get_aabb()


func _text(path):
	return FileAccess.get_file_as_string(path)


func _put(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
