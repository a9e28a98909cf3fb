@tool
extends "res://tests/overrides_case.gd"
## The edit swaps the names of the entities 7 and 8 of `hall.tdm`, and deletes 1000002.

const LIBRARY = """[gd_resource type="AnimationLibrary" format=3]
[sub_resource type="Animation" id="1"]
tracks/0/type = "value"
tracks/0/path = NodePath("level/Hall/west:visible")
[resource]
_data = {&"blink": SubResource("1")}
"""
## It has no node ids, and does not edit the map's children.
const BY_HAND = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://maps/hall.tdm" id="1"]
[ext_resource type="Script" path="res://holder.gd" id="2"]
[ext_resource type="AnimationLibrary" path="res://library.tres" id="3"]
[sub_resource type="SceneReplicationConfig" id="4"]
properties/0/path = NodePath("level/Hall/west:visible")
properties/0/spawn = false
properties/0/replication_mode = 2
properties/1/path = NodePath("level/Hall/east:visible")
properties/1/spawn = true
properties/1/replication_mode = 0
[node name="Game" type="Node3D" node_paths=PackedStringArray("node")]
script = ExtResource("2")
node = NodePath("level/Hall/west")
path = NodePath("level/%west")
paths = Array[NodePath]([NodePath("level/Hall/torch"), NodePath("/root"), NodePath("../out")])
[node name="level" parent="." instance=ExtResource("1")]
[node name="Player" type="AnimationPlayer" parent="."]
libraries/ = ExtResource("3")
[node name="Sync" type="MultiplayerSynchronizer" parent="."]
replication_config = SubResource("4")
"""
const WORLD = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://by_hand.tscn" id="1"]
[sub_resource type="ViewportTexture" id="5"]
viewport_path = NodePath("game/level/Hall/west/View")
[sub_resource type="StandardMaterial3D" id="6"]
resource_local_to_scene = true
albedo_texture = SubResource("5")
[node name="World" type="Node3D"]
[node name="game" parent="." instance=ExtResource("1")]
[node name="west" parent="game/level/Hall"]
light_energy = 9.0
[node name="View" type="SubViewport" parent="game/level/Hall/west"]
size = Vector2i(48, 48)
[node name="Screen" type="MeshInstance3D" parent="."]
material_override = SubResource("6")
[editable path="game"]
[editable path="game/level"]
"""


func test_paths_without_ids_a_nested_instance_and_a_scene_that_was_never_saved():
	var files = EditorInterface.get_resource_filesystem()
	var texts = {"library.tres": LIBRARY, "by_hand.tscn": BY_HAND, "world.tscn": WORLD}
	for file in texts:
		FileAccess.open("res://" + file, FileAccess.WRITE).store_string(texts[file])
		files.update_file("res://" + file)
	await maps_checked()
	await open_scene("res://world.tscn")
	var world = EditorInterface.get_edited_scene_root()
	var dated = FileAccess.get_modified_time("res://world.tscn")
	await open_scene("res://maps/hall.tdm")
	var heir = EditorInterface.get_edited_scene_root()
	heir.get_node("%west").set_script(load("res://addons/tdm_importer/entities/light_spot.gd"))
	heir.get_node("%west").position.y = 5.0
	var namesake = Node3D.new()
	namesake.name = "sign_12_2"
	heir.get_node("Hall").add_child(namesake)
	namesake.owner = heir
	EditorInterface.get_selection().add_node(heir.get_node("%west"))

	save_maps(".edited")
	await files.resources_reimported
	await maps_checked()

	heir = EditorInterface.get_edited_scene_root()
	var lamps = [heir.find_by_id(7), heir.find_by_id(8)]
	equal(lamps.map(func(it): return it.position.y), [5.0, 1.0])
	var scripts = lamps.map(func(it): return it.get_script().resource_path.get_file())
	equal(scripts, ["light_spot.gd", "light.gd"])
	check(EditorInterface.get_selection().get_selected_nodes() == [lamps[0]], "the selection")
	check(namesake.owner == heir and namesake.get_parent() == heir.get_node("Hall"))
	equal(_who(heir.get_node("Hall/sign_12_2")), "sign")
	check(FileAccess.get_modified_time("res://world.tscn") < dated, "no offer to reload it")
	var saved = ResourceLoader.load("res://world.tscn", "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)
	var from_file = saved.instantiate()
	for root in [world, from_file]:
		var game = root.get_node("game")
		var lamp = game.get_node("level/Hall/east")
		equal([_who(lamp), lamp.light_energy], ["relabelled", 9.0])
		equal(game.get_node("level/Hall/west").light_energy, 1.0)
		var track = game.get_node("Player").get_animation("blink").track_get_path(0)
		check([game.node, game.get_node(game.path), game.get_node(track)] == [lamp, lamp, lamp])
		var config = game.get_node("Sync").replication_config
		var replicated = Array(config.get_properties())
		equal(replicated, [^"level/Hall/east:visible", ^"level/Hall/west:visible"])
		equal(replicated.map(config.property_get_spawn), [false, true])
		equal(replicated.map(config.property_get_replication_mode), [2, 0])
		var texture = root.get_node("Screen").material_override.albedo_texture
		equal(texture.viewport_path, ^"game/level/Hall/east/View")
		equal(Array(game.paths), [^"level/torch (gone)", ^"/root", ^"../out"])
	from_file.free()


func test_a_saved_scene_holds_the_ids_of_its_references():
	await open_scene("res://by_hand.tscn")
	var root = EditorInterface.get_edited_scene_root()
	root.nodes = Array([root.get_node("level/Hall/west")], TYPE_OBJECT, "Node", null)
	EditorInterface.save_scene_as("res://by_hand.tscn", false)
	check("level/Hall/west" in root.get_meta("_td_ids_0").ids)
