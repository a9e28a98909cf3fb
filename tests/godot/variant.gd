extends "res://tests/harness/test_case.gd"


func test_bytes_to_var_reads_our_encoding():
	var read = bytes_to_var(FileAccess.get_file_as_bytes("res://ours.bin"))
	# Encoded again, the two differ if any type, order or bit does.
	equal(var_to_bytes(read), var_to_bytes(_samples()))


func test_var_to_bytes_is_saved_for_our_decoder():
	var samples = _samples()
	samples.i64 = PackedInt64Array(samples.i64)
	check(FileAccess.open("res://godots.bin", FileAccess.WRITE).store_buffer(var_to_bytes(samples)))


func _samples():
	var top = 9223372036854775807
	return {
		"null": null,
		"bools": [true, false],
		"ints": [0, -1, 2147483647, 2147483648, -2147483648, -2147483649, top, -top - 1],
		"floats": [1.0, 0.5, 0.1, -1e10 - 0.25],
		"strings": ["", "a", "ab", "abc", "abcd", "größe 地図 🗺"],
		"bytes": PackedByteArray([0, 1, 255, 3, 4]),
		"i32": PackedInt32Array(range(-16, 16)),
		"f32": PackedFloat32Array(range(32).map(func(n): return n / 4.0)),
		"f64": PackedFloat64Array(range(32).map(func(n): return n / 10.0)),
		"i64": range(32).map(func(n): return n << 40),
		"nested": {"z": [], "a": {}},
	}
