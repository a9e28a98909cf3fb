@tool
extends MenuButton
## Lists the materials that a map generates, and saves the chosen one where it takes their place.

## The Maps dock.
var dock: Node
## The map's path.
var map: String = ""

var _materials: Array = []


func _ready() -> void:
	text = "Extract material"
	tooltip_text = "Saves a generated material as a file, which all maps then use and you can edit."
	flat = false
	about_to_popup.connect(_list)
	get_popup().index_pressed.connect(_extract)
	get_popup().popup_hide.connect(_forget, CONNECT_DEFERRED)


func _list() -> void:
	_materials = dock.generated_materials(map)
	get_popup().clear()
	for entry: Dictionary in _materials:
		get_popup().add_item(entry.name)
	if _materials.is_empty():
		get_popup().add_item("This map generates none.")
		get_popup().set_item_disabled(0, true)


func _forget() -> void:
	if not get_popup().visible:
		_materials = []


func _extract(index: int) -> void:
	var path: String = _materials[index].path
	var error: Error = DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	if error == OK:
		var is_taken: bool = FileAccess.file_exists(path)
		error = (
			ERR_ALREADY_EXISTS if is_taken else ResourceSaver.save(_materials[index].material, path)
		)
	if error != OK:
		push_error("%s cannot be written: %s." % [path, error_string(error)])
		return
	EditorInterface.edit_resource(load(path))
