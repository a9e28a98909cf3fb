//! Reads brush-based maps and builds Godot scenes from them, without the engine.
//!
//! [`pipeline::build_file`] turns a map into a [`scene::Scene`] and a [`report::Report`], and reaches files only through a
//! [`host::Host`]. [`import::Import`] does the same, then saves the result with what it depended on.
//!
//! ```
//! use tdm_core::options::Options;
//! use tdm_core::pipeline::build_file;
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
//!
//! | To | Call |
//! | --- | --- |
//! | Build a file of a project | [`pipeline::build_file`] with a [`host::Folder`], then [`scene::Scene::to_scn`] |
//! | Look at a map, or change it before it is built | [`formats::read_with`], then [`pipeline::build`] with the same options |
//! | Convert a map | [`formats::tdm::Document`] |
//! | Stop a build from another thread | [`cancel::Cancel`] |
//! | Learn what was wrong | [`report::Report`] |
//!
//! # Reading a map and building it
//!
//! A fault in one part of a map costs only that part and goes to the report. An error means that there is no result.
//!
//! ```
//! use tdm_core::options::Options;
//! use tdm_core::pipeline::build;
//! use tdm_core::glam::Vec3A;
//! use tdm_core::host::Folder;
//! use tdm_core::report::{Kind, Report};
//!
//! let json = br#"{"format": "trenchdot-map", "layers": [{"type": "layer", "name": "Hall", "children": [
//!     {"type": "entity", "classname": "light", "origin": [0, 64, 0], "properties": {"targetname": "lamp"}},
//!     {"type": "instance", "path": "pillar.tdm"}
//! ]}]}"#;
//! let (path, mut report) = ("res://hall.tdm", Report::default());
//! let map = tdm_core::formats::read(json, path, &mut report)?;
//! assert_eq!(map.layers[0].children.len(), 2);
//!
//! // Prefabs, textures and entity classes come from the project, which here is empty.
//! let project = tempfile::tempdir()?;
//! let scene = build(&map, path, &Folder::new(project.path()), &Options::default(), &mut report)?;
//! let lamp = scene.root.at("Hall/lamp").unwrap();
//! assert_eq!(lamp.object.class, "OmniLight3D");
//! assert_eq!(lamp.transform.translation, Vec3A::new(0.0, 2.0, 0.0));
//! std::fs::write(project.path().join("hall.scn"), scene.to_scn())?;
//!
//! let [problem] = report.problems() else { panic!("only the prefab is missing") };
//! assert_eq!(problem.kind, Kind::MissingPrefab);
//! eprintln!("{problem}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Converting a Quake map
//!
//! ```
//! use tdm_core::formats::tdm::Document;
//! use tdm_core::formats::{self, quake};
//! use tdm_core::report::Report;
//!
//! let text = br#"{ "classname" "worldspawn" "message" "The Keep" }"#;
//! let mut map = formats::read(text, "keep.map", &mut Report::default())?;
//! let not_carried = quake::make_native(&mut map);
//! assert!(not_carried.is_empty());
//!
//! let binary = Document::from_map(&map).to_binary();
//! assert_eq!(formats::read(&binary, "keep.tdm", &mut Report::default())?.properties["message"], "The Keep");
//! # Ok::<(), tdm_core::report::Problem>(())
//! ```

// Each module may use only those above it, which `tests/layers.rs` checks. The blank lines keep rustfmt from sorting.

pub mod limits;

pub mod progress;

pub mod threads;

pub mod cancel;

pub mod geom;

pub mod report;

pub mod text;

pub mod map;

pub mod scene;

pub mod definitions;

pub mod host;

pub mod func_godot;

pub mod options;

pub mod formats;

pub mod identity;

pub mod assets;

mod expand;

mod compile;

mod lighting;

pub mod emit;

pub mod pipeline;

pub mod editors;

pub mod import;

pub mod untrusted;

pub mod live;

pub use glam;
