//! Reads brush-based maps and builds Godot scenes from them, without the engine.

pub mod build;
pub mod definitions;
pub mod exact;
pub mod formats;
pub mod host;
pub mod import;
pub mod limits;
pub mod live;
pub mod map;
pub mod report;
pub mod scene;
pub mod threads;
pub mod untrusted;

pub use glam;
