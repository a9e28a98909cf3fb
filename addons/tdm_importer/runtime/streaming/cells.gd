@tool
extends RefCounted
## Keeps each cell loaded for as long as it is claimed. Files are read on threads, and the nodes
## are made and freed on the main one, in steps of well under a millisecond.

signal loaded(cell: int)
## It comes before the cell's nodes are freed.
signal unloaded(cell: int)

enum State { WAITING, READING, MAKING, LOADED, FAILED }

const Parts := preload("parts.gd")
const Reader := preload("../reader.gd")
## The cells at the front of the queue whose files are read at once.
const _READ_AHEAD: int = 8


class Cell:
	var number: int
	var claims: int = 0
	var state: State = State.WAITING
	var content: Parts.Content = Parts.Content.new()
	var reading: Reader.Reading


## For each cell: null, the name of its file, or the resource that such a file would hold.
var _stored: Array
var _folder: String
var _parts: Parts
var _reader: Reader = Reader.new()
var _present: Dictionary[int, Cell] = {}
var _coming: Array[Cell] = []
var _going: Array[Cell] = []
var _to_free: Array = []
var _has_failed: bool = false


func _init(stored: Array, folder: String, parts: Parts) -> void:
	_stored = stored
	_folder = folder
	_parts = parts


func claim(number: int, is_urgent: bool = false) -> void:
	var cell: Cell = _present.get(number)
	if cell == null:
		cell = Cell.new()
		cell.number = number
		_present[number] = cell
		_coming.append(cell)
	cell.claims += 1
	if is_urgent and cell.state < State.LOADED:
		_coming.erase(cell)
		_coming.push_front(cell)


func release(number: int) -> void:
	var cell: Cell = _present[number]
	cell.claims -= 1
	if cell.claims == 0 and cell not in _going:
		_going.append(cell)


func is_loaded(number: int) -> bool:
	return _present.has(number) and _present[number].state == State.LOADED


func is_idle() -> bool:
	return _coming.is_empty() and _going.is_empty() and _to_free.is_empty()


## The tables for [method TdmMap.source_of] that a claimed cell has for a body.
func sources_of(number: int, body: Node) -> Array:
	return _present[number].content.sources.get(body, [])


## Loads these claimed cells now.
func finish(numbers: PackedInt32Array) -> void:
	for number: int in numbers:
		_request(_present[number])
	for number: int in numbers:
		var cell: Cell = _present[number]
		while cell.state < State.LOADED:
			_advance(cell)


## Takes steps until a time in microseconds. Loading and freeing take turns, so neither starves.
func work(deadline: int) -> void:
	while true:
		var has_worked: bool = _load_step()
		if has_worked and Time.get_ticks_usec() >= deadline:
			return
		has_worked = _free_step() or has_worked
		if not has_worked or Time.get_ticks_usec() >= deadline:
			return


## Ends the threads, until the next file is needed.
func rest() -> void:
	_reader.stop()


## Frees everything, without signals.
func clear() -> void:
	rest()
	for cell: Cell in _present.values():
		_to_free.append_array(cell.content.nodes)
	for node: Variant in _to_free:
		if is_instance_valid(node):
			node.queue_free()


func _load_step() -> bool:
	var due: Cell = null
	for at: int in mini(_coming.size(), _READ_AHEAD):
		var cell: Cell = _coming[at]
		if cell.claims > 0:
			_request(cell)
			if due == null and not _is_being_read(cell):
				due = cell
	if due:
		_advance(due)
	return due != null


func _free_step() -> bool:
	if _to_free:
		var node: Variant = _to_free.pop_back()
		if is_instance_valid(node):
			node.free()
		return true
	for cell: Cell in _going:
		if cell.claims > 0 or not _is_being_read(cell):
			_going.erase(cell)
			if cell.claims == 0:
				_drop(cell)
			return true
	return false


func _drop(cell: Cell) -> void:
	_present.erase(cell.number)
	_coming.erase(cell)
	_to_free.append_array(cell.content.nodes)
	if cell.state == State.LOADED:
		unloaded.emit(cell.number)


func _request(cell: Cell) -> void:
	if cell.state != State.WAITING:
		return
	var stored: Variant = _stored[cell.number]
	if stored is String:
		cell.state = State.READING
		cell.reading = _reader.read(_path_of(cell), ResourceLoader.CACHE_MODE_IGNORE)
	else:
		_begin(cell, stored)


func _is_being_read(cell: Cell) -> bool:
	return cell.state == State.READING and not cell.reading.is_done()


func _begin(cell: Cell, resource: Resource) -> void:
	cell.state = State.MAKING
	if resource:
		cell.content.parts = resource.get_meta(&"parts")
	elif _stored[cell.number] != null:
		cell.content.is_missing = true


func _advance(cell: Cell) -> void:
	if cell.state == State.READING:
		_begin(cell, cell.reading.take())
		cell.reading = null
	elif not _parts.make_next(cell.content):
		_coming.erase(cell)
		cell.state = State.FAILED if cell.content.is_missing else State.LOADED
		if cell.state == State.LOADED:
			loaded.emit(cell.number)
		elif not _has_failed:
			_has_failed = true
			var advice: String = "Import its map again, and do not make the map's nodes local"
			push_error("The cell %s cannot be loaded. %s." % [_path_of(cell), advice])


func _path_of(cell: Cell) -> String:
	return _folder.path_join(_stored[cell.number])
