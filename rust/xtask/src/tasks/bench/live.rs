//! A map that is open in a windowed editor, for the delay of a live edit and of a save, and maps that a game loads
//! or cancels.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use xtask::project::Project;

use super::measure::{EDITOR_SCRIPT, OWN_SCRIPT, PHYSICS_SCRIPT};
use super::{Case, generated};

pub fn cases() -> [Case; 9] {
    let map = "live/4000_brushes/map.tdm".to_owned();
    [
        Case { map, prepare: Box::new(prepare), import_options: &[], rivals: None },
        loaded("100_brushes", || generated::rooms(10, 5), &[]),
        loaded("4000_brushes", || generated::rooms(400, 20), &[]),
        loaded("4000_brushes_navigation", || generated::rooms(400, 20), &["navigation/bake=true"]),
        loaded("outdoors_513", || generated::outdoors(513, 50_000), &[]),
        cancelled("20000_brushes", || generated::rooms(2000, 50), &["geometry/lightmap_uv2=true"], false),
        cancelled("100000_brushes", || generated::rooms(10_000, 100), &[], true),
        cancelled("20000_entities", || generated::entities(20_000), &[], true),
        cancelled("outdoors_1025", || generated::outdoors(1025, 200_000), &[], true),
    ]
}

fn loaded(name: &str, map: fn() -> Value, import_options: &'static [&'static str]) -> Case {
    let prepare = move |project: &Project, path: &str| {
        generated::prepare(project, path, (map(), None), false)?;
        project.copy("rust/xtask/scripts/time_loader.gd", &beside(path, PHYSICS_SCRIPT))
    };
    Case { map: format!("loader/{name}/map.tdm"), prepare: Box::new(prepare), import_options, rivals: None }
}

fn cancelled(name: &str, map: fn() -> Value, import_options: &'static [&'static str], binary: bool) -> Case {
    let prepare = move |project: &Project, path: &str| {
        generated::prepare(project, path, (map(), None), binary)?;
        project.copy("rust/xtask/scripts/time_cancel.gd", &beside(path, OWN_SCRIPT))
    };
    Case { map: format!("cancel/{name}/map.tdm"), prepare: Box::new(prepare), import_options, rivals: None }
}

pub fn beside(path: &str, name: &str) -> String {
    Path::new(path).with_file_name(name).display().to_string()
}

fn prepare(project: &Project, path: &str) -> Result<()> {
    generated::prepare(project, path, (generated::rooms(400, 20), None), false)?;
    let scene = format!(
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://{path}\" id=\"1\"]\n\
         [node name=\"Game\" type=\"Node3D\"]\n[node name=\"map\" parent=\".\" instance=ExtResource(\"1\")]\n"
    );
    project.write(&beside(path, "map.tscn"), scene)?;
    project.copy("rust/xtask/scripts/link_client.gd", &beside(path, "link_client.gd"))?;
    project.copy("rust/xtask/scripts/time_live.gd", &beside(path, EDITOR_SCRIPT))
}
