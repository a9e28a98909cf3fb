extends "res://tests/harness/test_case.gd"


func test_the_read_out_names_the_floor():
	for path in ["main.tscn", "crypt.tscn"]:
		var walk = spawn(path)
		walk.get_node("Player/Eyes").rotation.x = -1.2
		for step in 5:
			await get_tree().physics_frame
		var text = walk.get_node("Hud/ReadOut").text
		check(text.match("_td_id ?*    ?*"), "%s shows '%s'" % [path, text])
		walk.free()


func test_the_farmhouse_opens_on_its_second_level():
	equal(spawn("tactical.tscn").get_node("Farmhouse").visible_level, 2)
