extends Node3D
## Picks an output at random, or rolls against a chance.

## The pick was 1.
signal out_1
## The pick was 2.
signal out_2
## The pick was 3.
signal out_3
## The pick was 4.
signal out_4
## The pick was 5.
signal out_5
## The pick was 6.
signal out_6
## The pick was 7.
signal out_7
## The pick was 8.
signal out_8
## A pick was made, counting from 1.
signal picked(index: int)
## The roll succeeded.
signal on_success
## The roll failed.
signal on_fail

const TDM_MAIN_INPUT: String = "roll"
const TDM_MAIN_OUTPUT: String = "on_success"

## How many outputs there are to pick from.
@export_range(1, 8) var count: int = 3
## Never picks the same output twice in a row.
@export var no_repeat: bool = false
## How often a roll succeeds, in per cent.
@export_range(0.0, 100.0) var chance: float = 50.0

var _last: int = 0


## Fires one of the numbered outputs.
func pick() -> void:
	var choices: Array = range(1, clampi(count, 1, 8) + 1)
	if no_repeat and choices.size() > 1:
		choices.erase(_last)
	var index: int = choices.pick_random()
	_last = index
	emit_signal("out_%d" % index)
	picked.emit(index)


## Fires on_success or on_fail.
func roll() -> void:
	(on_success if chance >= 100.0 or randf() * 100.0 < chance else on_fail).emit()
