//! Whole builds in the core, with no engine.

mod baked;
mod baker;
mod brief;
mod cancel;
mod csg;
mod editors;
mod entities;
mod fgd;
mod func_godot;
mod geometry;
mod identity;
mod importing;
mod light_limits;
mod look;
mod map_wiring;
mod materials;
mod names;
mod project;
mod rendering;
mod terrain;
mod traits;
mod uv2;
mod wads;
mod workflow;
