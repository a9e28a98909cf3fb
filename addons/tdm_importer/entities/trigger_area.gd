extends Area3D
## A plain area, which reports every body.

const TDM_BRUSH: bool = true
const TDM_OUTPUTS: Array[String] = ["body_entered", "body_exited"]
