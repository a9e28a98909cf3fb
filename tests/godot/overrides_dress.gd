@tool
extends "res://tests/harness/test_case.gd"
## Saves five scenes for each map in `maps/`, which tie all that they can to its entities.
## With release 0.1.0, this made the scenes of `tests/fixtures/released`.

const HEIR = '[node name="Heir" instance=ExtResource("1")]'
const GAME = """[node name="Game" type="Node3D"]
[node name="level" parent="." instance=ExtResource("1")]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 10, 0)
[editable path="level"]"""


func test_the_editor_saves_the_scenes():
	DirAccess.make_dir_absolute("res://scenes")
	for file in DirAccess.get_files_at("res://maps"):
		if file.get_extension() in ["map", "tdm"]:
			var stem = "res://scenes/" + file.get_basename()
			await _make(stem + "_heir.tscn", "res://maps/" + file, HEIR, _dress)
			await _make(stem + "_game.tscn", "res://maps/" + file, GAME, _dress)
			await _make(stem + "_binary.scn", "res://maps/" + file, HEIR, _dress)
			await _make(stem + "_outer.tscn", stem + "_heir.tscn", GAME, _dress_again)
			await _make(stem + "_sequel.tscn", stem + "_game.tscn", HEIR, _dress_again)


func _make(path, base, body, dress):
	var start = "res://start.tscn"
	var head = '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % base
	FileAccess.open(start, FileAccess.WRITE).store_string(head + body)
	await open_scene(start)
	var root = EditorInterface.get_edited_scene_root()
	for entity in nodes(root, "Node3D"):
		if entity.get_meta("_td_properties", {}).has("who"):
			dress.call(
				root, entity, "%s at %s" % [entity.get_meta("_td_properties").who, entity.name]
			)
	EditorInterface.save_scene_as(path, false)
	EditorInterface.close_scene()
	DirAccess.remove_absolute(start)
	check(FileAccess.file_exists(path))


func _dress(root, entity, label):
	entity.editor_description = label
	entity.add_to_group(label, true)
	var child = _add(root, entity, Marker3D.new(), "Added")
	child.position = Vector3(1, 2, 3)
	child.editor_description = label
	child.set_meta("id", entity.get_meta("_td_id"))
	var holder = _add(root, root, Node.new(), label)
	holder.set_script(load("res://holder.gd"))
	holder.node = entity
	holder.nodes = Array([entity, child], TYPE_OBJECT, "Node", null)
	holder.path = holder.get_path_to(entity)
	holder.paths = Array([holder.get_path_to(child)], TYPE_NODE_PATH, "", null)
	entity.visibility_changed.connect(Callable(holder, "note").bind(label), CONNECT_PERSIST)
	holder.renamed.connect(entity.hide, CONNECT_PERSIST)
	var animation = Animation.new()
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, "%s:visible" % holder.path)
	var library = AnimationLibrary.new()
	library.add_animation("blink", animation)
	_add(root, holder, AnimationPlayer.new(), "Player").add_animation_library("", library)


func _dress_again(root, entity, _label):
	entity.process_priority = 7
	entity.get_node("Added").gizmo_extents = 2.0
	_add(root, entity, Marker3D.new(), "Later").editor_description = entity.editor_description


func _add(root, parent, node, title):
	node.name = title
	parent.add_child(node)
	node.owner = root
	return node
