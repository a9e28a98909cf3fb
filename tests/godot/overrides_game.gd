extends "res://tests/overrides_case.gd"


## The first run notes where the added nodes are, for those after an edit.
func test_each_scene_has_all_that_was_saved_in_it():
	var before = noted_places()
	verify_files(before)
	var noted = ConfigFile.new()
	noted.set_value("", "places", before)
	noted.save("res://.places")
	if FileAccess.file_exists("res://by_hand.tscn"):
		var game = spawn("by_hand.tscn")
		var targets = [game.node, game.nodes[0], game.get_node(game.paths[0])]
		equal(targets.map(_who), ["relabelled", "swapped", "torch"])
		equal(targets[0].name, "west")
		equal(game.get_node("Sync").replication_config.get_properties()[0], ^"level/Hall/west:visible")
		var screen = spawn("world.tscn").get_node("Screen")
		equal(screen.material_override.albedo_texture.get_size(), Vector2(48, 48))
