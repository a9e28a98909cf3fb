extends Node
## A child of a thrown rigid body, which slows it just enough not to pass through a wall.
##
## Godot Physics lets a fast body through even with continuous collision detection.

## Metres that the body may enter a wall in one step, and still be pushed back out.
var depth: float


func _init() -> void:
	# The body's own script may change its velocity.
	process_physics_priority = 1


func _physics_process(_delta: float) -> void:
	apply()


## Limits the velocity for the coming step. It goes on by itself until the body is slow.
func apply() -> void:
	var body: RigidBody3D = get_parent()
	var seconds: float = get_physics_process_delta_time()
	var motion: Vector3 = body.linear_velocity * seconds
	set_physics_process(motion.length() > depth)
	var hit: KinematicCollision3D = KinematicCollision3D.new()
	if motion.length() > depth and body.test_move(body.global_transform, motion, hit):
		var reach: float = hit.get_travel().length() + depth
		if hit.get_remainder().dot(hit.get_normal()) < -depth:
			body.linear_velocity = motion.limit_length(reach) / seconds
		else:
			# It grazes this surface, and so may meet another.
			var onward: Vector3 = hit.get_remainder().slide(hit.get_normal())
			if body.test_move(body.global_transform.translated(hit.get_travel()), onward, hit):
				reach += hit.get_travel().length()
				body.linear_velocity = motion.limit_length(reach) / seconds
