extends "res://tests/harness/test_case.gd"

const MAPS = ["basic_json.tdm", "geometry_json.tdm", "terrain.tdm", "prefab.tdm", "prefab.gtm"]


func test_basic_worldspawn():
	var world = spawn("json/basic_json.tdm").get_node("worldspawn")
	equal(shapes(world, "ConvexPolygonShape3D").size(), 7)
	equal(nodes(world, "MeshInstance3D").size(), 1)
	var box = bounds(world)
	near(Vector3(box.position.x, box.end.x, box.position.y), Vector3(-8, 8, -0.5))
	check(box.end.z <= 8.001)
	var names = surfaces(world).map(func(surface): return surface.name)
	names.sort()
	equal(names, ["base/floor", "base/metal", "base/wall"])


func test_basic_brush_entities():
	var map = spawn("json/basic_json.tdm")
	var door = map.get_node("%door1")
	near(door.global_position, Vector3(0, 1.5, -7.75))
	equal(shapes(door, "ConvexPolygonShape3D").size(), 1)
	equal(door.get_meta("_td_outputs").map(func(output): return output.target), ["lamp"])
	check(map.find_by_id(13) is Area3D)
	equal(nodes(map.find_by_id(13), "MeshInstance3D").size(), 0)


func test_basic_point_entities():
	var map = spawn("json/basic_json.tdm")
	equal(nodes(map, "Light3D").size(), 2)
	var lamp = map.get_node("%lamp")
	near(lamp.global_position, Vector3(0, 3.5, 0))
	near(lamp.global_rotation_degrees.y, 90, 0.01)
	near(lamp.light_energy, 2.5)
	check(not lamp.visible, "the lamp starts on")
	near(map.find_by_id(16).global_position, Vector3(0, 0, 4))
	near(map.find_by_id(16).global_rotation_degrees.y, 45, 0.01)
	near(map.get_node("%p1-plight").global_position, Vector3(6.25, 2, -3))


func test_geometry_meshes():
	var world = spawn("json/geometry_json.tdm").get_node("worldspawn")
	equal(nodes(world, "MeshInstance3D").size(), 1)
	near(bounds(world).end.y, 3)
	equal(shapes(world).map(func(shape): return shape.get_class()), ["ConcavePolygonShape3D"])
	equal(corners(world, "base/wall").size(), 20 * 3)
	_check_clockwise(corners(world, "base/wall"))
	var metal = corners(world, "base/metal")
	check(metal.any(func(corner): return corner.uv.is_equal_approx(Vector2.ONE)))
	var sides = range(0, metal.size(), 3).filter(func(i): return absf(metal[i].normal.y) < 0.1)
	check(not sides.is_empty())
	for i in sides:
		var spread = metal.slice(i, i + 3).map(func(c): return c.normal.angle_to(metal[i].normal))
		check(spread.max() > 0.1, "a side is shaded flat")


func test_geometry_terrain():
	var terrain = spawn("json/geometry_json.tdm").get_node("Default/terrain_4")
	near(terrain.global_position, Vector3(-10, -0.25, -10))
	equal(nodes(terrain, "MeshInstance3D").size(), 1)
	equal(surfaces(terrain)[0].arrays[Mesh.ARRAY_VERTEX].size(), 17 * 17)
	equal(shapes(terrain, "ConcavePolygonShape3D").size(), 1)
	var peak = corners(terrain).filter(func(c): return c.position.slide(Vector3.UP).length() < 0.01)
	near(peak[0].position.y, 5 - 0.25, 0.01)
	check(peak[0].color.g > 0.9, "layer 1 weighs %s" % peak[0].color.g)
	near((await ray(Vector3(0, 20, 0), Vector3(0, -20, 0))).position.y, 4.75, 0.01)


func test_geometry_prop():
	near(spawn("json/geometry_json.tdm").find_by_id(5).global_position, Vector3(8, 0, 0))


func test_geometry_environment():
	var map = spawn("json/geometry_json.tdm")
	var environment = map.get_node("environment").environment
	near(environment.fog_density, 0.004, 0.00001)
	near(environment.sky.sky_material.sky_top_color.r, 0.2)
	near(map.get_node("sun").rotation_degrees, Vector3(-30, 60, 0), 0.01)


func test_displacement():
	var world = spawn("json/terrain.tdm").get_node("worldspawn")
	near(Vector2(bounds(world).position.y, bounds(world).end.y), Vector2(0, 2))
	var ground = corners(world, "base/floor")
	equal(surfaces(world, "base/floor")[0].arrays[Mesh.ARRAY_VERTEX].size(), 81)
	equal(ground.size(), 128 * 3)
	_check_clockwise(ground)
	check(ground.all(func(corner): return corner.normal.y > 0))
	var painted = ground.filter(func(corner): return corner.color.a > 0.5)
	check(painted.size() > 0 and painted.size() < ground.size())
	equal(shapes(world, "ConvexPolygonShape3D").size(), 1)
	var meshes = shapes(world, "ConcavePolygonShape3D")
	equal(meshes.size(), 1)
	near(Array(meshes[0].get_faces()).map(func(corner): return corner.y).max(), 2)


func test_vertex_colours():
	var metal = surfaces(spawn("json/terrain.tdm"), "base/metal")[0]
	var colours = Array(metal.arrays[Mesh.ARRAY_COLOR])
	equal(colours.size(), 24)
	equal(colours.filter(func(colour): return colour.r > 0.9 and colour.g < 0.5).size(), 3)


func test_decal():
	var decal = spawn("json/terrain.tdm").find_by_id(3)
	near(decal.global_position, Vector3(4, 2, 4))
	near(decal.size, Vector3(3, 2, 3))


func test_binary_forms_give_the_same_scenes():
	for file in MAPS:
		equal(_describe("binary/" + file), _describe("json/" + file), file)


func test_the_old_format_gives_the_same_scene():
	equal(_describe("json/prefab.gtm"), _describe("json/prefab.tdm"))


func _check_clockwise(triangles):
	for i in range(0, triangles.size(), 3):
		var a = triangles[i].position
		var turn = (triangles[i + 1].position - a).cross(triangles[i + 2].position - a)
		check(turn.dot(triangles[i].normal) < 0, "triangle %d is wound the wrong way" % (i / 3))


## Everything that is saved below the root, whose own report names the file.
func _describe(path):
	var map = spawn(path)
	var all = nodes(map, "Node")
	check(all.size() > 2, "%s is empty" % path)
	return all.map(func(node): return [map.get_path_to(node), _stored(node)])


func _stored(value):
	if value is Array:
		return Array(value, TYPE_NIL, "", null).map(_stored)
	if value is Dictionary:
		return [value.keys(), _stored(value.values())]
	if value is Resource and not value.is_built_in():
		return value.resource_path
	if typeof(value) != TYPE_OBJECT or value == null:
		return value
	var properties = {"class": value.get_class()}
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			properties[property.name] = _stored(value.get(property.name))
	return properties
