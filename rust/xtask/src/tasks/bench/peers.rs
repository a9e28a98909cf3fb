//! The other map importers that the benchmark can drive. `time_peer.gd` knows each by its name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask::project::Project;

/// Each peer's folder below `addons/`, and a file by which to know it.
const KNOWN: [(&str, &str); 2] = [("func_godot", "src/map/func_godot_map.gd"), ("tbloader", "tbloader.gdextension")];

pub struct Peer {
    pub name: &'static str,
    landmark: &'static str,
    folder: PathBuf,
}

impl Peer {
    pub fn recognize(folder: &Path) -> Result<Self> {
        let known = KNOWN.into_iter().find(|(_, landmark)| folder.join(landmark).is_file());
        let (name, landmark) = known
            .with_context(|| format!("{} is not a copy of addons/func_godot or addons/tbloader", folder.display()))?;
        Ok(Self { name, landmark, folder: std::path::absolute(folder)? })
    }

    /// Where its scene is saved. The editor does not look there.
    pub fn scene(&self) -> String {
        format!("user://{}.scn", self.name)
    }

    /// Copies the addon in, and returns the path of its extension if it has one.
    /// Its editor plugin stays off, so that `.map` files are imported by us.
    pub fn install(&self, project: &Project) -> Result<Option<String>> {
        let addon = format!("addons/{}", self.name);
        project.copy(&self.folder, &addon)?;
        Ok(self.landmark.ends_with(".gdextension").then(|| format!("{addon}/{}", self.landmark)))
    }
}
