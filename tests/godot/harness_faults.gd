extends "res://tests/harness/test_case.gd"
## Every test here but the last must fail.


func test_false_condition():
	check(false)


func test_other_type():
	equal(1.0, 1)


func test_not_a_number():
	near(NAN, 0.0)


func test_no_check():
	pass


func test_script_error_after_a_check():
	check(true)
	get_node_or_null("absent").free()


func test_script_error_after_waiting():
	check(true)
	await get_tree().process_frame
	get_node_or_null("absent").free()


func test_failure_after_waiting():
	check(true)
	await get_tree().process_frame
	near(Vector3.ONE, Vector3.ZERO)


func test_sound():
	await get_tree().process_frame
	near(Vector3.ONE, Vector3(1, 1, 1.0001))
