extends "res://tests/harness/test_case.gd"

const LISTED = preload("res://addons/tdm_importer/runtime/engine_inputs.json")


func test_each_node_class_is_written_down():
	var names = Array(ClassDB.get_inheriters_from_class("Node")) + ["Node"]
	names = names.filter(func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_CORE)
	names.sort()
	check("Area3D" in names)
	var lines = names.map(func(type): return '"%s":%s' % [type, JSON.stringify(_describe(type))])
	var file = FileAccess.open("res://engine.json", FileAccess.WRITE)
	file.store_string("{\n%s\n}\n" % ",\n".join(lines))


func _describe(type):
	var signals = {}
	# Object has no entry, so Node takes its signals.
	for entry in ClassDB.class_get_signal_list(type, type != "Node"):
		signals[entry.name] = entry.args.map(_kind)
	var described = {
		"base": ClassDB.get_parent_class(type),
		"is_abstract": not ClassDB.can_instantiate(type),
		"signals": signals,
		"methods": _among(ClassDB.class_get_method_list(type, true), LISTED.data.methods),
		"properties": _among(ClassDB.class_get_property_list(type, true), LISTED.data.properties),
	}
	for key in described.keys():
		if not described[key]:
			described.erase(key)
	return described


func _kind(argument):
	var is_node = argument["class_name"] and ClassDB.is_parent_class(argument["class_name"], "Node")
	return "node" if is_node else "value"


func _among(members, names):
	return names.filter(func(wanted): return members.any(func(one): return one.name == wanted))
