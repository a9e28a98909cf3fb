//! The `tdm.model` importer, for MD2, MD3 and MDL files.

use godot::classes::IEditorImportPlugin;
use godot::global::Error;
use godot::prelude::*;
use tdm_core::assets::models::IMPORTER;
use tdm_core::formats::model::EXTENSIONS;
use tdm_core::import::Import;

use crate::host::{self, ProjectHost};
use crate::{log, project, settings, staleness};

/// It has no state, because the engine calls it from several threads.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
pub struct TdmModelImporter;

#[godot_api]
impl IEditorImportPlugin for TdmModelImporter {
    fn get_importer_name(&self) -> GString {
        IMPORTER.into()
    }

    fn get_visible_name(&self) -> GString {
        "TDM Model".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        EXTENSIONS.into_iter().map(GString::from).collect()
    }

    /// Below the usual 1, so that another addon for these files keeps getting them.
    fn get_priority(&self) -> f32 {
        0.5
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

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        let is_scale = |option: &AnyDictionary| option.get("name") == Some("units_per_meter".to_variant());
        settings::import_options(&Default::default()).iter_shared().filter(is_scale).collect()
    }

    /// After the textures that a model refers to, and before the maps that place it.
    fn get_import_order(&self) -> i32 {
        150
    }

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
        let (path, host, options) = (&source_file.to_string(), &ProjectHost::new(), settings::options(&options));
        let save_path = &project::on_disk(&save_path);
        let (report, record) =
            Import { path, save_path, host, project: &host.folder, addon: *host::ADDON, options }.run();
        log::import(path, &report);
        staleness::remember(record);
        // After an error code Godot would never try this file again.
        Error::OK
    }
}
