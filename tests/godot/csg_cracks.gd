extends "res://tests/harness/test_case.gd"
## Levels are drawn black on white, so that any pixel that is not black is a hole.

var camera = Camera3D.new()


func _ready():
	RenderingServer.set_default_clear_color(Color.WHITE)
	camera.fov = 100
	add_child(camera)


func test_a_turned_room_of_several_chunks():
	var map = _in_black("room.tdm")
	var chunks = nodes(map, "MeshInstance3D")
	check(chunks.size() >= 4, "there are %d chunks" % chunks.size())
	for view in 24:
		camera.position = Vector3(sin(view), cos(view * 1.3), sin(view * 0.7))
		camera.rotation = Vector3(view * 0.9, view * 1.7, view * 0.3)
		equal(await _holes(map, "room"), 0, "the holes in view %d" % view)
	for index in chunks.size():
		chunks[index].position += Vector3.ONE * 0.005 * index
	check(await _holes(map, "room-pulled-apart") > 0, "cracks between chunks go unseen")


func test_a_shipped_level():
	if not ResourceLoader.exists("dm4.map"):
		check(not FileAccess.file_exists("dm4.map"), "the level was not imported")
		return
	var map = _in_black("dm4.map")
	var is_start = func(node): return node.get_meta("_td_classname", "") == "info_player_deathmatch"
	for start in nodes(map, "Node3D").filter(is_start):
		camera.position = start.global_position + Vector3(0, 0.7, 0)
		for turn in 4:
			camera.rotation = Vector3(-0.3, turn * PI / 2 + 0.2, 0.1)
			equal(await _holes(map, "dm4"), 0, "the holes around %s" % start.name)


func _in_black(path):
	var map = spawn(path)
	var black = StandardMaterial3D.new()
	black.albedo_color = Color.BLACK
	black.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	for mesh in nodes(map, "MeshInstance3D"):
		mesh.material_override = black
	for node in nodes(map, "Light3D") + nodes(map, "WorldEnvironment"):
		node.free()
	return map


func _holes(map, title):
	var image = await screenshot("cracks-" + title)
	image.convert(Image.FORMAT_L8)
	var pixels = image.get_data()
	var holes = pixels.size() - pixels.count(0)
	var index = pixels.find(255)
	while index >= 0:
		var width = image.get_width()
		holes -= int(_is_sky(map, Vector2(index % width, floori(index / float(width)))))
		index = pixels.find(255, index + 1)
	return holes


func _is_sky(map, pixel):
	for offset in [Vector2(0.5, 0.5), Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN, Vector2.ONE]:
		var end = camera.project_position(pixel + offset, 500)
		var query = PhysicsRayQueryParameters3D.create(camera.position, end, 1)
		var hit = map.get_world_3d().direct_space_state.intersect_ray(query)
		if map.source_of(hit).get("material", "").to_lower().begins_with("sky"):
			return true
	return false
