//! Keeps a copy that TrenchBroom can show of each scene that a `.map` may place.

use std::collections::BTreeSet;

use godot::prelude::*;
use tdm_core::definitions::Definition;
use tdm_core::host::Folder;
use tdm_core::{editors, formats};

use crate::{project, staleness};

/// `editor/model_copies.gd` writes the files.
#[derive(Default)]
pub struct ModelCopies {
    writer: Option<Variant>,
    scenes: BTreeSet<String>,
    /// The maps that were imported since the last update. None before the first, which looks into all.
    imported: Option<BTreeSet<String>>,
}

impl ModelCopies {
    pub fn note_imports(&mut self, paths: &PackedStringArray) {
        self.imported.iter_mut().for_each(|maps| maps.extend(paths.as_slice().iter().map(GString::to_string)));
    }

    pub fn note_classes(&mut self, classes: &[Definition]) {
        self.scenes.extend(
            classes.iter().filter(|class| !class.solid).filter_map(|class| Some(class.scene.as_ref()?.to_string())),
        );
    }

    /// Writes the copies that are missing or older than their scenes.
    pub fn update(&mut self, folder: &Folder) {
        let all = || project::files().get_filesystem().iter().flat_map(staleness::maps_in).collect();
        let mut maps = self.imported.replace(BTreeSet::new()).unwrap_or_else(all);
        maps.retain(|map| formats::is_foreign(map) && staleness::Imported::at(map).is_some());
        if maps.is_empty() && self.scenes.is_empty() {
            return;
        }
        self.writer = self.writer.take().or_else(|| project::editor_script("model_copies"));
        let Some(writer) = &self.writer else { return };
        for map in maps {
            let scenes = writer.call("scenes_in", vslice![map]).try_to::<PackedStringArray>().unwrap_or_default();
            self.scenes.extend(scenes.as_slice().iter().map(GString::to_string));
        }
        let copies =
            Vec::from_iter(self.scenes.iter().filter_map(|scene| Some((scene, editors::model_copy_of(scene)?))));
        // Writing the configuration reports a folder that cannot be written to.
        if !copies.is_empty() && editors::make_model_folder(folder).is_ok() {
            copies.into_iter().for_each(|(scene, copy)| _ = writer.call("update", vslice![scene.as_str(), copy]));
        }
    }
}
