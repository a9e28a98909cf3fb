extends RefCounted
## A lightmap whose blocks are the sum of steady light and of layers that can be dimmed.

enum Field { CORNER, SIZE, BASE, LAYERS, TEXELS }

## A flickering lamp returns to the same few levels, so each block keeps this many pictures.
const _KEPT: int = 32

## The lightmap as far as it has been redrawn.
var image: Image

var _stored: Dictionary
var _levels: PackedFloat32Array
## For each layer, the indices of the blocks that it reaches.
var _reach: Array[Array] = []
var _pictures: Array[Dictionary] = []
## The indices of the blocks to redraw, oldest first.
var _due: Dictionary[int, bool] = {}


func _init(stored: Dictionary) -> void:
	_stored = stored
	_levels = stored.levels.duplicate()
	for layer: int in _levels.size():
		_reach.append([])
	for index: int in stored.blocks.size():
		_pictures.append({})
		for layer: int in stored.blocks[index][Field.LAYERS]:
			_reach[layer].append(index)


## Sets how bright a layer is, where 1 is as it was baked.
func set_level(layer: int, level: float) -> void:
	if not is_equal_approx(_levels[layer], level):
		_levels[layer] = level
		for index: int in _reach[layer]:
			_due[index] = true


## Redraws what has changed for about this long. Returns whether it drew anything.
func redraw(microseconds: int) -> bool:
	if _due.is_empty():
		return false
	if image == null:
		image = _stored.image.duplicate()
	var end: int = Time.get_ticks_usec() + microseconds
	for index: int in _due.keys():
		var block: Array = _stored.blocks[index]
		image.blit_rect(_picture(index), Rect2i(Vector2i.ZERO, block[Field.SIZE]), block[Field.CORNER])
		_due.erase(index)
		if Time.get_ticks_usec() > end:
			break
	return true


func _picture(index: int) -> Image:
	var block: Array = _stored.blocks[index]
	var levels: PackedFloat32Array = []
	for layer: int in block[Field.LAYERS]:
		levels.append(_levels[layer])
	var kept: Dictionary = _pictures[index]
	if not kept.has(levels):
		if kept.size() >= _KEPT:
			kept.clear()
		kept[levels] = _paint(block, levels)
	return kept[levels]


func _paint(block: Array, levels: PackedFloat32Array) -> Image:
	var light: PackedVector3Array = block[Field.BASE].duplicate()
	for layer: int in levels.size():
		var added: PackedVector3Array = block[Field.TEXELS][layer]
		var level: float = levels[layer]
		for texel: int in added.size() if level > 0.0 else 0:
			light[texel] += added[texel] * level
	var curve: PackedFloat32Array = _stored.curve
	var brightest: float = _stored.brightest
	var steps: float = curve.size() - 2
	for texel: int in light.size():
		var value: Vector3 = light[texel].maxf(0.0)
		if curve:
			value *= steps / maxf(brightest, value[value.max_axis_index()])
			value = Vector3(curve[roundi(value.x)], curve[roundi(value.y)], curve[roundi(value.z)])
		light[texel] = value
	var size: Vector2i = block[Field.SIZE]
	var bytes: PackedByteArray = light.to_byte_array()
	var picture: Image = Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBF, bytes)
	picture.convert(image.get_format())
	return picture
