extends "bases/mover.gd"
## A fan or wheel that keeps turning.

const TDM_SPATIAL: Array[String] = ["hinge", "axis"]

## From its pivot to its axle, in map units.
@export var hinge: Vector3 = Vector3.ZERO
## The axis it turns about.
@export_enum("y", "x", "z") var axis: String = "y"
## Degrees per second, counter-clockwise.
@export var speed: float = 100.0
## Starts by itself.
@export var start_active: bool = true


func _ready() -> void:
	super()
	if start_active:
		start()


## Sets it turning.
func start() -> void:
	_motion = Bodies.each_tick(self, _motion, _turn)


## Halts where it is.
func stop() -> void:
	if _motion:
		_motion.kill()
		_motion = null


## Starts or stops.
func toggle() -> void:
	if _motion:
		stop()
	else:
		start()


## The same as `toggle`.
func trigger(_activator: Node = null) -> void:
	toggle()


func _turn() -> void:
	_try(fposmod(_progress + speed / 360.0 * get_physics_process_delta_time(), 1.0))


func _pose(at: float) -> Transform3D:
	return _turned(axis, hinge, at * 360.0)
