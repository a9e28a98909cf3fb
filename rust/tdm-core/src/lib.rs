//! Reads brush-based maps and builds Godot scenes from them, without the engine.

pub mod formats;
pub mod limits;
pub mod map;
pub mod report;
pub mod threads;
