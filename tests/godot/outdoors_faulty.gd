extends "res://tests/harness/test_case.gd"


func test_faults_cost_only_their_own_part():
	var map = spawn("faulty.tdm")
	var names = map.find_by_id(2).get_children().map(func(child): return str(child.name))
	equal(names, ["tree_trunk_0_0_0", "tree_crown_0_0_0", "tree_collision"])
	equal(map.find_by_id(2).get_child(0).multimesh.instance_count, 1)
	equal(map.find_by_id(3).get_child_count(), 0)
	equal(map.find_by_id(4), null)
