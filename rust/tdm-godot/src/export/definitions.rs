//! The project's entity classes, as files for the `TdmLoader` of an exported game.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use godot::prelude::*;
use tdm_core::assets::classes::Catalog;
use tdm_core::definitions::Definition;
use tdm_core::glam::UVec2;
use tdm_core::host::{Host, Pattern, paths};
use tdm_core::report::Report;

use crate::host::ProjectHost;
use crate::{log, settings};

/// The project's entity classes by file. An exported script no longer tells its defaults.
pub const DEFINITIONS: &str = "res://addons/tdm_importer/definitions.json";

/// [`DEFINITIONS`], the FGD files, which Godot leaves out, and func_godot's resources, which it would make binary.
pub fn files() -> BTreeMap<String, Vec<u8>> {
    let options = settings::options(&VarDictionary::new()).unwrap_or_default();
    let notes = Notes { host: ProjectHost::new(), files: RefCell::default(), definitions: RefCell::default() };
    let mut report = Report::default();
    Catalog::new(&notes, &options, &mut report).all(&mut report);
    log::problems(&report);
    let definitions = serde_json::to_vec(&notes.definitions.into_inner()).expect("a definition is plain data");
    let mut files = notes.files.into_inner();
    files.insert(DEFINITIONS.into(), definitions);
    files
}

/// The project, with a note of the files and classes that were asked for.
struct Notes {
    host: ProjectHost,
    files: RefCell<BTreeMap<String, Vec<u8>>>,
    definitions: RefCell<BTreeMap<String, Definition>>,
}

impl Host for Notes {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.host.read(path).inspect(|bytes| _ = self.files.borrow_mut().insert(path.into(), bytes.clone()))
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        self.host.find(folder, pattern)
    }

    fn image_size(&self, path: &str) -> Result<UVec2, String> {
        self.host.image_size(path)
    }

    fn localize(&self, reference: &str) -> Option<String> {
        self.host.localize(reference)
    }

    fn script_extensions(&self) -> Vec<String> {
        self.host.script_extensions()
    }

    fn definition(&self, path: &str) -> Result<Definition, String> {
        let definition = self.host.definition(path)?;
        if !path.starts_with(paths::ADDON) {
            self.definitions.borrow_mut().insert(path.into(), definition.clone());
        }
        Ok(definition)
    }
}
