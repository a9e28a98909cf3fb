@tool
extends "res://tests/harness/test_case.gd"
## Checks the scenes of `overrides_dress.gd`, which labels each thing with its entity's `who`.

const KINDS = ["heir.tscn", "game.tscn", "binary.scn", "outer.tscn", "sequel.tscn"]


func maps():
	var files = Array(DirAccess.get_files_at("res://maps"))
	return files.filter(func(file): return file.get_extension() in ["map", "tdm"])


func scenes():
	var files = []
	for map in maps():
		files += KINDS.map(func(kind): return "res://scenes/%s_%s" % [map.get_basename(), kind])
	return files


## Saves the maps of a folder over those of the project.
func save_maps(folder):
	for map in maps():
		DirAccess.copy_absolute("res://%s/%s" % [folder, map], "res://maps/" + map)


## Where the added nodes are in the world.
func places(root):
	var found = {}
	for node in nodes(root, "Marker3D"):
		found[_title(node)] = _placement(node)
	return found


## What `places` gave for each scene in the first run of `overrides_game.gd`.
func noted_places():
	var noted = ConfigFile.new()
	noted.load("res://.places")
	return noted.get_value("", "places", {})


## `before` is what `places` gave while every entity was there.
func verify(root, file, before):
	var entities = nodes(root, "Node3D").filter(_who)
	var added = {}
	for node in nodes(root, "Marker3D"):
		added[_title(node)] = node
	equal(added.size(), before.size(), file + ": the number of added nodes")
	var is_second = "outer" in file or "sequel" in file
	var holders = nodes(root, "Node").filter(func(node): return "paths" in node)
	check(holders.size() > 0)
	for holder in holders:
		var label = str(holder.name)
		var entity = _entity(label, entities, before)
		entities.erase(entity)
		var what = "%s: %s: " % [file, label]
		var child = added[label + " Added"]
		var track = holder.get_node("Player").get_animation("blink").track_get_path(0)
		var targets = [holder.node, holder.nodes[0], holder.get_node_or_null(holder.path)]
		targets.append(holder.get_node_or_null(track))
		check(targets.all(func(it): return it == entity), what + "references are %s" % [targets])
		check(holder.nodes[1] == child, what + "the reference to the child")
		check(holder.get_node_or_null(holder.paths[0]) == child, what + "the path to the child")
		equal(child.gizmo_extents, 2.0 if is_second else 0.25, what + "the child's override")
		var listeners = _saved(holder.renamed).map(func(it): return it.get_object())
		check(listeners == ([entity] if entity else []), what + "listeners are %s" % [listeners])
		for title in [label + " Added", label + " Later"] if is_second else [label + " Added"]:
			if entity:
				check(added[title].get_parent() == entity, what + "the parent of " + title)
			else:
				check(added[title].get_parent() is TdmMap, what + "the map holds " + title)
				check(_placement(added[title]).is_equal_approx(before[title]), what + "its place")
		if entity:
			equal([child.name, child.position], [&"Added", Vector3(1, 2, 3)], what + "the child")
			equal(entity.get_meta("_td_id"), child.get_meta("id"), what + "the id")
			_verify_entity(entity, label, 7 if is_second else 0, what)
	for entity in entities:
		_verify_entity(entity, "", 0, "%s: the new %s: " % [file, entity.name])


func _who(node):
	return node.get_meta("_td_properties", {}).get("who", "")


## The copies of a prefab's entity have one `who`, and are told apart by where they stand.
func _entity(label, entities, before):
	var who = label.get_slice(" at ", 0)
	var copies = before.keys().filter(func(it): return it.match(who + " at * Added"))
	for entity in entities:
		var place = _placement(entity).translated_local(Vector3(1, 2, 3))
		if (
			_who(entity) == who
			and (copies.size() == 1 or place.is_equal_approx(before[label + " Added"]))
		):
			return entity
	return null


func _verify_entity(entity, label, priority, what):
	var labels = [label] if label else []
	equal(
		[entity.editor_description, entity.process_priority], [label, priority], what + "overrides"
	)
	var groups = entity.get_groups().map(str).filter(func(group): return " at " in group)
	equal(Array(groups), labels, what + "groups")
	var binds = _saved(entity.visibility_changed).map(func(it): return it.get_bound_arguments()[0])
	equal(binds, labels, what + "connections")


func _saved(event):
	var saved = event.get_connections().filter(func(it): return it.flags & CONNECT_PERSIST)
	return saved.map(func(it): return it.callable)


func _title(marker):
	return marker.editor_description + (" Added" if marker.has_meta("id") else " Later")


func _placement(node):
	var parent = node.get_parent()
	return _placement(parent) * node.transform if parent is Node3D else node.transform


## Checks each scene as it is on disk. The first call notes where the added nodes are.
func verify_files(before):
	for file in scenes():
		var root = ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
		verify(root, file, before.get_or_add(file, places(root)))
		root.free()
