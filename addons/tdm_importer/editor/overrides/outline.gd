@tool
extends RefCounted
## Reads the nodes of an imported map without its meshes and shapes, which take most of a load.
##
## A binary scene file is a header, a table of its resources, and those resources with the scene
## last. Godot is given a copy in which the others are empty.

const _MAGIC: String = "RSRC"
const _HAS_UIDS: int = 2
const _HAS_SCRIPT_CLASS: int = 8
const _RESERVED_BYTES: int = 44


## The map's scene as it is on disk, or null if it has to be loaded whole.
static func open(map: String) -> PackedScene:
	var settings := ConfigFile.new()
	settings.load(map + ".import")
	var file := FileAccess.open(settings.get_value("remap", "path", ""), FileAccess.READ)
	if file == null or not _is_whole(file):
		return null
	var bytes: PackedByteArray = _without_resources(file)
	var copy := FileAccess.create_temp(FileAccess.WRITE, "tdm", "scn") if bytes else null
	if copy == null or not copy.store_buffer(bytes):
		return null
	copy.close()
	return ResourceLoader.load(copy.get_path(), "", ResourceLoader.CACHE_MODE_IGNORE) as PackedScene


static func _is_whole(file: FileAccess) -> bool:
	var magic: PackedByteArray = _MAGIC.to_ascii_buffer()
	file.seek(maxi(file.get_length() - magic.size(), 0))
	var end: PackedByteArray = file.get_buffer(magic.size())
	file.seek(0)
	return end == magic and file.get_buffer(magic.size()) == magic


## It is empty if the file is damaged, or has a scene among its resources.
static func _without_resources(file: FileAccess) -> PackedByteArray:
	_skip_to_table(file)
	var offsets: Dictionary[int, int] = {}
	for _resource: int in _count(file):
		_skip_text(file)
		var at: int = file.get_position()
		offsets[at] = file.get_64()
	var table_end: int = file.get_position()
	if offsets.is_empty() or file.eof_reached():
		return []
	var starts: Array[int] = offsets.values()
	for start: int in starts:
		if start < table_end or start >= file.get_length():
			return []
		file.seek(start)
		var type: String = file.get_buffer(mini(_count(file), 64)).get_string_from_utf8()
		if (type == "PackedScene") != (start == starts[-1]):
			return []

	var empty := StreamPeerBuffer.new()
	empty.put_utf8_string("Resource")
	empty.put_u32(0)
	file.seek(0)
	var bytes: PackedByteArray = file.get_buffer(table_end) + empty.data_array
	for at: int in offsets:
		bytes.encode_u64(at, bytes.size() if offsets[at] == starts[-1] else table_end)
	file.seek(starts[-1])
	return bytes + file.get_buffer(file.get_length() - starts[-1])


static func _skip_to_table(file: FileAccess) -> void:
	# The magic, byte order, precision and three version numbers come before the type.
	file.seek(24)
	_skip_text(file)
	file.get_64()
	var flags: int = file.get_32()
	file.get_64()
	if flags & _HAS_SCRIPT_CLASS:
		_skip_text(file)
	file.get_buffer(_RESERVED_BYTES)
	for _property_name: int in _count(file):
		_skip_text(file)
	for _dependency: int in _count(file):
		_skip_text(file)
		_skip_text(file)
		if flags & _HAS_UIDS:
			file.get_64()


static func _skip_text(file: FileAccess) -> void:
	file.get_buffer(_count(file))


## A count of things that follow, which cannot be more than there are bytes for.
static func _count(file: FileAccess) -> int:
	var count: int = file.get_32()
	return count if count <= file.get_length() - file.get_position() else 0
