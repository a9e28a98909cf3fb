extends "res://tests/harness/test_case.gd"


func test_a_reimport_swaps_the_maps_that_opted_in():
	var map = spawn("level.tdm")
	var other = spawn("level.tdm")
	var inherited = spawn("inherited.tscn")
	map.follow_saves = true
	map.position.y = 10
	map.owner = self
	var player = Node3D.new()
	map.add_child(player)
	map.register(player, "player")
	var orphan = Node3D.new()
	map.get_node("%old").add_child(orphan)
	orphan.owner = self
	var shade = inherited.get_node("%lamp/shade")
	var reloads = []
	for each in [map, other, inherited]:
		each.reloaded.connect(func(): reloads.append(each))

	var project = ProjectSettings.globalize_path("res://")
	DirAccess.copy_absolute(project + "../next.tdm", project + "level.tdm")
	equal(OS.execute(OS.get_executable_path(), ["--headless", "--path", project, "--import"]), 0)
	await until(func(): return reloads.size() >= 2)
	# Another look at the same import must change nothing.
	for timer in nodes(self, "Timer").filter(func(it): return it.has_method("_look")):
		await timer.timeout
	await get_tree().process_frame

	equal(reloads.size(), 2)
	check(other.has_node("%old") and not other.has_node("%new"))
	for each in [map, inherited]:
		check(each.has_node("%new") and not each.has_node("%old"))
		equal(each.find_by_id(5), each.get_node("%new"))
		each.get_node("%relay").trigger()
		await get_tree().process_frame
		equal(each.get_node("%lamp").visible, false)
	equal([map.get_index(), map.owner, player.get_parent()], [0, self, map])
	equal([orphan.get_parent(), orphan.owner], [map, self])
	equal(map.find_targets("player").front(), player)
	equal(inherited.get_node("%lamp/shade"), shade)
	near((await ray(Vector3(17, 20, 1), Vector3(17, 5, 1))).position.y, 10.0)
	equal(await ray(Vector3(9, 20, 1), Vector3(9, 5, 1)), {})
	near(bounds(other).position.x, 8.0)
