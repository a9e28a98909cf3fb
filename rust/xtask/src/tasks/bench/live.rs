//! A map that is open in a windowed editor, for the delay of a live edit and of a save.

use std::path::Path;

use anyhow::Result;
use xtask::project::Project;

use super::measure::EDITOR_SCRIPT;
use super::{Case, generated};

pub fn case() -> Case {
    Case { map: "live/4000_brushes/map.tdm".to_owned(), prepare: Box::new(prepare), import_options: &[], rivals: None }
}

fn prepare(project: &Project, path: &str) -> Result<()> {
    let beside = |name| Path::new(path).with_file_name(name).display().to_string();
    generated::prepare(project, path, (generated::rooms(400, 20), None), false)?;
    let scene = format!(
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://{path}\" id=\"1\"]\n\
         [node name=\"Game\" type=\"Node3D\"]\n[node name=\"map\" parent=\".\" instance=ExtResource(\"1\")]\n"
    );
    project.write(&beside("map.tscn"), scene)?;
    project.copy("rust/xtask/scripts/link_client.gd", &beside("link_client.gd"))?;
    project.copy("rust/xtask/scripts/time_live.gd", &beside(EDITOR_SCRIPT))
}
