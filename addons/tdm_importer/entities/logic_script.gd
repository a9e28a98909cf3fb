extends Node3D
## Runs code from the map, if the project setting tdm/allow_map_scripts is on.
## The code sees this, activator, parameter, io (TdmIo) and tree.

## The code has run.
signal ran(result: Variant)

const TDM_SEALED: Array[String] = ["source", "expression"]
const _SETTING := "tdm/allow_map_scripts"
const _NAMES: PackedStringArray = ["this", "activator", "parameter", "io", "tree"]

## The body of a GDScript function.
@export_multiline var source: String = ""
## An expression, which is used if there is no source.
@export var expression: String = ""

## An instance of the source, or an Expression. Null if the code is faulty.
var _program: RefCounted
var _is_compiled: bool = false


## Runs the code.
func run(activator: Node = null) -> void:
	run_with(null, activator)


## Runs the code with a parameter.
func run_with(parameter: Variant = null, activator: Node = null) -> void:
	if not _is_allowed():
		return
	if not _is_compiled:
		_is_compiled = true
		_program = _compile_source() if source.strip_edges() else _compile_expression()
	var values: Array = [self, activator, parameter, TdmIo, get_tree()]
	if _program is Expression:
		var result: Variant = _program.execute(values, self, false)
		if _program.has_execute_failed():
			TdmIo.complain(self, "its expression failed: " + _program.get_error_text(), true)
		else:
			ran.emit(result)
	elif _program:
		ran.emit(await _program.callv(&"run", values))


func _is_allowed() -> bool:
	if not TdmIo.is_trusted(self):
		TdmIo.complain(self, "its code is refused: an untrusted map never runs code", true)
		return false
	if not ProjectSettings.get_setting(_SETTING, false):
		TdmIo.complain(self, "its code is refused: the project setting %s is off" % _SETTING, true)
		return false
	return true


func _compile_source() -> RefCounted:
	var body: String = source.replace("\r\n", "\n").dedent()
	# GDScript does not let tabs and spaces mix.
	var indent: String = " " if "\n " in body else "\t"
	var script: GDScript = GDScript.new()
	script.source_code = (
		'@warning_ignore_start("untyped_declaration", "unused_parameter")\nfunc run(%s):\n%s\n'
		% [", ".join(_NAMES), body.indent(indent)]
	)
	if script.reload() != OK:
		TdmIo.complain(self, "its source does not compile", true)
		return null
	return script.new()


func _compile_expression() -> Expression:
	var parsed: Expression = Expression.new()
	if parsed.parse(expression if expression.strip_edges() else "null", _NAMES) != OK:
		TdmIo.complain(self, "its expression is faulty: " + parsed.get_error_text(), true)
		return null
	return parsed
