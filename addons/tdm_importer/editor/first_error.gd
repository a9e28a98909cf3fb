@tool
extends Logger
## Notes the first script error of the main thread. GDScript carries on after one.

var text: String = ""


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_notify: bool,
	type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	if type == ERROR_TYPE_SCRIPT and Thread.is_main_thread() and text.is_empty():
		text = "%s:%d: %s" % [file.get_slice("::", 0), line, rationale if rationale else code]
