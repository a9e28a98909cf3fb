@tool
extends Node
## The base of every test script. Each test gets a new node, which is freed with all its children.

var checks = 0
var failures = []
var screenshot_folder = ""


## Fails the test unless the condition holds. The test carries on either way.
func check(condition, message = "the condition is false"):
	checks += 1
	if not condition:
		var callers = get_stack().filter(func(frame): return "/harness/" not in frame.source)
		failures.append("line %s: %s" % [callers[0].line if callers else "?", message])


func equal(actual, expected, what = "the value"):
	var texts = [TYPE_STRING, TYPE_STRING_NAME]
	var comparable = typeof(actual) == typeof(expected)
	comparable = comparable or (typeof(actual) in texts and typeof(expected) in texts)
	check(comparable and actual == expected, _mismatch(actual, expected, what))


## Compares numbers, vectors, colours or boxes.
func near(actual, expected, tolerance = 0.001, what = "the value"):
	check(_distance(actual, expected) <= tolerance, _mismatch(actual, expected, what))


## Waits for the frame in which `condition` gives true. The limit only ends a hang. Await this.
func until(condition):
	var deadline = Time.get_ticks_msec() + 120_000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	check(Time.get_ticks_msec() < deadline, "the awaited condition never held")


## In the editor, waits until the maps have been checked once more, and reimported. Await this.
func maps_checked():
	var watcher = get_tree().root.find_child("TdmWatcher", true, false)
	await get_tree().process_frame
	watcher.request_check()
	await watcher.project_changed
	await get_tree().process_frame


## In the editor, opens a scene and waits until it is the shown one. Await this.
func open_scene(path):
	var editor = Engine.get_singleton("EditorInterface")
	var before = editor.get_edited_scene_root()
	var is_map = path.ends_with(".tdm")
	await until(
		func():
			var root = editor.get_edited_scene_root()
			if root and (root != before if is_map else root.scene_file_path == path):
				return true
			# This does nothing while the editor is still changing scenes.
			editor.open_scene_from_path(path, is_map)
			return false
	)


## Instantiates an imported map below the test. The path may leave out `res://`.
func spawn(path):
	var scene = load(path).instantiate()
	add_child(scene)
	return scene


## Every node of a class below `root`.
func nodes(root, type):
	return root.find_children("*", type, true, false)


## The box around all meshes below `root`, in world space.
func bounds(root):
	var boxes = nodes(root, "MeshInstance3D").map(func(m): return m.global_transform * m.get_aabb())
	return boxes.reduce(func(all, box): return all.merge(box))


## The surfaces below `root` that are named after a material, or else all of them.
## Each has its `name`, its `material`, its mesh `arrays` and its `node`.
func surfaces(root, material = ""):
	var found = []
	for node in nodes(root, "MeshInstance3D"):
		for index in node.mesh.get_surface_count():
			var surface = {"node": node, "name": node.mesh.surface_get_name(index)}
			if material in ["", surface.name]:
				surface.material = node.get_active_material(index)
				surface.arrays = node.mesh.surface_get_arrays(index)
				found.append(surface)
	return found


## The corners of those surfaces' triangles, three by three.
## Each has its `position` and `normal` in world space, its `uv` and its `color`.
func corners(root, material = ""):
	var found = []
	for surface in surfaces(root, material):
		var arrays = surface.arrays
		var placement = surface.node.global_transform
		for index in arrays[Mesh.ARRAY_INDEX]:
			var corner = {"position": placement * arrays[Mesh.ARRAY_VERTEX][index]}
			corner.normal = placement.basis * arrays[Mesh.ARRAY_NORMAL][index]
			corner.uv = arrays[Mesh.ARRAY_TEX_UV][index] if arrays[Mesh.ARRAY_TEX_UV] else null
			corner.color = arrays[Mesh.ARRAY_COLOR][index] if arrays[Mesh.ARRAY_COLOR] else null
			found.append(corner)
	return found


## The collision shapes of a class below `root`.
func shapes(root, type = "Shape3D"):
	var all = nodes(root, "CollisionShape3D").map(func(node): return node.shape)
	return all.filter(func(shape): return shape.is_class(type))


## What a ray hits, as `intersect_ray` gives it. Await this.
func ray(from, to):
	await get_tree().physics_frame
	var space = get_viewport().find_world_3d().direct_space_state
	return space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


## Saves the window as `target/screenshots/<title>-<renderer>.png`, and returns it. Await this.
func screenshot(title):
	for frame in 3:
		await RenderingServer.frame_post_draw
	var image = get_viewport().get_texture().get_image()
	var file = "%s-%s.png" % [title, RenderingServer.get_current_rendering_method()]
	image.save_png(screenshot_folder.path_join(file))
	return image


func _mismatch(actual, expected, what):
	var types = [actual, expected].map(func(value): return type_string(typeof(value)))
	return "%s is the %s %s, not the %s %s" % [what, types[0], actual, types[1], expected]


func _distance(a, b):
	if a is AABB:
		return maxf(_distance(a.position, b.position), _distance(a.end, b.end))
	if a is Color:
		return Vector4(a.r - b.r, a.g - b.g, a.b - b.b, a.a - b.a).length()
	return absf(a - b) if a is float or a is int else a.distance_to(b)
