//! The `tdm.scene` importer.

use std::cell::Cell;

use godot::classes::{EditorImportPlugin, EditorPlugin, IEditorImportPlugin, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;
use tdm_core::formats::FORMATS;
use tdm_core::import::{self, Import};

use crate::host::{self, ProjectHost};
use crate::model_importer::TdmModelImporter;
use crate::project;
use crate::{baking, log, progress, settings, staleness};

thread_local! {
    /// The engine owns the importers; a `Gd` here would outlive them.
    static REGISTERED: Cell<Option<[InstanceId; 2]>> = const { Cell::new(None) };
}

/// Adds the importers of maps and models to the editor, unless they are there already.
pub fn register(plugin: &mut Gd<EditorPlugin>) {
    if REGISTERED.get().is_none() {
        settings::declare_project_settings();
        let importers: [Gd<EditorImportPlugin>; 2] =
            [TdmImporter::new_gd().upcast(), TdmModelImporter::new_gd().upcast()];
        importers.iter().for_each(|importer| plugin.add_import_plugin(importer));
        REGISTERED.set(Some(importers.map(|importer| importer.instance_id())));
    }
}

pub fn unregister(plugin: &mut Gd<EditorPlugin>) {
    for id in REGISTERED.take().into_iter().flatten() {
        plugin.remove_import_plugin(&Gd::<EditorImportPlugin>::from_instance_id(id));
    }
}

/// It has no state, because the engine calls it from several threads and may re-enter it.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
struct TdmImporter {
    base: Base<EditorImportPlugin>,
}

#[godot_api]
impl IEditorImportPlugin for TdmImporter {
    fn get_importer_name(&self) -> GString {
        project::IMPORTER.into()
    }

    fn get_visible_name(&self) -> GString {
        "TDM Scene".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        FORMATS.iter().flat_map(|format| format.extensions).map(|extension| GString::from(*extension)).collect()
    }

    /// Below the usual 1, so that another addon for `.map` files keeps getting them: its nodes need its own resource
    /// in an exported game. A file that was imported before stays with its importer whatever the priority.
    /// A project that has moved from func_godot gives new files to us.
    fn get_priority(&self) -> f32 {
        if ProjectSettings::singleton().get_setting("tdm/func_godot_settings").booleanize() { 1.5 } else { 0.5 }
    }

    fn get_save_extension(&self) -> GString {
        "scn".into()
    }

    fn get_resource_type(&self) -> GString {
        "PackedScene".into()
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn get_import_options(&self, path: GString, _preset: i32) -> Array<AnyDictionary> {
        settings::import_options(&import::default_options(&path.to_string(), &ProjectHost::new().folder))
    }

    /// After textures (0) and models (100), which a map refers to.
    fn get_import_order(&self) -> i32 {
        200
    }

    /// Threaded imports can deadlock the editor, and a build already uses every core.
    fn can_import_threaded(&self) -> bool {
        false
    }

    fn import(
        &mut self,
        source_file: GString,
        save_path: GString,
        options: VarDictionary,
        _platform_variants: Array<GString>,
        _gen_files: Array<GString>,
    ) -> Error {
        // While this is held, the engine may call the importer again.
        let _reentrant = self.base_mut();
        let (path, options) = (source_file.to_string(), settings::options(&options));
        let (host, save_path) = (ProjectHost::new(), project::on_disk(&save_path));
        let (project, addon) = (&host.folder, *host::ADDON);
        let import = Import { path: &path, save_path: &save_path, host: &host, project, addon, options };
        let (report, record) = progress::shown(&path, || import.run_with(baking::oven()));
        log::import(&path, &report);
        if record.outdates_bakes {
            project::editor_script("godot_bakes").inspect(|script| _ = script.call("warn", vslice![path.as_str()]));
        }
        staleness::remember(record);
        // After an error code Godot would stop loading the last good scene and never try this file again.
        Error::OK
    }
}
