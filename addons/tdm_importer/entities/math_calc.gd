extends Node3D
## Does one sum on a value, and remembers nothing.

## The answer. It does not fire if there is none, as for a division by zero.
signal result(value: float)

const TDM_MAIN_INPUT: String = "calculate"

## What is done to the value.
@export_enum(
	"add",
	"subtract",
	"multiply",
	"divide",
	"modulo",
	"power",
	"min",
	"max",
	"abs",
	"negate",
	"round",
	"floor",
	"ceil"
)
var operation: String = "add"
## The second number, for the operations that take two.
@export var operand: float = 1.0


## Fires result.
func calculate(value: float = 0.0) -> void:
	var answer: float = NAN
	match operation:
		"add":
			answer = value + operand
		"subtract":
			answer = value - operand
		"multiply":
			answer = value * operand
		"divide":
			answer = value / operand
		"modulo":
			answer = fposmod(value, operand)
		"power":
			answer = pow(value, operand)
		"min":
			answer = minf(value, operand)
		"max":
			answer = maxf(value, operand)
		"abs":
			answer = absf(value)
		"negate":
			answer = -value
		"round":
			answer = roundf(value)
		"floor":
			answer = floorf(value)
		"ceil":
			answer = ceilf(value)
	if is_finite(answer):
		result.emit(answer)
