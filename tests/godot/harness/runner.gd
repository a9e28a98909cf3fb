@tool
extends Node
## An autoload that runs each `test_*` method of the script named by `--test=`, then quits.


class ScriptErrors:
	extends Logger

	var count = 0

	func _log_error(_function, _file, _line, _code, _rationale, _notify, type, _backtraces):
		if type == ERROR_TYPE_SCRIPT:
			count += 1


## A test that provokes script errors counts them and clears the count.
var errors = ScriptErrors.new()


func _ready():
	var options = {}
	for argument in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	if not options.has("--test"):
		return
	if Engine.is_editor_hint():
		var editor = Engine.get_singleton("EditorInterface")
		await editor.get_resource_filesystem().sources_changed
	await get_tree().process_frame
	var passed = await _run_script(load(options["--test"]), options["--screenshots"])
	print("all passed" if passed else "not all passed")
	get_tree().quit(0 if passed else 1)


func _run_script(script, screenshots):
	var methods = script.get_script_method_list() if script and script.can_instantiate() else []
	var tests = methods.filter(func(method): return method.name.begins_with("test_"))
	if tests.is_empty():
		print("FAILED to find a test in the script")
		return false
	OS.add_logger(errors)
	var passed = true
	for test in tests:
		errors.count = 0
		var case = script.new()
		case.screenshot_folder = screenshots
		add_child(case)
		await case.call(test.name)
		if errors.count > 0:
			case.failures.append("a script error occurred")
		elif case.checks == 0:
			case.failures.append("it checked nothing")
		print("passed " if case.failures.is_empty() else "FAILED ", test.name)
		for failure in case.failures:
			print("    ", failure)
			passed = false
		case.queue_free()
		await case.tree_exited
		await get_tree().process_frame
	OS.remove_logger(errors)
	return passed
