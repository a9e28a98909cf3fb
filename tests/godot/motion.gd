extends "res://tests/harness/test_case.gd"
## Each frame takes a fifth of a second.

const WALL = Color8(77, 77, 77)

var camera = Camera3D.new()
var picture


func _ready():
	add_child(camera)
	camera.fov = 40
	camera.look_at_from_position(Vector3(5, 0.5, -6), Vector3(5, 0.5, 0))


func test_quake():
	var map = spawn("quake.map")
	await screenshot("motion-quake")
	var greys = []
	var waters = {}
	for frame in 4:
		await _draw_frame()
		greys.append(roundi(_panel(0).g8 / 50.0))
		waters[picture.get_region(Rect2i(_place(1) - Vector2(9, 9), Vector2(18, 18))).get_data()] = true
	check(greys in [[1, 2, 5, 1], [2, 5, 1, 2], [5, 1, 2, 5]], "the frames are %s" % [greys])
	equal(waters.size(), 4, "the pictures of the water")
	near(_panel(2), Color8(150, 150, 150), 0.02, "the sky")
	near(_panel(5), WALL, 0.03, "the wall")

	var button = map.get_node("%button")
	button.wait = -1
	button.press()
	await until(func(): return button.get_node("mesh_0").get_surface_override_material(0))
	await _draw_frame()
	near(_panel(3), Color8(200, 200, 200), 0.04, "the pressed button")
	check(absi(_panel(0).g8 - 200) > 20, "the wall changes with the button")
	button.release()
	await _draw_frame()
	check(absi(_panel(3).g8 - 200) > 20, "the released button stays lit")

	# A copy that a user saves must hold its own pixels.
	var material = surfaces(map, "wall")[0].material.duplicate()
	equal(ResourceSaver.save(material, "user://copy.res"), OK)
	equal(ResourceLoader.get_dependencies("user://copy.res").size(), 0)


func test_fog():
	spawn("fog.map")
	picture = await screenshot("motion-fog")
	near(_panel(4), Color.RED, 0.03, "the wall")
	near(_panel(0), Color8(202, 75, 75), 0.02, "the sky")


func test_quake_3():
	spawn("quake3.map")
	picture = await screenshot("motion-quake3")
	near(_panel(0), Color8(128, 0, 100), 0.04, "the lamp")
	near(_panel(1), Color8(77, 77, 177), 0.04, "the flame")
	near(_panel(2), Color8(38, 38, 38), 0.04, "the shade")
	near(_panel(3), Color8(102, 38, 38), 0.04, "the veil")
	near(_panel(4), WALL, 0.03, "the hole")
	near(_panel(6), Color.GREEN, 0.03, "the fog")
	near(_panel(7), Color8(128, 0, 100), 0.04, "the last panel")
	var before = _panel(5)
	await _draw_frame()
	near(before + _panel(5), Color8(128, 0, 100) + Color.BLACK, 0.04, "both frames")

	# The sides rt, lf, bk, ft, up and dn lie along the map's X, Y and Z.
	var ways = [Vector3.BACK, Vector3.FORWARD, Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN]
	for side in ways.size():
		camera.look_at_from_position(ways[side] * 25, ways[side] * 26, Vector3.ONE)
		await _draw_frame()
		near(picture.get_pixel(50, 50), Color8(40 + side * 40, 0, 100), 0.03, "side %d" % side)


func _draw_frame():
	await get_tree().process_frame
	await RenderingServer.frame_post_draw
	picture = get_viewport().get_texture().get_image()


func _place(index):
	return camera.unproject_position(Vector3(index * 1.25 + 0.5, 0.5, 0))


func _panel(index):
	return picture.get_pixelv(_place(index))
