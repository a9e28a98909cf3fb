extends Node3D
## Prints a message, and shows it in the world.

## It has printed this text.
signal printed(text: String)

const TDM_MAIN_INPUT: String = "write"

## What is printed. It may hold {name}, {parameter}, {activator} and {time} in seconds.
@export var message: String = "{name}: {parameter}"
## Shows the last message as a label, which show, hide and toggle act on.
@export var show_label: bool = true
## Prints every input that any entity receives, while this one exists.
@export var trace_all: bool = false

var _label: Label3D
var _is_tracing: bool = false


func _enter_tree() -> void:
	_is_tracing = trace_all
	TdmIo.tracers += int(_is_tracing)


func _exit_tree() -> void:
	TdmIo.tracers -= int(_is_tracing)


## Prints the message.
func write(value: Variant = "", activator: Node = null) -> void:
	var fields: Dictionary = {
		"name": get_meta(&"td_targetname", name),
		"activator": activator.get_meta(&"td_targetname", activator.name) if activator else "",
		"time": "%.2f" % (Time.get_ticks_msec() / 1000.0),
		"parameter": value,
	}
	var text: String = message.format(fields)
	print("%s: %s" % [TdmIo.describe(self), text.replace("\n", " ").strip_escapes()])
	if show_label:
		if _label == null:
			_label = Label3D.new()
			_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
			add_child(_label)
		_label.text = text
	printed.emit(text)


## Shows the label.
@warning_ignore("native_method_override")
func show() -> void:
	visible = true


## Hides the label.
@warning_ignore("native_method_override")
func hide() -> void:
	visible = false


## Shows or hides the label.
func toggle() -> void:
	visible = not visible
