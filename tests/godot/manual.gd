@tool
extends "res://tests/harness/test_case.gd"


func test_the_post_import_script_turned_shadows_on():
	check(spawn("level.tdm").get_node("%lamp").shadow_enabled)


func test_the_link_listens_on_the_port_that_was_set():
	var peer = StreamPeerTCP.new()
	while peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		if peer.get_status() != StreamPeerTCP.STATUS_CONNECTING:
			peer.disconnect_from_host()
			peer.connect_to_host("127.0.0.1", ProjectSettings.get_setting("test/port"))
		await get_tree().process_frame
		peer.poll()
	peer.put_data('{"event": "hello"}\n'.to_utf8_buffer())
	while peer.get_available_bytes() == 0:
		await get_tree().process_frame
	check("project" in peer.get_utf8_string(peer.get_available_bytes()))
