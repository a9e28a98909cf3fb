extends AudioStreamPlayer3D
## A sound that comes from a place.

const TDM_KEYS: Dictionary = {"volume_db": 0.0, "max_distance": 0.0}
const TDM_INPUTS: Array[String] = ["play", "stop"]
const TDM_OUTPUTS: Array[String] = ["finished"]
const TDM_MAIN_INPUT: String = "play"

## What it plays.
@export var sound: AudioStream
## Plays from the start.
@export var autoplay_on: bool = false
## Plays again each time it ends.
@export var loop_sound: bool = false


func _ready() -> void:
	if sound:
		stream = sound
	# These formats can loop without a gap. The copy leaves the sound's other users alone.
	if loop_sound and stream and &"loop" in stream:
		stream = stream.duplicate()
		stream.set(&"loop", true)
	finished.connect(_on_finished)
	if autoplay_on:
		play()


## Plays or stops.
func toggle() -> void:
	playing = not playing


func _on_finished() -> void:
	if loop_sound:
		play()
