@tool
class_name TdmStreamer
extends Node3D
## Shows the part of a map that is near the camera. A world that is stored as cells is also loaded
## and unloaded by it, and it keeps ground under every body that could fall.

## A cell has come into view. [param key] is its place in the grid of cells, and [param bounds] is
## the box around all that it draws, in the space of the map.
signal area_loaded(key: Vector3i, bounds: AABB)
## A cell is out of view again.
signal area_unloaded(key: Vector3i, bounds: AABB)

const Cells := preload("streaming/cells.gd")
const Footing := preload("streaming/footing.gd")
const Index := preload("streaming/index.gd")
const Parts := preload("streaming/parts.gd")
const Visuals := preload("streaming/visuals.gd")

## Every streamer of a running game is in this group.
const GROUP: StringName = &"tdm_streamers"
## How far beyond the radius a cell is let go, and how far the camera moves between two looks at
## what is near, in cells.
const _SLACK: float = 0.25
const _STRIDE: float = 0.0625
## How long a cell that was asked for stays, if nothing else needs it by then.
const _LEASE_SECONDS: float = 5.0

## How far from the camera cells are shown, in metres.
@export_range(1.0, 4096.0, 1.0, "or_greater", "suffix:m") var load_radius: float = 256.0
## The same for the camera of the editor. It is never less than [member load_radius].
@export_range(1.0, 4096.0, 1.0, "or_greater", "suffix:m") var editor_radius: float = 512.0
## The node to follow. If empty, it is the current camera, and without one the player start.
@export_node_path("Node3D") var camera_path: NodePath
## The time in each frame after which no more is made or freed.
@export_range(0.1, 16.0, 0.1, "or_greater") var milliseconds_per_frame: float = 1.0
## Whether the first frame waits for all that is in view. If off, that comes in over some frames.
@export var waits_at_start: bool = true

## The side of a cell, in metres.
@export_storage var chunk_size: float = 64.0
## What the importer stores about the cells.
@export_storage var boxes: PackedVector3Array = []
@export_storage var keys: PackedVector3Array = []
@export_storage var are_solid: PackedByteArray = []
@export_storage var visuals: Dictionary = {}
@export_storage var holders: Dictionary = {}
@export_storage var contents: Array = []
@export_storage var folder: String = ""
@export_storage var palette: Array = []

## The microseconds that streaming has taken on the main thread so far.
var busy_microseconds: int = 0

var _index: Index
var _parts: Parts
var _cells: Cells
var _visuals: Visuals
var _footing: Footing
var _has_started: bool = false
var _busy_until_last_frame: int = 0
var _player_start: Node3D
## The cells that are kept for the camera, and the place and radius that they were chosen for.
var _in_view: Dictionary[int, bool] = {}
var _eye: Vector3 = Vector3.INF
var _radius: float = 0.0
## The seconds that each cell which was asked for has left.
var _leases: Dictionary[int, float] = {}


func _notification(what: int) -> void:
	if what == NOTIFICATION_VISIBILITY_CHANGED and _visuals:
		_visuals.hide_again.call_deferred()
	elif what == NOTIFICATION_PREDELETE and _cells:
		_cells.clear()


func _enter_tree() -> void:
	if _cells == null:
		_index = Index.new(boxes, are_solid)
		_parts = Parts.new(get_parent(), palette)
		_cells = Cells.new(contents, folder, _parts)
		_cells.loaded.connect(_on_changed.bind(true))
		_cells.unloaded.connect(_on_changed.bind(false))
	if Engine.is_editor_hint():
		return
	add_to_group(GROUP)
	process_mode = PROCESS_MODE_ALWAYS
	get_tree().physics_frame.connect(_check_footing.bind(false))
	if _visuals:
		_visuals.hide_again.call_deferred()
	if are_solid.has(1):
		_footing = Footing.new(self, _index, _cells)


func _exit_tree() -> void:
	_cells.rest()
	if Engine.is_editor_hint():
		return
	get_tree().physics_frame.disconnect(_check_footing)
	if _footing:
		_footing.let_go()
		_footing = null


func _process(delta: float) -> void:
	var start: int = Time.get_ticks_usec()
	_start()
	_look()
	for cell: int in _leases.keys():
		_leases[cell] -= delta
		if _leases[cell] < 0.0:
			_leases.erase(cell)
			_cells.release(cell)
	_parts.follow_light()
	var on_footing: int = busy_microseconds - _busy_until_last_frame
	_cells.work(start + int(milliseconds_per_frame * 1000.0) - on_footing)
	# The editor may reload a script, and no thread must be inside it then.
	if Engine.is_editor_hint() and _cells.is_idle():
		_cells.rest()
	busy_microseconds += Time.get_ticks_usec() - start
	_busy_until_last_frame = busy_microseconds


