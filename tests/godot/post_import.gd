@tool
extends "res://tests/harness/test_case.gd"

const HEAD = "@tool\nextends EditorScenePostImport\nfunc _post_import(scene):\n"


func test_the_script_changes_the_scene_and_knows_the_source():
	var level = _level()
	check(level.has_node("Added") and level.has_node("%lamp") and not level.has_meta("_td_layers"))
	equal(level.get_meta("source"), "res://level.tdm")
	equal(surfaces(level)[0].material.albedo_texture.resource_path, "res://textures/stone.png")
	equal(shapes(level)[0].get_faces().size(), 3 * (12 + 2))


func test_nodes_keep_the_ids_that_inheriting_scenes_use():
	var ids = ["plain", "kept"].map(func(map): return load("res://%s.tdm" % map)._bundled.node_ids)
	equal(ids[1][-1], ids[0][-1])
	check(ids[0][-1] != 0)


func test_a_change_to_its_base_reimports():
	await _save("base.gd", "@tool\nextends EditorScenePostImport\nfunc base():\n\treturn 2\n")
	equal(_level().get_meta("base"), 2)


func test_a_change_to_a_script_that_it_preloads_through_another_reimports():
	await _save("number.gd", "const VALUE = 2\n")
	equal(_level().get_meta("number"), 2)


func test_a_failure_keeps_the_scene_until_the_script_is_mended():
	await _save("finish.gd", HEAD + "\treturn null\n")
	check(_level().has_node("Added"))
	# The runner fails a test that sees a script error.
	var errors = get_parent().errors
	await _save(
		"finish.gd", HEAD + "\tfail(scene)\n\treturn scene\nfunc fail(it):\n\tit.nothing()\n"
	)
	equal(errors.count, 1)
	errors.count = 0
	check(_level().has_node("Added"))
	await _save("finish.gd", HEAD + "\tscene.set_meta('mended', true)\n\treturn scene\n")
	check(_level().has_meta("mended") and not _level().has_node("Added"))


func _save(path, text):
	FileAccess.open("res://" + path, FileAccess.WRITE).store_string(text)
	var imported = await EditorInterface.get_resource_filesystem().resources_reimported
	equal(Array(imported), ["res://level.tdm"])
	await maps_checked()


func _level():
	var scene = ResourceLoader.load("res://level.tdm", "", ResourceLoader.CACHE_MODE_IGNORE)
	var level = scene.instantiate()
	add_child(level)
	return level
