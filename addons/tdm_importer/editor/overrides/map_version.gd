@tool
extends RefCounted
## One import of a map. Most saves change no path, so its layout is only made when it is asked for.

const Layout := preload("layout.gd")
const MapLayout := preload("map_layout.gd")
const Outline := preload("outline.gd")
const SceneData := preload("scene_data.gd")

## Changes whenever a node's path or id does. Null if there is no scene, or only the empty one that
## stands in for a file that cannot be read.
var digest: Variant = null

var _file: String
var _bundle: Dictionary
var _layout: Layout


## The editor's own copy is that of the import before, until the open scenes have been refreshed.
func _init(file: String, from_file: bool) -> void:
	_file = file
	var scene: PackedScene = _open(file, from_file)
	if scene == null:
		return
	_bundle = scene._bundled
	var state: SceneState = scene.get_state()
	var ids: PackedInt32Array = _bundle.node_ids
	var sum: int = 0
	for index: int in ids.size():
		if ids[index] != 0:
			sum += hash([str(state.get_node_path(index)), ids[index]])
	digest = sum if _bundle.node_count > 1 else null


## Whether it still holds all that the map's nodes store.
func is_heavy() -> bool:
	return not _bundle.is_empty()


func layout() -> Layout:
	if _layout == null:
		_layout = MapLayout.new(_bundle, _instanced)
		_layout.map = _file
		_bundle = {}
	return _layout


## An import that is out of date may name files that are gone. Its paths and ids need none of them.
static func _open(file: String, from_file: bool) -> PackedScene:
	var stand_ins: Array[Resource] = []
	if ResourceLoader.exists(file) and (from_file or not ResourceLoader.has_cached(file)):
		for used: String in SceneData.dependencies(file):
			if not ResourceLoader.exists(used):
				stand_ins.append(PackedScene.new())
				stand_ins.back().take_over_path(used)
	var scene: PackedScene = Outline.open(file) if from_file else null
	if scene == null:
		scene = SceneData.open(file, from_file)
	for stand_in: Resource in stand_ins:
		stand_in.resource_path = ""
	return scene


static func _instanced(file: String) -> Layout:
	return Layout.of(SceneData.of_file(file, false), _instanced)
