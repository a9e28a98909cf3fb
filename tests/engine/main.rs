//! Tests that run inside Godot: a module for each topic, whose checks are in `tests/godot/`.

mod definitions;
mod func_godot;
mod game_models;
mod harness;

mod bad_input;
mod bake;
mod cold_project;
mod csg;
mod editors;
mod exports;
mod floors;
mod harness_checks;
mod io;
mod live_link;
mod look;
mod manual;
mod materials;
mod motion;
mod node_rules;
mod ordinary_files;
mod outdoors;
mod overrides;
mod package;
mod quake_corpus;
mod quake_maps;
mod run_time;
mod saving;
mod staleness;
mod stock;
mod tdm_corpus;
mod teams;
mod trenchbroom;
mod variant;
mod wiring;
mod workflow;
