@tool
extends RefCounted
## A banner over the editor, for as long as this object lives. An import holds up the main loop,
## which controls need to be redrawn, so it is drawn straight through the rendering server.

const _SIZE := Vector2(500, 64)
const _MARGIN := 12.0
const _BAR_HEIGHT := 4.0

var _editor: Control = EditorInterface.get_base_control()
var _canvas: RID = RenderingServer.canvas_create()
var _item: RID = RenderingServer.canvas_item_create()


func _init() -> void:
	var viewport: RID = _editor.get_viewport().get_viewport_rid()
	RenderingServer.viewport_attach_canvas(viewport, _canvas)
	RenderingServer.viewport_set_canvas_stacking(
		viewport, _canvas, RenderingServer.CANVAS_LAYER_MAX, 0
	)
	RenderingServer.canvas_item_set_parent(_item, _canvas)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_item)
		RenderingServer.free_rid(_canvas)


func show(map: String, stage: String, percent: int, seconds: float) -> void:
	var scale: float = EditorInterface.get_editor_scale()
	var size: Vector2 = _SIZE * scale
	var frame := Rect2(Vector2((_editor.size.x - size.x) / 2, _editor.size.y / 4).floor(), size)
	var inside: Rect2 = frame.grow(-_MARGIN * scale)
	RenderingServer.canvas_item_clear(_item)
	RenderingServer.canvas_item_add_rect(_item, frame.grow(1), _color(&"accent_color"))
	RenderingServer.canvas_item_add_rect(_item, frame, _color(&"base_color"))
	var bar := Vector2(size.x * percent / 100.0, -_BAR_HEIGHT * scale)
	var bottom_left := Vector2(frame.position.x, frame.end.y)
	RenderingServer.canvas_item_add_rect(
		_item, Rect2(bottom_left, bar).abs(), _color(&"accent_color")
	)
	var font: Font = _editor.get_theme_font(&"main", &"EditorFonts")
	var font_size: int = _editor.get_theme_font_size(&"main_size", &"EditorFonts")
	var baseline: Vector2 = inside.position + Vector2(0, font.get_ascent(font_size))
	var lines: String = (
		"Importing %s\n%s, %d%%, %.1f s" % [map, stage.capitalize(), percent, seconds]
	)
	var color: Color = _color(&"font_color")
	font.draw_multiline_string(
		_item, baseline, lines, HORIZONTAL_ALIGNMENT_CENTER, inside.size.x, font_size, 2, color
	)
	RenderingServer.force_draw()


func _color(name: StringName) -> Color:
	return _editor.get_theme_color(name, &"Editor")
