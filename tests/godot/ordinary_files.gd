extends "res://tests/harness/test_case.gd"


func test_folders_extensions_and_names_change_nothing():
	for file in ["Уровень 1.TDM", "Уровень 2.MAP"]:
		var map = spawn("地図 2/" + file)
		equal(map.report.problems, [])
		near(bounds(map), AABB(Vector3.ZERO, Vector3.ONE))
		equal(map.get_node("%大きい 灯").get_meta("_td_values").power, 5)
