@tool
extends VBoxContainer
## What the Maps dock shows: the last report of one map, and the switch of the live link.

const ExtractMaterial := preload("extract_material.gd")
const Problems := preload("problems.gd")

## The editor plugin, whose child [code]TdmLink[/code] is the live link.
var plugin: Node

## The report file of each map.
var _reports: Dictionary = {}
## The map to show once the panel is visible again.
var _wanted: String = ""

var _chooser := OptionButton.new()
var _extract := ExtractMaterial.new()
var _summary := Label.new()
var _link_status := Label.new()
var _figures := Tree.new()
var _problems := Problems.new()
var _details := RichTextLabel.new()


func _ready() -> void:
	name = "Panel"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = 200 * EditorInterface.get_editor_scale()
	_add_bar()
	_add_lists()
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	files.resources_reimported.connect(_on_reimported)
	files.filesystem_changed.connect(_on_files_changed)
	EditorInterface.get_file_system_dock().selection_changed.connect(_on_file_selected)
	EditorInterface.get_selection().selection_changed.connect(_on_node_selected)
	visibility_changed.connect(_refresh)
	_refresh()


func _add_bar() -> void:
	var bar: Control = _add(self, HBoxContainer.new(), "Bar")
	_add(bar, _chooser, "Chooser")
	_chooser.fit_to_longest_item = false
	_chooser.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_chooser.custom_minimum_size.x = 220 * EditorInterface.get_editor_scale()
	_chooser.item_selected.connect(func(index: int) -> void: _choose(_chooser.get_item_text(index)))
	_add(bar, _extract, "Extract")
	_extract.dock = get_parent()
	for label: Label in [_add(bar, _summary, "Summary"), _add(bar, _link_status, "LinkStatus")]:
		label.size_flags_horizontal = SIZE_EXPAND_FILL
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_link_status.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	var link: CheckBox = _add(bar, CheckBox.new(), "LiveLink")
	link.text = "Live link"
	link.tooltip_text = "Shows edits from TrenchDot on this computer before they are saved."
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	link.button_pressed = settings.get_project_metadata("tdm", "live_link", false)
	link.toggled.connect(_on_link_toggled)
	var play: CheckBox = _add(bar, CheckBox.new(), "LinkPlay")
	play.text = "May run the game"
	play.tooltip_text = "Lets the live link run the project, which saves the open scenes."
	play.button_pressed = settings.get_project_metadata("tdm", "live_link_play", false)
	play.visible = link.button_pressed
	link.toggled.connect(play.set_visible)
	play.toggled.connect(
		func(is_on: bool) -> void: settings.set_project_metadata("tdm", "live_link_play", is_on)
	)
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(_show_link_status)
	add_child(timer)


func _add_lists() -> void:
	var split: Control = _add(self, HSplitContainer.new(), "Split")
	split.size_flags_vertical = SIZE_EXPAND_FILL
	_add(split, _figures, "Figures")
	_figures.columns = 2
	_figures.hide_root = true
	_figures.set_column_expand(1, false)
	_figures.set_column_custom_minimum_width(1, int(80 * EditorInterface.get_editor_scale()))
	_figures.custom_minimum_size.x = _chooser.custom_minimum_size.x
	var right: Control = _add(split, VBoxContainer.new(), "Right")
	_add(right, _problems, "Problems").size_flags_vertical = SIZE_EXPAND_FILL
	_add(right, _details, "Details")
	_details.selection_enabled = true
	_details.custom_minimum_size.y = 80 * EditorInterface.get_editor_scale()
	_problems.described.connect(_describe)


func _add(parent: Control, child: Control, title: String) -> Control:
	child.name = title
	parent.add_child(child)
	return child


func _choose(map: String) -> void:
	_wanted = map
	_refresh()


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	_show_link_status()
	_reports = get_parent().report_files()
	var maps: Array = _reports.keys()
	if not _reports.has(_wanted):
		_wanted = maps[0] if maps else ""
	_extract.map = _wanted
	_extract.disabled = maps.is_empty()
	maps.sort()
	_chooser.clear()
	for map: String in maps:
		_chooser.add_item(map)
	_chooser.select(maps.find(_wanted))
	var reader := JSON.new()
	var is_read: bool = (
		maps and reader.parse(FileAccess.get_file_as_string(_reports[_wanted])) == OK
	)
	_show_report(reader.data if is_read else {})


func _show_report(report: Dictionary) -> void:
	_describe("")
	_problems.list(_wanted, report.get("problems", []))
	_figures.clear()
	_figures.create_item()
	if report.is_empty():
		_summary.text = "No report yet. A map in the project gets one when it is imported."
		return
	var count: int = report.problems.size()
	_summary.text = (
		"%d problem%s, imported in %.0f ms" % [count, "" if count == 1 else "s", report.ms]
	)
	if report.get("reading"):
		var row: TreeItem = _add_figure(null, "dialect", report.reading.dialect)
		for column: int in 2:
			row.set_tooltip_text(column, "Read as {dialect}, because {reason}.".format(report.reading))
	var counts: TreeItem = _add_figure(null, "counts", "")
	for what: String in report.counts:
		_add_figure(counts, what, "%d" % report.counts[what])
	var stages: TreeItem = _add_figure(null, "stages", "")
	for stage: Dictionary in report.stages:
		_add_figure(stages, stage.name, "%.1f ms" % stage.ms)


func _add_figure(parent: TreeItem, title: String, value: String) -> TreeItem:
	var row: TreeItem = _figures.create_item(parent)
	row.set_text(0, title.capitalize())
	row.set_text(1, value)
	row.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
	return row


func _describe(text: String) -> void:
	_details.text = text
	_details.visible = not text.is_empty()


func _on_reimported(paths: PackedStringArray) -> void:
	for path: String in paths:
		if path.get_extension().to_lower() in ["tdm", "gtm", "map", "vmf"]:
			# A prefab's save imports several maps, and the one being looked at stays.
			_choose(_wanted if _wanted in paths else "")
			return


func _on_files_changed() -> void:
	if not _reports.keys().all(FileAccess.file_exists):
		_refresh()


func _on_file_selected() -> void:
	_follow(EditorInterface.get_current_path())


func _on_node_selected() -> void:
	var nodes: Array[Node] = EditorInterface.get_selection().get_selected_nodes()
	var node: Node = nodes[0] if nodes else null
	while node and node is not TdmMap:
		node = node.get_parent()
	if node:
		_follow(Problems.source_of(node))


## A selection that a click on a problem made leaves the list as it is.
func _follow(map: String) -> void:
	if map != _wanted and _reports.has(map) and not _problems.leads_to(map):
		_choose(map)


func _on_link_toggled(is_on: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("tdm", "live_link", is_on)
	var link: Node = plugin.get_node_or_null(^"TdmLink")
	if link:
		link.refresh()
	_show_link_status()


func _show_link_status() -> void:
	var link: Node = plugin.get_node_or_null(^"TdmLink")
	if link and is_visible_in_tree():
		_link_status.text = link.status_text()
