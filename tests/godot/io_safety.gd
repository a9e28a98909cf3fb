extends "res://tests/io/rig.gd"

const SETTING = "tdm/allow_map_scripts"


func _ready():
	ProjectSettings.set_setting(SETTING, false)


func test_reflective_and_private_members_are_no_inputs():
	var it = probe("it")
	var names = "call callv call_deferred set set_deferred set_indexed set_script script free"
	names += " queue_free propagate_call emit_signal connect set_meta rpc reparent add_to_group"
	names += " notification duplicate owner name process_mode _hidden _secret level_path level_paths"
	for input in names.split(" "):
		for spelling in [input, input.to_upper(), input.to_pascal_case(), input.to_camel_case()]:
			check(not TdmIo.has_input(it, spelling), spelling)
	start()
	TdmIo.send(it, "it", "call", "ping")
	TdmIo.send(it, "it", "PropagateCall", "ping")
	TdmIo.send(it, "it", "_hidden")
	TdmIo.call_input(it, it, "set", ["amount", 1])
	TdmIo.call_input(it, it, "FREE", [])
	equal([it.got, it.amount], [[], 0.0])


func test_text_never_becomes_a_resource():
	var it = probe("it")
	start()
	ResourceSaver.save(StandardMaterial3D.new(), "user://coat.tres")
	TdmIo.send(it, "it", "wear", "it", it)
	TdmIo.send(it, "it", "texture", "user://coat.tres")
	TdmIo.send(it, "it", "note", 'Resource("user://coat.tres")')
	equal([it.got, it.texture], [[null, 'Resource("user://coat.tres")'], null])


func test_a_map_cannot_change_its_root():
	for input in ["trusted", "reaches_outside", "activator_inputs", "register", "wired"]:
		check(not TdmIo.has_input(map, input), input)


func test_code_needs_the_setting():
	equal(drive("logic_script", {"source": "return 1"}).call("run"), "")
	equal(drive("logic_script", {"expression": "1"}).call("run_with:2"), "")


func test_io_cannot_write_code():
	ProjectSettings.set_setting(SETTING, true)
	var send = drive("logic_script", {"expression": "1"})
	equal(send.call("source:return 2", "expression:3", "run"), "ran:1")


func test_an_untrusted_map_runs_no_code_even_when_moved():
	ProjectSettings.set_setting(SETTING, true)
	map.trusted = false
	map.reaches_outside = true
	var code = stock("logic_script", {"source": "this.visible = false"})
	start()
	code.run()
	code.reparent(self)
	code.run()
	check(code.visible)
	equal(TdmIo.targets(code, "!self"), [code])


func test_an_untrusted_map_reaches_only_its_own_entities():
	map.trusted = false
	var it = probe("mod")
	it.add_to_group("player")
	var game = outsider("player")
	var guest = outsider("guests")
	guest.reparent(map)
	start()
	TdmIo.send(it, "@player", "ping")
	TdmIo.send(it, "!player", "take_damage", "1")
	TdmIo.send(it, "@guests", "kill")
	TdmIo.send(it, "mod", "meet", '["@guests"]')
	TdmIo.call_targets(it, game.get_path(), "ping", "[]")
	equal([it.got, game.got, guest.is_queued_for_deletion()], [["ping", [null, "none"]], [], false])
	map.reaches_outside = true
	TdmIo.send(it, "!player", "ping")
	equal(game.got, ["ping"])


func test_an_untrusted_map_may_only_hurt_its_activator():
	map.trusted = false
	var it = probe("trap")
	var player = outsider()
	start()
	TdmIo.call_input(it, player, "take_damage", [5, it])
	TdmIo.send(it, "!activator", "take_damage", "2", player)
	TdmIo.send(it, "!activator", "ping", "", player)
	TdmIo.call_input(it, player, "kill", [])
	equal([player.got, player.is_queued_for_deletion()], [[5.0, 2.0], false])
	map.activator_inputs = ["ping"]
	TdmIo.send(it, "!activator", "ping", "", player)
	equal(player.got.back(), "ping")
