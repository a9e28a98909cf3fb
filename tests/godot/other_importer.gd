@tool
extends EditorPlugin
## Another addon that imports `.map` files, at the usual priority.


class Importer:
	extends EditorImportPlugin

	func _get_importer_name():
		return "other.map"

	func _get_visible_name():
		return "Other Map"

	func _get_recognized_extensions():
		return ["map"]

	func _get_save_extension():
		return "tres"

	func _get_resource_type():
		return "Resource"

	func _get_import_options(_path, _preset):
		return []

	func _import(_source, save_path, _options, _variants, _files):
		return ResourceSaver.save(Resource.new(), save_path + ".tres")


var importer = Importer.new()


func _enter_tree():
	add_import_plugin(importer)


func _exit_tree():
	remove_import_plugin(importer)
