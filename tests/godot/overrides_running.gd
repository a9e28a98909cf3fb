extends "res://tests/overrides_case.gd"


func test_a_running_game_follows_an_edit_and_its_undo():
	var before = {}
	var reloads = []
	for file in scenes():
		var root = spawn(file)
		before[root] = places(root)
		var map = root if root is TdmMap else root.get_node("level")
		map.follow_saves = true
		map.reloaded.connect(func(): reloads.append(map))
	var project = ProjectSettings.globalize_path("res://")
	for folder in [".edited", ".original"]:
		reloads.clear()
		save_maps(folder)
		equal(
			OS.execute(OS.get_executable_path(), ["--headless", "--path", project, "--import"]), 0
		)
		await until(func(): return reloads.size() == before.size())
		for root in before:
			verify(root, root.scene_file_path, before[root])
