@tool
extends "res://tests/harness/test_case.gd"

var dock
var banner_frames = 0
var filled = []


func _ready():
	dock = nodes(get_tree().root, "TdmDock")[0]


func test_the_panel_costs_nothing_until_it_is_shown():
	equal(dock.get_child_count(), 0)
	await open_scene("res://game.tscn")
	dock.make_visible()
	await until(func(): return _part("Chooser") != null)
	equal(_part("Chooser").item_count, 4)


func test_a_map_shows_its_dialect_and_the_reason():
	await _click_file("res://old.map")
	await until(func(): return _part("Chooser").text == "res://old.map")
	var row = _part("Figures").get_root().get_first_child()
	equal([row.get_text(0), row.get_text(1)], ["Dialect", "quake"])
	check(row.get_tooltip_text(1).begins_with("Read as quake, because"), row.get_tooltip_text(1))


func test_a_problem_in_text_shows_its_place():
	await _click_file("res://broken.tdm")
	await until(func(): return _part("Chooser").text == "res://broken.tdm")
	_row("broken.tdm:2:").select(0)
	check('Near: "format": oops}' in _part("Details").get_parsed_text())


func test_a_reimport_shows_its_report_and_what_vanished():
	DirAccess.copy_absolute("res://.later/level", "res://level.tdm")
	await EditorInterface.get_resource_filesystem().resources_reimported
	await maps_checked()
	equal(_part("Chooser").text, "res://level.tdm")
	equal(_part("Problems").get_root().get_first_child().get_text(0), "Error")
	equal(_row("last import: lamp").get_text(0), "Note")
	check("lamp" not in str(EditorInterface.get_edited_scene_root().report))
	var counts = _part("Figures").get_root().get_first_child().get_children()
	var texts = counts.map(func(row): return [row.get_text(0), row.get_text(1)])
	check(["Triangles", "12"] in texts, str(texts))


func test_text_from_a_map_stays_text():
	_row("[b]moss").select(0)
	check("[b]moss" in _part("Details").get_parsed_text())


func test_a_problem_selects_its_node():
	_row("bright").select(0)
	var selection = EditorInterface.get_selection()
	await until(func(): return not selection.get_selected_nodes().is_empty())
	var selected = selection.get_selected_nodes()
	equal(selected.map(func(node): return str(node.name)), ["light_5"])
	EditorInterface.distraction_free_mode = true
	_part("Problems").get_parent().get_parent().custom_minimum_size.y = 280
	await until(func(): return _part("Right").size.y >= 280)
	await get_tree().process_frame
	RenderingServer.force_draw()
	var image = get_viewport().get_texture().get_image()
	image.get_region(dock.get_global_rect()).save_png(screenshot_folder.path_join("panel.png"))
	EditorInterface.distraction_free_mode = false


func test_the_live_link_is_off_until_it_is_ticked():
	var settings = EditorInterface.get_editor_settings()
	check(not _part("LiveLink").button_pressed)
	_part("LiveLink").button_pressed = true
	equal(settings.get_project_metadata("tdm", "live_link", false), true)
	_part("LiveLink").button_pressed = false
	equal(settings.get_project_metadata("tdm", "live_link", true), false)


func test_the_live_link_takes_pictures_and_runs_no_game_unless_that_is_ticked_too():
	var settings = EditorInterface.get_editor_settings()
	_part("LiveLink").button_pressed = true
	check(_part("LinkPlay").visible and not _part("LinkPlay").button_pressed)
	var client = load("res://link_client.gd").new()
	await client.open(settings.get_project_metadata("tdm", "live_link_port", 0))
	var fields = {"path": ProjectSettings.globalize_path("res://level.tdm")}
	fields.merge({"width": 128, "height": 64})
	# The cube's face is 64 units away, so it fills a quarter of this view's width.
	fields.camera = {"position": [-64, 16, 16], "forward": [1, 0, 0], "fov": 90}
	for left in [48, 80]:
		var reply = await client.ask("capture", fields)
		check('"width":128' in client.line and "moss" in str(reply.warnings), str(reply.warnings))
		var image = Image.new()
		image.load_png_from_buffer(Marshalls.base64_to_raw(reply.png))
		image.save_png(screenshot_folder.path_join("capture_%d.png" % left))
		equal(image.get_size(), Vector2i(128, 64))
		var sky = image.get_pixel(2, 24)
		var is_covered = func(x): return absf(image.get_pixel(x, 24).g - sky.g) > 0.1
		equal(
			[-3, 3, 29, 35].map(func(step): return is_covered.call(left + step)),
			[false, true, true, false]
		)
		fields.text = FileAccess.get_file_as_string("res://.later/moved")
	_part("LinkPlay").button_pressed = true
	equal(settings.get_project_metadata("tdm", "live_link_play", false), true)
	_part("LiveLink").button_pressed = false


