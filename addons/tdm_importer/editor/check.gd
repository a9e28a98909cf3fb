extends SceneTree
## Imports the project and checks every map. It exits with 1 unless all are fit to ship.
##
## The work is done by an editor that this script starts. That editor alone would exit with 0 where
## the addon's library is missing, having checked nothing.

const _USAGE: String = "Usage: godot --headless --script check.gd [-- --strict]"
const _UNCHECKED: String = (
	"No map was checked. If the editor did not crash, it could not load the library of TDM Importer"
	+ " for this platform from addons/tdm_importer/bin."
)


func _init() -> void:
	# The game must not start, and in a fresh clone it could not even load.
	for setting: Dictionary in ProjectSettings.get_property_list():
		if setting.name.begins_with("autoload/"):
			ProjectSettings.set_setting(setting.name, null)
	var options: PackedStringArray = OS.get_cmdline_user_args()
	# Godot passes over an option that lacks the "--" before it.
	if "--strict" in OS.get_cmdline_args():
		options.append("--strict")
	quit(_check(options))


func _check(options: PackedStringArray) -> int:
	if not options.is_empty() and options != PackedStringArray(["--strict"]):
		printerr(_USAGE)
		return 2
	var folder: DirAccess = DirAccess.create_temp("tdm-check")
	var file: String = folder.get_current_dir().path_join("verdict.json")
	var arguments: PackedStringArray = ["--headless", "--quiet", "--import", "--path"]
	arguments.append_array([ProjectSettings.globalize_path("res://"), "--", "--tdm-check=" + file])
	var editor: int = OS.create_process(OS.get_executable_path(), arguments + options)
	while OS.is_process_running(editor):
		OS.delay_msec(20)
	if not FileAccess.file_exists(file):
		printerr(_UNCHECKED)
		return 1
	var verdict: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(file))
	print(verdict.text)
	return 0 if verdict.passed else 1
