@tool
extends "res://tests/harness/test_case.gd"


func test_nothing_fires_in_the_editor():
	var map = spawn("wired.tdm")
	var relay = map.find_targets("relay")[0]
	TdmIo.fire(relay, "triggered")
	TdmIo.send(relay, "lamp", "show")
	equal(relay.get_signal_connection_list("triggered"), [])
	check(not map.get_node("%lamp").visible)