func test_options_and_settings_have_tooltips():
	nodes(get_tree().root, "ImportDock")[0].make_visible()
	await _click_file("res://level.tdm")
	check("map units make a metre" in await _tooltip("units_per_meter"))
	var dialog = nodes(get_tree().root, "ProjectSettingsEditor")[0]
	dialog.popup_centered()
	var sections = nodes(dialog, "SectionedInspector")[0]
	sections.update_category_list()
	var tree = nodes(sections, "Tree")[0]
	var row = tree.get_root()
	while row and not str(row.get_metadata(0)).begins_with("tdm"):
		row = row.get_next_in_tree()
	(row.get_first_child() if row.get_child_count() else row).select(0)
	check("run code from a map" in await _tooltip("allow_map_scripts"))
	dialog.hide()


func test_a_long_import_shows_a_banner():
	RenderingServer.frame_post_draw.connect(_look_for_banner)
	DirAccess.copy_absolute("res://.later/slow", "res://slow.tdm")
	await EditorInterface.get_resource_filesystem().resources_reimported
	await maps_checked()
	check(banner_frames > 0)
	equal(filled, [true, false], "the bar at its two ends")
	banner_frames = 0
	RenderingServer.force_draw()
	equal(banner_frames, 0)


func test_a_reimport_leaves_the_window_undrawn_even_if_the_engine_insists():
	var patch = ColorRect.new()
	patch.size = Vector2(8, 8)
	EditorInterface.get_base_control().add_child(patch)
	var draw_in = func(color):
		RenderingServer.canvas_item_add_rect(patch.get_canvas_item(), patch.get_rect(), color)
		RenderingServer.force_draw()
		return get_viewport().get_texture().get_image().get_pixel(4, 4)
	await get_tree().process_frame
	var seen = [draw_in.call(Color.RED)]
	var files = EditorInterface.get_resource_filesystem()
	var meanwhile = func(_paths): seen.append(draw_in.call(Color.GREEN))
	files.resources_reimporting.connect(meanwhile, CONNECT_ONE_SHOT)
	DirAccess.copy_absolute("res://.later/slow", "res://broken.tdm")
	await files.resources_reimported
	await maps_checked()
	equal(seen + [draw_in.call(Color.BLUE)], [Color.RED, Color.RED, Color.BLUE])
	patch.free()


func test_our_classes_are_in_the_help():
	for type in ["TdmMap", "TdmTerrain", "TdmIo", "TdmLoader"]:
		check("map" in await _help(type), type)


func _look_for_banner():
	var editor = EditorInterface.get_base_control()
	var image = get_viewport().get_texture().get_image()
	var accent = editor.get_theme_color("accent_color", "Editor").to_html(false)
	var top = Vector2i(editor.size.x / 2, editor.size.y / 4 - 1)
	if [-200, 200].all(func(x): return image.get_pixel(top.x + x, top.y).to_html(false) == accent):
		banner_frames += 1
		var bar = [-240, 240].map(func(x): return image.get_pixel(top.x + x, top.y + 62))
		filled = bar.map(func(color): return color.to_html(false) == accent)
		image.save_png(screenshot_folder.path_join("progress.png"))


## The help that the tooltip of an inspector's row links to.
func _tooltip(property):
	await until(func(): return _tooltips(property).size() > 0)
	var symbol = _tooltips(property)[0].split("|")
	var text = await _help(symbol[1])
	return text.substr(text.rfind(symbol[2]), 150)


func _tooltips(property):
	var rows = nodes(get_tree().root, "EditorProperty")
	rows = rows.filter(func(row): return row.get_edited_property() == property)
	var tooltips = rows.map(func(row): return row.tooltip_text)
	return tooltips.filter(func(text): return text.begins_with("property|TdmImporter|"))


## The editor gathers the help for scripts on a thread, and until then has no such page.
func _help(type):
	var text = [""]
	await until(
		func():
			EditorInterface.get_script_editor().goto_help("class_name:" + type)
			for page in nodes(get_tree().root, "EditorHelp"):
				if page.visible:
					text[0] = nodes(page, "RichTextLabel")[0].get_parsed_text()
			return text[0] != ""
	)
	return text[0]


func _click_file(path):
	EditorInterface.select_file(path)
	var trees = nodes(EditorInterface.get_file_system_dock(), "Tree")
	var has_it = func(tree):
		return tree.get_selected() and str(tree.get_selected().get_metadata(0)) == path
	await until(func(): return trees.any(has_it))
	var tree = trees.filter(has_it)[0]
	tree.multi_selected.emit(tree.get_selected(), 0, true)


func _part(title):
	return dock.find_child(title, true, false)


func _row(text):
	var rows = _part("Problems").get_root().get_children()
	return rows.filter(func(row): return text in row.get_text(1) + row.get_text(2))[0]
