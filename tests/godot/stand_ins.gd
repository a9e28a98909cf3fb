@tool
extends "res://tests/harness/test_case.gd"

## A world of its own keeps the editor's preview sun and sky out.
var stage = SubViewport.new()


func _ready():
	stage.own_world_3d = true
	add_child(stage)


func test_each_gives_way_by_itself_and_nothing_is_saved():
	var map = _add_map()
	var own = _add(WorldEnvironment.new())
	own.environment = Environment.new()
	await get_tree().process_frame
	await get_tree().process_frame
	equal(stage.find_world_3d().environment, own.environment)
	equal(await _aside(map), [true, false])
	_add(DirectionalLight3D.new())
	equal(await _aside(map), [true, true])

	var packed = PackedScene.new()
	packed.pack(map)
	var copy = packed.instantiate()
	check(copy.get_node("sun").visible and copy.get_node("environment").environment != null)
	equal(copy.get_node("sun").get_groups(), [])
	copy.free()

	own.free()
	equal(await _aside(map), [false, true])
	equal(stage.find_world_3d().environment, map.get_node("environment").environment)


func test_the_earlier_map_wins():
	var first = _add_map()
	var second = _add_map()
	equal([await _aside(first), await _aside(second)], [[false, false], [true, true]])
	first.hide()
	equal(await _aside(second), [true, false])
	first.free()
	equal(await _aside(second), [false, false])


func test_another_world_does_not_count():
	add_child(DirectionalLight3D.new())
	equal(await _aside(_add_map()), [false, false])


func _add_map():
	return _add(load("res://sunny.tdm").instantiate())


func _add(node):
	stage.add_child(node)
	return node


func _aside(map):
	for frame in 2:
		await get_tree().process_frame
	return [map.get_node("environment").stepped_aside, map.get_node("sun").stepped_aside]
