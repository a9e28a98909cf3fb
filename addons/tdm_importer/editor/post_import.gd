@tool
extends RefCounted
## Runs func_godot's hooks on a map, and then its post-import script.

const FirstError := preload("first_error.gd")
const Hooks := preload("func_godot/hooks.gd")

const _SOURCE_FILE := '\nfunc _td_source_file() -> String: return get_meta(&"_td_source_file")\n'

## What went wrong in the hooks of the last run.
var hook_faults: PackedStringArray


## Replaces the scene in [param file] with what the hooks and the script, if there is one, make of
## it. Returns why that failed, or nothing.
func run(script_path: String, map: String, file: String) -> String:
	var script: GDScript = load(script_path) as GDScript if script_path else null
	if script_path and (script == null or not script.can_instantiate()):
		return "it is not a @tool script that compiles"
	if script and script.get_instance_base_type() != &"EditorScenePostImport":
		return "it does not extend EditorScenePostImport"
	# The editor would load the scene without them, and it would be saved so.
	var needed: Array[Resource] = []
	for dependency: String in ResourceLoader.get_dependencies(file):
		var path: String = "res://" + dependency.get_slice("res://", 1).get_slice("::", 0)
		needed.append(load(path))
		if needed.back() == null:
			return "the scene needs %s, which Godot cannot load" % path
	var packed: PackedScene = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE)
	var scene: Node = packed.instantiate(PackedScene.GEN_EDIT_STATE_MAIN) if packed else null
	if scene == null:
		return "Godot cannot load the scene to give it"
	var layers: Dictionary = scene.get_meta(&"_td_layers")
	scene.remove_meta(&"_td_layers")
	scene.scene_file_path = ""
	hook_faults = Hooks.new().run(scene)

	var error := FirstError.new()
	OS.add_logger(error)
	var result: Variant = _call(script, map, scene) if script else scene
	OS.remove_logger(error)
	var root: Node = result as Node if is_instance_valid(result) else null
	var failure: String = error.text.trim_suffix(".")
	if failure.is_empty():
		failure = _save(root, layers, file) if root else "_post_import returned no node"
	for node: Variant in [scene, root]:
		if is_instance_valid(node):
			node.free()
	return failure


func _call(script: GDScript, map: String, scene: Node) -> Variant:
	var hook: Object = _with_source_file(script).new()
	hook.set_meta(&"_td_source_file", map)
	return hook.call(&"_post_import", scene) if hook.has_method(&"_post_import") else scene


## Only Godot's own importer can set what get_source_file() returns, and no script can override
## it. So a script that calls it runs as a copy, line for line, that calls a method of ours.
func _with_source_file(script: GDScript) -> GDScript:
	var calls := RegEx.create_from_string(r"\bget_source_file\b")
	if calls.search(script.source_code) == null:
		return script
	var global_name := RegEx.create_from_string(r"(?m)^([^#\n]*?)\bclass_name[ \t]+\w+[ \t]*")
	var source: String = calls.sub(script.source_code, "_td_source_file", true)
	var copy := GDScript.new()
	copy.source_code = (global_name.sub(source, "$1") if script.get_global_name() else source)
	copy.source_code += _SOURCE_FILE
	copy.resource_path = "%s::%d" % [script.resource_path, Time.get_ticks_usec()]
	copy.reload()
	return copy


func _save(root: Node, layers: Dictionary, file: String) -> String:
	var stand_ins: Dictionary = {}
	for resource: Resource in layers if DisplayServer.get_name() == "headless" else {}:
		stand_ins[resource] = _stand_in(resource, layers[resource], stand_ins)
	if not stand_ins.is_empty():
		var seen: Dictionary = {}
		for node: Node in [root] + Array(root.find_children("*", "", true, false)):
			_swap(node, stand_ins, seen)
	var packed := PackedScene.new()
	var error: Error = packed.pack(root)
	if error == OK:
		error = ResourceSaver.save(packed, file)
	return "" if error == OK else "its scene cannot be saved: " + error_string(error)


## A headless engine saves a layered texture or baked light empty, but this as a whole one.
func _stand_in(resource: Resource, built: Dictionary, stand_ins: Dictionary) -> MissingResource:
	var stand_in := MissingResource.new()
	stand_in.original_class = resource.get_class()
	stand_in.recording_properties = true
	for property: String in built:
		# The paths of the lit meshes may have changed.
		var value: Variant = resource.get(property) if property == "user_data" else built[property]
		if value is Array:
			value = value.map(func(item: Variant) -> Variant: return stand_ins.get(item, item))
		stand_in.set(property, value)
	stand_in.recording_properties = false
	return stand_in


func _swap(holder: Object, stand_ins: Dictionary, seen: Dictionary) -> void:
	var held: Dictionary = {}
	for property: Dictionary in holder.get_property_list():
		if property.type == TYPE_OBJECT:
			held[property.name] = holder.get(property.name)
	var missing: Dictionary = {}
	for property: String in held:
		var value: Variant = held[property]
		if value is not Resource or not value.is_built_in():
			continue
		if stand_ins.has(value):
			holder.set(property, null)
			missing[property] = stand_ins[value]
		elif not seen.has(value):
			seen[value] = true
			_swap(value, stand_ins, seen)
	if not missing.is_empty():
		holder.set_meta(&"_missing_resources", missing)
