@tool
extends Tree
## The problems of one report, worst first. Selecting one goes to its node or its file.

## A problem was selected, and this is all there is to say about it.
signal described(text: String)

const _ICONS: Dictionary[String, StringName] = {
	"error": &"StatusError", "warning": &"StatusWarning", "note": &"NodeInfo"
}

var _map: String = ""


func _init() -> void:
	columns = 4
	hide_root = true
	hide_folding = true
	column_titles_visible = true
	select_mode = SELECT_ROW
	allow_reselect = true
	for column: int in columns:
		set_column_title(column, ["Severity", "Place", "Cause", "Remedy"][column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand_ratio(column, [1, 2, 4, 3][column])
		set_column_clip_content(column, column > 0)
	set_column_expand(0, false)
	set_column_custom_minimum_width(0, int(110 * EditorInterface.get_editor_scale()))
	item_selected.connect(_on_selected)


func list(map: String, problems: Array) -> void:
	_map = map
	clear()
	create_item()
	for severity: String in _ICONS:
		for problem: Dictionary in problems:
			if problem.severity == severity:
				_add(problem)


## Whether the selected problem is in [param file].
func leads_to(file: String) -> bool:
	return get_selected() != null and get_selected().get_metadata(0).file == file


func _add(problem: Dictionary) -> void:
	var row: TreeItem = create_item()
	var place: String = problem.file.get_file() + _place(problem)
	var texts: Array = [problem.severity.capitalize(), place, _cause(problem), problem.remedy]
	for column: int in columns:
		row.set_text(column, texts[column].replace("\n", " "))
	row.set_icon(0, get_theme_icon(_ICONS[problem.severity], &"EditorIcons"))
	row.set_metadata(0, problem)


func _on_selected() -> void:
	var problem: Dictionary = get_selected().get_metadata(0)
	var lines: PackedStringArray = ["%s%s: %s." % [problem.file, _place(problem), _cause(problem)]]
	if problem.place is Dictionary and problem.place.has("text"):
		lines.append("Near: " + problem.place.text.excerpt)
	lines.append(problem.remedy)
	described.emit("\n".join(lines))
	var node: Node = _node_of(problem)
	if node:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(node)
		EditorInterface.edit_node(node)
	elif FileAccess.file_exists(problem.file):
		EditorInterface.get_file_system_dock().navigate_to_path(problem.file)


func _node_of(problem: Dictionary) -> Node:
	var root: Node = EditorInterface.get_edited_scene_root()
	var id: Variant = problem.id
	if id == null and problem.file == _map and problem.place is Dictionary:
		id = problem.place.get("node")
	if root == null or id == null:
		return null
	for node: Node in [root] + Array(root.find_children("*", "Node3D", true, false)):
		if node is TdmMap and source_of(node) == _map:
			return node.find_by_id(int(id))
	return null


## The map file that [param map] is an instance of, through any scenes that inherit from it.
static func source_of(map: TdmMap) -> String:
	var path: String = map.scene_file_path
	var scene: PackedScene = load(path) if ResourceLoader.exists(path) else null
	while scene:
		path = scene.resource_path
		scene = scene.get_state().get_node_instance(0)
	return path


static func _cause(problem: Dictionary) -> String:
	return problem.cause + (" (%d times)" % problem.count if problem.count > 1 else "")


static func _place(problem: Dictionary) -> String:
	match problem.place:
		{"node": var id}:
			return ", node %d" % id
		{"line": var line}:
			return ":%d" % line
		{"text": var text}:
			return ":%d:%d" % [text.line, text.column]
		{"byte": var offset}:
			return ", byte %d" % offset
	return ""
