extends Marker3D
## Where a trigger_teleport puts a body, and which way that then faces.

const TDM_SIZE: AABB = AABB(Vector3(-16, 0, -16), Vector3(32, 56, 32))
const TDM_COLOR: Color = Color(0.6, 0.3, 0.9)
