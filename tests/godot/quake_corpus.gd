extends "res://tests/harness/test_case.gd"

var samples = JSON.parse_string(FileAccess.get_file_as_string("counts.json"))


func test_each_map_has_the_counts_of_its_text():
	for sample in samples:
		var counts = spawn("maps/" + sample.file).report.counts
		for what in ["entities", "brushes", "patches"]:
			equal(counts.get("source_" + what, 0), int(sample[what]), sample.file + " " + what)
		get_child(0).free()


func test_every_number_is_finite():
	for sample in samples:
		var map = spawn("maps/" + sample.file)
		check(not surfaces(map).is_empty(), sample.file + " draws nothing")
		for surface in surfaces(map):
			for slot in [
				Mesh.ARRAY_VERTEX, Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT, Mesh.ARRAY_TEX_UV
			]:
				check(
					_is_finite(surface.arrays[slot]), "%s %s %d" % [sample.file, surface.name, slot]
				)
		var placed = nodes(map, "Node3D").all(func(node): return node.transform.is_finite())
		check(placed, sample.file + " has a node that is nowhere")
		map.free()


func _is_finite(packed):
	var total = 0.0
	for number in packed.to_byte_array().to_float32_array():
		total += number
	return is_finite(total)
