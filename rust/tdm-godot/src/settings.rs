//! The core's settings as import options and project settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use tdm_core::options::{Editor, Options, SETTINGS, Setting};

use crate::instantiate::Maker;
use crate::{renderers, variant};

pub fn import_options(defaults: &Options) -> Array<AnyDictionary> {
    let describe = |setting: &Setting| {
        let (hint, hint_string) = hint(setting);
        let default = Maker::default().variant(&setting.value_in(defaults));
        vdict! { "name" => setting.name, "default_value" => &default, "property_hint" => hint, "hint_string" => hint_string }
            .upcast_any_dictionary()
    };
    SETTINGS.iter().filter(|setting| !setting.is_project_wide()).map(describe).collect()
}

/// Shows the project settings. Those at their default stay out of `project.godot`.
pub fn declare_project_settings() {
    let mut project = ProjectSettings::singleton();
    for setting in SETTINGS.iter().filter(|setting| setting.is_project_wide()) {
        let (name, default, (hint, hint_string)) =
            (setting.name, Maker::default().variant(&setting.default_value()), hint(setting));
        if !project.has_setting(name) {
            project.set_setting(name, &default);
        }
        project.set_initial_value(name, &default);
        project.set_as_basic(name, true);
        let info =
            vdict! { "name" => name, "type" => default.get_type(), "hint" => hint, "hint_string" => hint_string };
        project.add_property_info(&info.upcast_any_dictionary());
    }
}

/// The project's settings together with one map's import options.
pub fn options(import_options: &VarDictionary) -> Result<Options, String> {
    Options::from_settings(|setting| {
        let stored = match setting.is_project_wide() {
            true if setting.name == renderers::SETTING => renderers::weakest().to_variant(),
            true => ProjectSettings::singleton().get_setting(setting.name),
            false => import_options.get_or_nil(setting.name),
        };
        (!stored.is_nil()).then(|| variant::to_value(&stored))
    })
}

fn hint(setting: &Setting) -> (PropertyHint, String) {
    match setting.editor {
        Editor::Plain => (PropertyHint::NONE, String::new()),
        Editor::Range(range) => (PropertyHint::RANGE, range.into()),
        Editor::Choice(words) => (PropertyHint::ENUM, words.join(",")),
        Editor::Files(patterns) => (
            PropertyHint::TYPE_STRING,
            format!("{}/{}:{patterns}", VariantType::STRING.ord(), PropertyHint::FILE.ord()),
        ),
        Editor::Folder => (PropertyHint::DIR, String::new()),
        Editor::File(patterns) => (PropertyHint::FILE, patterns.into()),
    }
}
