extends RefCounted
## Watches the inputs that one event sets off without a delay, and stops them if they do not end.

## Each level takes about ten of the 1,024 frames of GDScript's stack.
const MAX_DEPTH: int = 64
## Branches multiply, so a shallow cascade can be endless too.
const MAX_INPUTS: int = 100_000

## The instance ids of the entities that are firing, outermost first.
static var _firing: Array[int] = []
static var _inputs: int = 0
## Nothing is delivered until no more than this many entities are firing. Negative when running.
static var _resume_at: int = -1


## Does the work of an entity that fires, unless the cascade has been stopped.
static func run(entity: Node, work: Callable) -> Variant:
	if _resume_at >= 0:
		return null
	_firing.append(entity.get_instance_id())
	var result: Variant = null
	if _firing.size() > MAX_DEPTH:
		_stop("is more than %d entities deep" % MAX_DEPTH)
	else:
		result = work.call()
	_firing.pop_back()
	if _firing.size() <= _resume_at:
		_resume_at = -1
	if _firing.is_empty():
		_inputs = 0
	return result


## Counts one step of the cascade. False if it must not be taken.
static func spend() -> bool:
	_inputs += 1
	if _inputs == MAX_INPUTS + 1:
		_stop("takes more than %d steps" % MAX_INPUTS)
	return _resume_at < 0 and _inputs <= MAX_INPUTS


## What led into a loop carries on with its other connections.
static func _stop(excess: String) -> void:
	for start: int in _firing.size():
		var end: int = _firing.find(_firing[start], start + 1)
		if end > 0:
			_resume_at = start
			var loop: String = _path(_firing.slice(start, end + 1))
			push_error("Stopped a zero-delay loop: %s. Give one of its connections a delay." % loop)
			return
	_resume_at = 0
	var chain: String = _path(_firing)
	push_error("Stopped a zero-delay chain that %s: %s. Add a delay to it." % [excess, chain])


static func _path(ids: Array[int]) -> String:
	var names: PackedStringArray = []
	for id: int in ids:
		var entity: Node = instance_from_id(id)
		names.append(TdmIo.describe(entity) if entity else "a freed entity")
	return " -> ".join(names)
