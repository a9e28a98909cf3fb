extends "res://tests/harness/test_case.gd"


func test_an_unreadable_map_is_an_empty_scene_that_says_why():
	var kinds = {"syntax": "syntax", "foreign": "foreign_format", "too_new": "too_new"}
	for file in kinds:
		var map = spawn(file + ".tdm")
		equal(map.get_child_count(), 0)
		equal(map.report.problems.map(func(problem): return problem.kind), [kinds[file]])


func test_a_bad_brush_costs_only_itself():
	near(bounds(spawn("bad_brush.tdm")), AABB(Vector3.ZERO, Vector3.ONE))


func test_a_missing_prefab_costs_only_itself():
	check(spawn("no_prefab.tdm").has_node("%lamp"))


func test_a_damaged_chunk_costs_only_itself():
	var brushes = corners(spawn("cut_off.tdm")).size() / 36
	check(brushes > 150 and brushes < 200, "%d of 200 brushes were built" % brushes)


func test_a_bom_crlf_and_an_upper_case_extension_change_nothing():
	var map = spawn("Saved On Windows.TDM")
	near(bounds(map), AABB(Vector3.ZERO, Vector3.ONE))
	check(map.has_node("%lamp"))