## A deferred call comes after every script's turn, and before the physics step.
func _physics_process(_delta: float) -> void:
	if _footing:
		_check_footing.call_deferred(true)


## Loads at once all that would be in view from a global position. Call it behind a fade, before
## moving the camera far.
func load_around(point: Vector3) -> void:
	_lease(_index.near(to_local(point), load_radius, false))


## Loads at once the collision within [param radius] metres of a global position, so that a ray or
## a shape query finds it there.
func load_collision(point: Vector3, radius: float = 8.0) -> void:
	_lease(_index.near(to_local(point), radius, true))


## Whether all that was near the camera and the bodies in the last frame is loaded, and the rest is
## gone.
func is_settled() -> bool:
	return _has_started and _cells.is_idle()


## The tables in which [method TdmMap.source_of] may find a global position on a body.
func _sources_near(body: Node3D, point: Vector3) -> Array:
	var tables: Array = []
	var radius: float = 0.05
	# A box or a hull around a mesh is hit away from any face.
	while tables.is_empty() and radius < chunk_size * 8.0:
		for cell: int in _index.near(to_local(point), radius, true):
			if not _cells.is_loaded(cell):
				_lease([cell])
			tables.append_array(_cells.sources_of(cell, body))
		radius *= 8.0
	return tables


func _lease(cells: PackedInt32Array) -> void:
	for cell: int in cells:
		if not _leases.has(cell):
			_cells.claim(cell)
		_leases[cell] = _LEASE_SECONDS
	_cells.finish(cells)


## This waits for the first frame, by when the game has placed its camera and connected its signals.
func _start() -> void:
	if _has_started:
		return
	_has_started = true
	_keep_moved()
	if not Engine.is_editor_hint():
		_visuals = Visuals.new(self, _index)
		_visuals.hide_all_but(_cells.is_loaded)
		_player_start = _find_player_start(get_parent())
		_look()
		if waits_at_start:
			_cells.finish(_in_view.keys())


## The cells of a node that a scene has moved are not where the index says, so they stay loaded.
func _keep_moved() -> void:
	var map: Node = get_parent()
	for path: NodePath in holders:
		var node: Node3D = map.get_node_or_null(path) as Node3D
		var placement: Transform3D = Transform3D.IDENTITY
		while node and node != map:
			placement = node.transform * placement
			node = node.get_parent() as Node3D
		if node and not placement.is_equal_approx(holders[path][0]):
			for cell: int in holders[path][1]:
				_cells.claim(cell)
			_cells.finish(holders[path][1])


func _check_footing(is_late: bool) -> void:
	var start: int = Time.get_ticks_usec()
	_start()
	if _footing:
		_footing.check(is_late)
	busy_microseconds += Time.get_ticks_usec() - start


func _look() -> void:
	var followed: Node3D = _followed()
	if followed == null:
		return
	var eye: Vector3 = to_local(followed.global_position)
	var radius: float = load_radius
	if Engine.is_editor_hint():
		# From high above or far outside, the designer still sees the nearest part.
		eye = _index.clamped(eye)
		radius = maxf(radius, editor_radius)
	if radius == _radius and eye.distance_to(_eye) < chunk_size * _STRIDE:
		return
	_eye = eye
	_radius = radius
	var before: Dictionary[int, bool] = _in_view
	var fresh: Array[Vector2] = []
	_in_view = {}
	for cell: int in _index.near(eye, radius + chunk_size * _SLACK, false):
		if before.has(cell):
			_in_view[cell] = true
		elif _index.distance(cell, eye) <= radius:
			fresh.append(Vector2(_index.distance(cell, eye), cell))
	for cell: int in before:
		if not _in_view.has(cell):
			_cells.release(cell)
	fresh.sort()
	for entry: Vector2 in fresh:
		_in_view[int(entry.y)] = true
		_cells.claim(int(entry.y))


func _followed() -> Node3D:
	if Engine.is_editor_hint():
		return Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()
	var chosen: Node3D = get_node_or_null(camera_path) as Node3D if camera_path else null
	if chosen == null:
		chosen = get_viewport().get_camera_3d()
	if chosen == null and is_instance_valid(_player_start) and _player_start.is_inside_tree():
		chosen = _player_start
	return chosen


func _find_player_start(parent: Node) -> Node3D:
	for node: Node in parent.get_children():
		var classname: String = node.get_meta(&"_td_classname", "")
		var found: Node3D = null if classname else _find_player_start(node)
		if classname.to_lower().begins_with("info_player"):
			found = node as Node3D
		if found:
			return found
	return null


func _on_changed(cell: int, is_loaded: bool) -> void:
	if not are_solid[cell]:
		if _visuals:
			_visuals.set_shown(cell, is_loaded)
		(area_loaded if is_loaded else area_unloaded).emit(Vector3i(keys[cell]), _index.box(cell))
