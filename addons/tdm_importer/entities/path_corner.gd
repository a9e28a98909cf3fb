extends Marker3D
## A stop on the path of a func_train or an npc_walker.

## A train or walker got here.
signal reached(train: Node)

const TDM_TARGETS: Array[String] = ["target"]
const TDM_COLOR: Color = Color(0.5, 0.3, 0.0)

## The next corner.
@export var target: String = ""
## Seconds to rest here. Negative: until it is started again.
@export var wait: float = 0.0
## Metres per second from here on. 0 keeps the speed.
@export var speed: float = 0.0
## A train or walker jumps here at once.
@export var teleport: bool = false
