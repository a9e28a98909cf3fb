@tool
extends "res://tests/harness/test_case.gd"

const MAP = "res://level.tdm"


func test_empty_and_cut_off_saves_keep_the_scene_and_the_next_good_one_replaces_it():
	var text = FileAccess.get_file_as_string(MAP)
	var binary = FileAccess.get_file_as_bytes("res://binary.bin")
	for bytes in [PackedByteArray(), text.left(200).to_utf8_buffer(), binary.slice(0, -200)]:
		check(_save(bytes).has_node("%lamp"), "%d bytes lost the scene" % bytes.size())
	check(_save(text.replace("lamp", "torch").to_utf8_buffer()).has_node("%torch"))


func _save(bytes):
	FileAccess.open(MAP, FileAccess.WRITE).store_buffer(bytes)
	EditorInterface.get_resource_filesystem().reimport_files([MAP])
	var map = ResourceLoader.load(MAP, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()
	add_child(map)
	return map
