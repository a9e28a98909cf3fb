//! Reads brush-based maps and builds Godot scenes from them, without the engine.
//!
//! [`build::build_file`] turns a map into a [`scene::Scene`] and a [`report::Report`], and reaches files only through a
//! [`host::Host`]. [`import::Import`] does the same, then saves the result with what it depended on.
//!
//! ```
//! use tdm_core::build::{Options, build_file};
//! use tdm_core::host::Folder;
//!
//! let project = tempfile::tempdir()?;
//! let map = r#"{ "classname" "worldspawn" } { "classname" "light" "targetname" "lamp" }"#;
//! std::fs::write(project.path().join("level.map"), map)?;
//!
//! let built = build_file("res://level.map", &Folder::new(project.path()), &Options::default());
//! assert!(!built.report.has_errors(), "{}", built.report.listing("level.map"));
//! let scene = built.scene.expect("the map is whole");
//! assert!(scene.root.walk().any(|node| node.name == "lamp"));
//! std::fs::write(project.path().join("level.scn"), scene.to_scn())?;
//! # Ok::<(), std::io::Error>(())
//! ```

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
