extends "bases/mover.gd"
## A platform that follows a chain of path_corners.

## It got to a corner.
signal arrived(corner: Node)
## It got to the last corner.
signal finished

const Route := preload("bases/route.gd")
const TDM_TARGETS: Array[String] = ["target"]
const TDM_SPATIAL: Array[String] = ["corner_offset"]

## The first corner.
@export var target: String = ""
## Metres per second.
@export var speed: float = 3.0
## After the last corner, goes back to the first.
@export var loop: bool = true
## Starts by itself.
@export var start_active: bool = true
## Turns its -Z the way it goes.
@export var orient: bool = false
## Begins at the first corner, not where it is drawn.
@export var start_at_target: bool = false
## From a corner to its pivot, in map units.
@export var corner_offset: Vector3 = Vector3.ZERO

var _route: Route = Route.new(self, _pusher)


func _ready() -> void:
	super()
	_route.offset = _meters(corner_offset)
	_route.arrived.connect(arrived.emit)
	_route.finished.connect(finished.emit)
	_route.blocked.connect(func() -> void: _pusher.report(dmg, dmg_interval))
	_route.departed.connect(_turn)
	_begin.call_deferred()


## Sets off, or carries on.
func start() -> void:
	_route.start()


## Halts where it is.
func stop() -> void:
	_route.stop()


## Starts or stops.
func toggle() -> void:
	if _route.is_active:
		stop()
	else:
		start()


## The same as `start`.
func trigger(_activator: Node = null) -> void:
	start()


func _begin() -> void:
	if not is_inside_tree():
		return
	var first: Node3D = Bodies.find(self, target) if start_at_target else null
	if first:
		_drawn.origin = _route.place_at(first)
		_start_at(0.0)
	if start_active:
		start()


func _turn(way: Vector3) -> void:
	if orient and not Vector2(way.x, way.z).is_zero_approx():
		_route.heading = atan2(-way.x, -way.z)
