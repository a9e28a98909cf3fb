extends "res://tests/harness/test_case.gd"
## Puts stock entities into a map that is moved and turned. Places are in the map's metres.

const Bodies = preload("res://addons/tdm_importer/entities/bases/bodies.gd")

var map = TdmMap.new()


class Actor:
	extends CharacterBody3D

	var falls = false
	var hits = []

	func _physics_process(delta):
		if falls:
			velocity += get_gravity() * delta
			move_and_slide()

	func take_damage(amount, source):
		hits.append([amount, source])


func _ready():
	map.position = Vector3(10, 5, -20)
	map.rotation.y = PI / 2
	map.process_mode = PROCESS_MODE_PAUSABLE
	add_child(map)


## With a `size` it gets a box, as a brush entity does.
func make(classname, keys = {}, at = Vector3.ZERO, size = Vector3.ZERO, model = null):
	var node = load("res://addons/tdm_importer/entities/%s.gd" % classname).new()
	for key in keys:
		if key == "targetname":
			map.register(node, keys[key])
		elif key != "collision":
			check(key in node, "%s has no %s" % [classname, key])
			node.set(key, keys[key])
	node.set_meta("_td_properties", keys)
	if model:
		model.name = "model"
		node.add_child(model)
	return put(node, at, size)


func put(node, at, size):
	node.position = at
	if size:
		Bodies.add_box(node, AABB(-size / 2, size))
	map.add_child(node)
	return node


func actor(at, falls = false, group = "player"):
	var body = Actor.new()
	body.falls = falls
	body.add_to_group(group)
	return put(body, at, Vector3(0.5, 1, 0.5))


func seconds(time):
	for tick in roundi(time * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## A list that gains the name of each of these signals as it is emitted.
func record(node, signals):
	var heard = []
	for title in signals:
		node.connect(title, func(_argument = null): heard.append(title))
	return heard


func is_idle():
	var busy = func(node): return node.is_processing() or node.is_physics_processing()
	var entities = map.get_children().filter(func(node): return node is not Actor)
	return get_tree().get_processed_tweens().is_empty() and not entities.any(busy)
