//! What of the addon goes into an exported game.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use godot::classes::{EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, ProjectSettings};
use godot::prelude::*;
use tdm_core::definitions::{Catalog, Definition};
use tdm_core::glam::UVec2;
use tdm_core::host::{Host, Pattern, paths};
use tdm_core::import::write_atomically;
use tdm_core::report::Report;

use crate::host::{self, ProjectHost};
use crate::watcher::TdmWatcher;
use crate::{log, settings};

/// The project's entity classes by file. An exported script no longer tells its defaults.
pub const DEFINITIONS: &str = "res://addons/tdm_importer/definitions.json";
const SETTING: &str = "tdm/export_loader";
const EXTENSION: &str = "res://addons/tdm_importer/tdm_importer.gdextension";

/// Adds the export plugin for as long as `plugin` is in the tree.
pub fn register(plugin: &mut Gd<EditorPlugin>, watcher: &Gd<TdmWatcher>) {
    let mut project = ProjectSettings::singleton();
    if !project.has_setting(SETTING) {
        project.set_setting(SETTING, &false.to_variant());
    }
    project.set_initial_value(SETTING, &false.to_variant());
    project.set_as_basic(SETTING, true);
    let mut export = TdmExport::new_gd();
    export.bind_mut().watcher = Some(watcher.clone());
    plugin.add_export_plugin(&export);
    let remove = plugin.callable("remove_export_plugin").bind(vslice![export]);
    plugin.connect("tree_exiting", &remove);
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct TdmExport {
    watcher: Option<Gd<TdmWatcher>>,
    with_loader: bool,
    /// The project's list of extensions, while ours is taken off it.
    extension_list: Option<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for TdmExport {
    /// Plugins run in the order of their names, and the one called `GDExtension` would copy the library.
    fn get_name(&self) -> GString {
        "Addon TDM Importer".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        if let Some(mut watcher) = self.watcher.clone() {
            // An export from the command line starts before the watcher's first check.
            let _reentrant = self.base_mut();
            watcher.call("reimport_stale", &[]);
        }
        let preset = self.base().get_export_preset();
        self.with_loader =
            preset.is_some_and(|mut preset| preset.call("get_project_setting", vslice![SETTING]).booleanize());
        if self.with_loader {
            return self.add_definitions();
        }
        // Godot packs this list even if the extension is skipped, and the game would then fail to load it.
        let list = FileAccess::get_file_as_string(&extension_list()).to_string();
        if list.contains(EXTENSION) {
            write_extension_list(&list.replace(EXTENSION, ""));
            self.extension_list = Some(list);
        }
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        let path = path.to_string();
        let inside = path.strip_prefix(paths::ADDON).unwrap_or_default();
        if inside.starts_with("/editor/") || inside.starts_with("/bin/") || path == EXTENSION && !self.with_loader {
            self.base_mut().skip();
        }
    }

    fn export_end(&mut self) {
        self.extension_list.take().inspect(|list| write_extension_list(list));
    }

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl TdmExport {
    /// FGD files are no resources, so Godot leaves them out.
    fn add_definitions(&mut self) {
        let options = settings::options(&VarDictionary::new()).unwrap_or_default();
        let notes = Notes { host: ProjectHost::new(), files: RefCell::default(), definitions: RefCell::default() };
        let (mut plugin, mut report) = (self.base_mut(), Report::default());
        Catalog::new(&notes, &options, &mut report).all(&mut report);
        log::problems(&report);
        let definitions = serde_json::to_vec(&notes.definitions.into_inner()).expect("a definition is plain data");
        for (path, bytes) in notes.files.into_inner().into_iter().chain([(DEFINITIONS.into(), definitions)]) {
            plugin.add_file(&path, &PackedByteArray::from(&bytes[..]), false);
        }
    }
}

fn extension_list() -> GString {
    let hidden = ProjectSettings::singleton().get_setting("application/config/use_hidden_project_data_directory");
    if hidden.booleanize() { "res://.godot/extension_list.cfg" } else { "res://godot/extension_list.cfg" }.into()
}

fn write_extension_list(list: &str) {
    if let Err(error) = write_atomically(&host::on_disk(&extension_list()), list.as_bytes()) {
        godot_error!("{} cannot be written: {error}", extension_list());
    }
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

    fn definition(&self, path: &str) -> Result<Definition, String> {
        let definition = self.host.definition(path)?;
        if !path.starts_with(paths::ADDON) {
            self.definitions.borrow_mut().insert(path.into(), definition.clone());
        }
        Ok(definition)
    }
}
