//! What `tdm/func_godot_settings` does to the other options.

use std::sync::Arc;

use super::{Dialect, Options};
use crate::func_godot::Settings;
use crate::host::Host;
use crate::report::Report;

impl Options {
    /// These options, with the project's func_godot settings in place of each that is at its default.
    pub fn with_func_godot(&self, host: &dyn Host, report: &mut Report) -> Self {
        let (mut options, defaults) = (self.clone(), Self::default());
        if self.func_godot_settings.trim().is_empty() || self.func_godot.is_some() {
            return options;
        }
        let settings = match Settings::read(&self.func_godot_settings, host) {
            Ok(settings) => settings,
            Err(problem) => {
                report.add(problem);
                return options;
            }
        };
        report.extend(settings.warnings());
        macro_rules! adopt {
            ($($field:ident: $value:expr,)*) => {
                $(if options.$field == defaults.$field {
                    options.$field = $value;
                })*
            };
        }
        adopt! {
            units_per_meter: settings.units_per_meter,
            keep_hierarchy: settings.keeps_hierarchy,
            lightmap_texel_size: settings.texel_size,
            dialect: Dialect::Godot,
            texture_folder: settings.texture_folder.to_string(),
            material_folder: settings.material_folder.to_string(),
            default_material: settings.default_material.as_path().unwrap_or_default().into(),
        }
        Self { func_godot: Some(Arc::new(settings)), ..options }
    }
}
