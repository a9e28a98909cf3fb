extends StaticBody3D
## A wall that can come and go. It appears only once no body is in its place.

## A body keeps it from appearing.
signal blocked(activator: Node)

const Bodies := preload("bases/bodies.gd")
const Pusher := preload("bases/pusher.gd")
const Room := preload("bases/room.gd")
const TDM_BRUSH: bool = true

## It is there from the start.
@export var start_on: bool = true
## What `trigger` does.
@export_enum("toggle", "appear", "nothing") var on_trigger: String = "toggle"
## The damage, twice a second, to a body that keeps it from appearing.
@export var dmg: float = 0.0

var _is_on: bool = true
var _waiting: Tween
var _pusher: Pusher = Pusher.new(self)


func _ready() -> void:
	if not start_on:
		disable()


## Makes it seen and solid.
func enable() -> void:
	if not _is_on:
		_is_on = true
		_waiting = Bodies.each_tick(self, _waiting, _appear)
	elif not _waiting:
		# The input `hide` has this to undo.
		process_mode = PROCESS_MODE_INHERIT
		show()


## Makes it unseen and passable.
func disable() -> void:
	_is_on = false
	_set_present(false)


## Enables or disables it.
func toggle() -> void:
	if _is_on:
		disable()
	else:
		enable()


## Does what `on_trigger` says.
func trigger(_activator: Node = null) -> void:
	if on_trigger == "toggle":
		toggle()
	elif on_trigger == "appear":
		enable()


func _appear() -> void:
	_pusher.blockers = _occupants()
	if _pusher.blockers:
		_pusher.report(dmg, 0.5)
	else:
		_set_present(true)


func _set_present(is_present: bool) -> void:
	if _waiting:
		_waiting.kill()
		_waiting = null
	Bodies.set_present(self, is_present)


func _occupants() -> Array[PhysicsBody3D]:
	var space: PhysicsDirectSpaceState3D = get_world_3d().direct_space_state
	var found: Array[PhysicsBody3D] = []
	for holder: CollisionShape3D in find_children("*", "CollisionShape3D", true, false):
		# A mesh is hollow, so its box stands in for it.
		var query: PhysicsShapeQueryParameters3D = Bodies.box_query(Bodies.bounds_of(holder.shape))
		if holder.shape is not ConcavePolygonShape3D:
			query.shape = holder.shape
			query.transform = Transform3D.IDENTITY
		query.transform = holder.global_transform * query.transform
		for body: Object in Bodies.overlapping(space, query).values():
			if Bodies.is_pushed_by(body as Node, holder.get_parent()) and body not in found:
				query.exclude = []
				var is_body: Callable = func(other: Object) -> bool: return other == body
				if Room.way_out(space, query, is_body).length() > Room.SLOP:
					found.append(body)
	return found
