extends Node3D
## Makes copies of a scene around itself.

## It made a node.
signal spawned(node: Node)
## The last of its nodes is gone.
signal all_dead
## It has made `total` nodes.
signal exhausted

const SpawnPool := preload("bases/spawn_pool.gd")

## What it makes.
@export var scene: PackedScene
## How many it makes at a time.
@export var count: int = 1
## The most that exist at once. 0: no limit.
@export var max_alive: int = 5
## The most that it ever makes. 0: no limit.
@export var total: int = 0
## Seconds between batches once started. 0: `start` makes one batch.
@export var interval: float = 0.0
## The group that its nodes join.
@export var spawn_group: String = "enemies"
## Puts them on the ground below.
@export var snap_to_ground: bool = true
## How far from it they appear, in map units. None appears beyond a wall.
@export var radius: float = 64.0
## Its timer runs from the start.
@export var start_active: bool = false
## Makes a batch at the start.
@export var spawn_on_ready: bool = false

var _pool: SpawnPool = SpawnPool.new(self, _pick_spot)


func _ready() -> void:
	if spawn_on_ready or start_active:
		# The ground can be found only after a step of physics.
		SpawnPool.Bodies.restart(self, null).tween_callback(_begin).set_delay(0.02)


## Makes a batch now.
func spawn() -> void:
	_pool.spawn()


## Starts its timer.
func start() -> void:
	_pool.start()


## Stops its timer.
func stop() -> void:
	_pool.stop()


## Starts or stops its timer.
func toggle() -> void:
	_pool.toggle()


## Removes all that it made.
func kill_all() -> void:
	_pool.kill_all()


func _begin() -> void:
	if spawn_on_ready:
		spawn()
	if start_active:
		start()


func _pick_spot() -> Vector3:
	var distance: float = sqrt(randf()) * radius / TdmIo.units_per_meter(self)
	var way: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, randf() * TAU) * distance
	var eye: Vector3 = global_position + Vector3.UP * 0.1
	var wall: Variant = SpawnPool.Room.obstacle(self, eye, eye + way)
	return global_position + (way if wall == null else (wall - eye) / 2.0)
