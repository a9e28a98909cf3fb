extends Node3D
## Drives the first AnimationPlayer at or under its target.

## An animation has played to its end.
signal finished(anim: String)

const TDM_TARGETS: Array[String] = ["target"]
const TDM_MAIN_INPUT: String = "play"

## What is animated.
@export var target: String = "!self"
## The animation that is played when an input names none.
@export var animation: String = ""
## The speed, where 1 is normal. A negative one plays backwards.
@export var speed: float = 1.0


## Plays an animation.
func play(anim: String = "") -> void:
	var chosen: String = anim if anim else animation
	for player: AnimationPlayer in _players_of(chosen):
		player.play(chosen, -1.0, speed, speed < 0.0)


## Stops playing.
func stop() -> void:
	for player: AnimationPlayer in _players():
		player.stop()


## Plays an animation after the current one.
func queue(anim: String = "") -> void:
	var chosen: String = anim if anim else animation
	for player: AnimationPlayer in _players_of(chosen):
		player.queue(chosen)


## Jumps to a time in the current animation, in seconds.
func seek(time: float = 0.0) -> void:
	for player: AnimationPlayer in _players():
		player.seek(time, true)


func _players_of(anim: String) -> Array[AnimationPlayer]:
	var able: Array[AnimationPlayer] = []
	for player: AnimationPlayer in _players():
		if player.has_animation(anim):
			able.append(player)
		else:
			TdmIo.complain(self, 'its target has no animation "%s"' % anim)
	return able


func _players() -> Array[AnimationPlayer]:
	var players: Array[AnimationPlayer] = []
	for node: Node in TdmIo.targets(self, target):
		var found: Array = [node]
		if node is not AnimationPlayer:
			found = node.find_children("*", "AnimationPlayer", true, false)
		if found:
			var player: AnimationPlayer = found[0]
			players.append(player)
			if not player.animation_finished.is_connected(_on_finished):
				player.animation_finished.connect(_on_finished)
	if players.is_empty():
		TdmIo.complain(self, 'there is no AnimationPlayer under the target "%s"' % target)
	return players


func _on_finished(anim: StringName) -> void:
	finished.emit(String(anim))
