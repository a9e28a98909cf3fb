@tool
extends Node3D
## Has the properties by which func_godot's map node is known.

@export var local_map_file = ""
@export var global_map_file = ""
@export var map_settings: Resource
@export var build_flags = 0
