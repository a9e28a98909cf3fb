extends "res://tests/harness/test_case.gd"


func test_a_script_that_preloads_a_later_map_is_attached_after_one_import():
	equal(spawn("a_first.tdm").find_by_id(2).get_script().resource_path, "res://entities/exit.gd")


func test_generated_children_do_not_clash_with_a_scenes_own():
	var box = spawn("level.tdm").find_by_id(5)
	equal([box.get_node("collision").get_class(), shapes(box).size()], ["Marker3D", 1])


func test_a_door_in_a_turned_prefab_travels_along_its_own_wall():
	var door = spawn("level.tdm").get_node("%door")
	var closed = door.position
	door.open()
	await door.opened
	near(door.position - closed, Vector3(0, 0, -2))


func test_a_broken_props_delayed_output_arrives():
	var map = spawn("level.tdm")
	map.find_by_id(8).smash()
	check(not map.get_node("%lamp").visible)
	await get_tree().create_timer(0.5).timeout
	check(map.get_node("%lamp").visible and map.find_by_id(8) == null)


func test_enabling_a_trigger_notices_who_is_already_inside():
	var map = spawn("level.tdm")
	var player = CharacterBody3D.new()
	player.add_child(CollisionShape3D.new())
	player.get_child(0).shape = SphereShape3D.new()
	player.add_to_group("player")
	add_child(player)
	for frame in 4:
		await get_tree().physics_frame
	check(not map.get_node("%lamp").visible)
	map.find_by_id(9).enable()
	check(map.get_node("%lamp").visible)
