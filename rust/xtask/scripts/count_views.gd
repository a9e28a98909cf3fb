extends SceneTree
## Prints the surfaces and triangles of a scene that a player has in view, on average. A surface is
## a draw call. Its arguments are 1, the map whose spawn points are the places, and the scene.

const MOST_PLACES: int = 6
const EYE_HEIGHT: Vector3 = Vector3(0, 0.7, 0)


func _initialize() -> void:
	await process_frame
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var places: Array[Vector3] = _spawn_points(_spawn(arguments[1])).slice(0, MOST_PLACES)
	var meshes: Array[Node] = _spawn(arguments[2]).find_children("*", "MeshInstance3D", true, false)
	var camera: Camera3D = Camera3D.new()
	root.size = Vector2i(1280, 720)
	root.add_child(camera)
	var sum: Vector2 = Vector2.ZERO
	for place: Vector3 in places:
		for turn: int in 4:
			camera.transform = Transform3D(Basis(Vector3.UP, turn * PI / 2), place + EYE_HEIGHT)
			for node: MeshInstance3D in meshes:
				sum += _cost(node, camera.get_frustum())
	sum /= maxi(places.size() * 4, 1)
	print("timed ", JSON.stringify([sum.x, sum.y]))
	quit()


func _spawn(path: String) -> Node:
	var scene: PackedScene = load(path)
	var level: Node = scene.instantiate()
	root.add_child(level)
	return level


func _spawn_points(map: Node) -> Array[Vector3]:
	var points: Array[Vector3] = []
	for node: Node3D in map.find_children("*", "Node3D", true, false):
		var classname: String = node.get_meta(&"_td_classname", "")
		if classname.begins_with("info_player") or classname == "info_human_start":
			points.append(node.global_position)
	return points


## The surfaces and triangles of a mesh, unless it is culled.
func _cost(node: MeshInstance3D, frustum: Array[Plane]) -> Vector2:
	var box: AABB = node.global_transform * node.get_aabb()
	for side: Plane in frustum:
		if side.is_point_over(box.get_support(-side.normal)):
			return Vector2.ZERO
	var mesh: ArrayMesh = node.mesh as ArrayMesh
	var cost: Vector2 = Vector2.ZERO
	for surface: int in mesh.get_surface_count() if mesh else 0:
		var indices: int = mesh.surface_get_array_index_len(surface)
		cost += Vector2(1, (indices if indices > 0 else mesh.surface_get_array_len(surface)) / 3.0)
	return cost
