extends Node3D
## Fires the output of the first case that a value matches. Numbers match by value.

## The value matched case_1.
signal on_case_1
## The value matched case_2.
signal on_case_2
## The value matched case_3.
signal on_case_3
## The value matched case_4.
signal on_case_4
## The value matched case_5.
signal on_case_5
## The value matched case_6.
signal on_case_6
## The value matched case_7.
signal on_case_7
## The value matched case_8.
signal on_case_8
## The value matched no case.
signal on_default

const Values := preload("../runtime/io/values.gd")
const TDM_MAIN_INPUT: String = "in_value"

## The value for on_case_1.
@export var case_1: String = ""
## The value for on_case_2.
@export var case_2: String = ""
## The value for on_case_3.
@export var case_3: String = ""
## The value for on_case_4.
@export var case_4: String = ""
## The value for on_case_5.
@export var case_5: String = ""
## The value for on_case_6.
@export var case_6: String = ""
## The value for on_case_7.
@export var case_7: String = ""
## The value for on_case_8.
@export var case_8: String = ""


## Compares a value with the cases that are not empty.
func in_value(value: Variant) -> void:
	var number: Variant = Values.number(value)
	for index: int in range(1, 9):
		var case: String = get("case_%d" % index)
		if case and (case == str(value) or (number != null and number == Values.number(case))):
			emit_signal("on_case_%d" % index)
			return
	on_default.emit()
