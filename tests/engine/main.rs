//! Tests that run inside Godot: a module for each topic, whose checks are in `tests/godot/`.

mod harness;

mod harness_checks;
