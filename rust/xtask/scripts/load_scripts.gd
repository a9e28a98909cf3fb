extends SceneTree
## Compiles every script in the project, so that Godot logs what is wrong with them.


func _initialize() -> void:
	_load_folder("res://")
	quit()


func _load_folder(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			var script: Script = load(folder.path_join(file))
			if script != null and script.can_instantiate():
				print("compiled ", script.resource_path)
	for child: String in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			_load_folder(folder.path_join(child))
