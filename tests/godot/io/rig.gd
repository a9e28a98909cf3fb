extends "res://tests/harness/test_case.gd"
## Puts maps together node by node, with what the importer stores.

const Probe = preload("probe.gd")

var map = TdmMap.new()


func _exit_tree():
	if map.get_parent() == null:
		map.free()


func wire(output, target, input, parameter = "", delay = 0.0, times = -1):
	var connection = {"output": output, "target": target, "input": input, "parameter": parameter}
	return connection.merged({"delay": delay, "times": times})


func put(node, targetname, outputs = [], classname = "probe"):
	node.set_meta("_td_id", map.get_child_count() + 1)
	node.set_meta("_td_classname", classname)
	node.set_meta("td_targetname", targetname)
	map.add_child(node, true)
	map.named.append(map.get_path_to(node))
	if outputs:
		node.set_meta("_td_outputs", outputs)
		map.wired.append(map.get_path_to(node))
	return node


func probe(targetname, outputs = []):
	return put(Probe.new(), targetname, outputs)


func stock(classname, keys = {}, outputs = [], targetname = classname):
	var lights = {"light": "OmniLight3D", "light_spot": "SpotLight3D"}
	var node = ClassDB.instantiate(lights.get(classname, "Node3D"))
	node.set_script(load("res://addons/tdm_importer/entities/%s.gd" % classname))
	for key in keys:
		node.set(key, keys[key])
	return put(node, targetname, outputs, classname)


## A node of the game, beside the map.
func outsider(group = "game"):
	var node = Probe.new()
	node.name = "Outsider"
	add_child(node, true)
	node.add_to_group(group)
	return node


func start():
	add_child(map)


## Starts the map with one stock entity in it, and returns a call that sends it inputs, each as
## "input" or "input:parameter". That gives the outputs since the last call, with their values.
func drive(classname, keys = {}):
	if map.get_parent():
		map = TdmMap.new()
	var entity = stock(classname, keys)
	var heard = []
	for output in entity.get_script().get_script_signal_list():
		entity.connect(output.name, _hear.bind(heard, output.name))
	start()
	return func(...inputs):
		for input in inputs:
			var parts = input.split(":", true, 1)
			TdmIo.send(entity, "!self", parts[0], parts[1] if parts.size() > 1 else "")
		var outputs = " ".join(heard)
		heard.clear()
		return outputs


## Tests run at a fixed 60 frames to the second.
func seconds(time):
	for frame in roundi(time * 60):
		await get_tree().process_frame


func _hear(...values):
	var given = values.slice(0, -2).filter(func(value): return value != null)
	values[-2].append(":".join([values[-1]] + given))
