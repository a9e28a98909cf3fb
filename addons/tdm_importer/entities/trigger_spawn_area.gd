extends "bases/cooling_volume.gd"
## Makes copies of a scene inside its box.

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
@export var count: int = 3
## The most that exist at once. 0: no limit.
@export var max_alive: int = 10
## The most that it ever makes. 0: no limit.
@export var total: int = 0
## Seconds between batches once started. 0: `start` makes one batch.
@export var interval: float = 0.0
## The group that its nodes join.
@export var spawn_group: String = "enemies"
## Puts them on the ground below.
@export var snap_to_ground: bool = true
## Makes a batch when a body comes in.
@export var spawn_on_enter: bool = true

var _pool: SpawnPool = SpawnPool.new(self, _pick_spot)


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


func _act(_activator: Node) -> void:
	if spawn_on_enter:
		# Areas cannot be added while the engine reports overlaps.
		spawn.call_deferred()


func _pick_spot() -> Vector3:
	var box: AABB = Bodies.bounds(self)
	return to_global(box.position + box.size * Vector3(randf(), randf(), randf()))
