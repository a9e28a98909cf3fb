@tool
class_name TdmTerrain
extends StaticBody3D
## A terrain of an imported map. Its origin is the corner with the lowest X and Z.

## The number of vertices along X and Z.
@export_storage var resolution: Vector2i = Vector2i.ZERO
## The distance between neighbouring vertices, in metres.
@export_storage var cell_size: float = 1.0
## The height of each vertex in metres, row by row along X.
@export_storage var heights: PackedFloat32Array = []


## Returns the height of the drawn triangles at a local position, whether or not there is a hole,
## or [constant @GDScript.NAN] outside the terrain.
func height_at(x: float, z: float) -> float:
	var u: float = x / cell_size
	var v: float = z / cell_size
	if not (u >= 0.0 and v >= 0.0 and u <= resolution.x - 1 and v <= resolution.y - 1):
		return NAN
	var i: int = mini(int(u), resolution.x - 2)
	var j: int = mini(int(v), resolution.y - 2)
	u -= i
	v -= j
	var near: int = j * resolution.x + i
	var far: int = near + resolution.x
	var step: int = 1
	# An odd cell is the mirror image of an even one.
	if (i + j) % 2 == 1:
		near += 1
		far += 1
		step = -1
		u = 1.0 - u
	var between: float = heights[near + step] if u > v else heights[far]
	var start: float = heights[near]
	return start + (between - start) * maxf(u, v) + (heights[far + step] - between) * minf(u, v)
