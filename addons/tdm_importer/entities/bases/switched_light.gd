extends Light3D
## A light that can be switched, together with the entity that it seems to shine from.

## It has turned on or off.
signal switched(on: bool)

const TDM_TARGETS: Array[String] = ["fixture"]

## The entity that shows the lamp itself.
@export var fixture: String = ""
## While the light is off, the fixture is hidden, or with "dark" it only stops glowing.
@export_enum("hide", "dark") var fixture_off: String = "hide"

## The overrides that darkening replaced, as calls that put them back.
var _restorers: Array[Callable] = []


func _ready() -> void:
	if not visible:
		_show_fixture(false)


## Turns it on.
func turn_on() -> void:
	_switch(true)


## Turns it off.
func turn_off() -> void:
	_switch(false)


## Turns it on or off.
func toggle() -> void:
	_switch(not visible)


## The same as toggle.
func trigger(_activator: Node = null) -> void:
	toggle()


func _switch(on: bool) -> void:
	if on != visible:
		visible = on
		_show_fixture(on)
		switched.emit(on)


func _show_fixture(on: bool) -> void:
	while _restorers:
		var restore: Callable = _restorers.pop_back()
		if restore.is_valid():
			restore.call()
	for node: Node in TdmIo.targets(self, fixture):
		if fixture_off != "dark":
			if node is Node3D and node != self:
				node.visible = on
		elif not on:
			for part: Node in [node] + node.find_children("*", "MeshInstance3D", true, false):
				if part is MeshInstance3D and part.mesh:
					_darken(part)


## Materials are shared with other surfaces, so the fixture gets copies.
func _darken(part: MeshInstance3D) -> void:
	for surface: int in part.mesh.get_surface_count():
		var material: BaseMaterial3D = part.get_active_material(surface) as BaseMaterial3D
		if material == null or not material.emission_enabled:
			continue
		var dark: BaseMaterial3D = material.duplicate()
		# Turning emission off instead would need another shader.
		dark.emission_energy_multiplier = 0.0
		if part.material_override:
			_restorers.append(part.set_material_override.bind(material))
			part.material_override = dark
			return
		var before: Material = part.get_surface_override_material(surface)
		_restorers.append(part.set_surface_override_material.bind(surface, before))
		part.set_surface_override_material(surface, dark)
