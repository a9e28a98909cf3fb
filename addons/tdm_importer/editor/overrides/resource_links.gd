@tool
extends RefCounted
## The node paths that resources hold: animation tracks, replicated properties and viewports.


## The resources with node paths in a value of [param property], each with the name of the node's
## property that those paths start from. That is empty where they start from a scene's root.
static func holders_in(property: String, value: Variant) -> Dictionary[Resource, String]:
	var found: Dictionary[Resource, String] = {}
	if property.get_slice("/", 0) == "libraries":
		for library: Variant in value.values() if value is Dictionary else [value]:
			for name: StringName in (
				library.get_animation_list() if library is AnimationLibrary else []
			):
				found[library.get_animation(name)] = "root_node"
	elif property == "replication_config" and value is Resource:
		if value.is_class("SceneReplicationConfig"):
			found[value] = "root_path"
	else:
		for resource: Resource in _local_resources(value, {}):
			if resource is ViewportTexture:
				found[resource] = ""
	return found


static func read(holder: Resource) -> Array:
	if holder is Animation:
		return range(holder.get_track_count()).map(holder.track_get_path)
	return (
		[holder.viewport_path] if holder is ViewportTexture else holder.get_properties().duplicate()
	)


## A viewport's texture is left to [method renew_viewports].
static func write(holder: Resource, links: Array) -> void:
	if holder is Animation:
		for track: int in links.size():
			if holder.track_get_path(track) != links[track]:
				holder.track_set_path(track, links[track])
	elif holder is not ViewportTexture:
		_write_replicated(holder, links)


## [param value] with new textures for those in [param links]. One that is given another path would
## look for it below the root that it was loaded with, which a refresh may have freed.
static func renew_viewports(value: Variant, links: Dictionary) -> Variant:
	for resource: Resource in _local_resources(value, {}):
		var properties: Dictionary = _stored(resource)
		for name: String in properties:
			if properties[name] is ViewportTexture and links.has(properties[name]):
				resource.set(name, renew_viewports(properties[name], links))
	if value is not ViewportTexture or not links.has(value):
		return value
	var texture := ViewportTexture.new()
	texture.resource_scene_unique_id = value.resource_scene_unique_id
	# The editor complains unless the path also leads to a viewport in the scene that it shows.
	var was_printing: bool = Engine.print_error_messages
	Engine.print_error_messages = false
	texture.viewport_path = links[value][0]
	Engine.print_error_messages = was_printing
	return texture


## The resource whose file holds [param holder], or null if a scene does.
static func file_of(holder: Resource) -> Resource:
	var file: String = holder.resource_path.get_slice("::", 0)
	return null if file.get_extension() in ["", "tscn", "scn"] else load(file)


## A replicated property cannot be given another path. The class is not named here, because a game
## may be built without it.
static func _write_replicated(config: Resource, links: Array) -> void:
	var settings: Array[Array] = []
	for link: NodePath in read(config):
		settings.append(
			[config.property_get_spawn(link), config.property_get_replication_mode(link)]
		)
		config.remove_property(link)
	for index: int in links.size():
		config.add_property(links[index])
		config.property_set_spawn(links[index], settings[index][0])
		config.property_set_replication_mode(links[index], settings[index][1])


## A viewport's texture works only inside resources that are all local to their scene.
static func _local_resources(value: Variant, found: Dictionary) -> Dictionary:
	if value is Resource and value.resource_local_to_scene and not found.has(value):
		found[value] = true
		for inner: Variant in _stored(value).values():
			_local_resources(inner, found)
	return found


static func _stored(resource: Resource) -> Dictionary:
	var values: Dictionary = {}
	for property: Dictionary in resource.get_property_list():
		if property.type == TYPE_OBJECT and property.usage & PROPERTY_USAGE_STORAGE:
			values[property.name] = resource.get(property.name)
	return values
