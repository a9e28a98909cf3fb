//! Writes the map editors' configurations, and keeps them current from then on.

use std::path::{Path, PathBuf};

use godot::classes::{EditorInterface, EditorPlugin, EditorSettings, Os, ProjectSettings};
use godot::prelude::*;
use godot::register::info::PropertyHint;
use tdm_core::assets::classes::Catalog;
use tdm_core::definitions::Definition;
use tdm_core::editors::{self, Game, Scope};
use tdm_core::host::{Folder, paths};
use tdm_core::options::Options;
use tdm_core::report::{Kind, Place, Problem, Report};

use crate::host::ProjectHost;
use crate::model_copies::ModelCopies;
use crate::project;
use crate::watcher::TdmWatcher;
use crate::{log, settings};

/// Each with the method that it calls.
const MENU_ITEMS: [(&str, &str); 2] =
    [("Write Map Editor Configurations", "write_all"), ("Install TrenchBroom Configuration", "install")];
/// The editor setting for a TrenchBroom whose user folder is not the usual one.
const USER_FOLDER: &str = "tdm/trenchbroom/user_folder";

pub fn register(plugin: &mut Gd<EditorPlugin>, watcher: &Gd<TdmWatcher>) {
    let configs = TdmEditorConfigs::new_alloc();
    plugin.add_child(&configs);
    MENU_ITEMS.iter().for_each(|&(item, method)| plugin.add_tool_menu_item(item, &configs.callable(method)));
    let refresh = configs.callable("request_refresh");
    watcher.clone().connect("project_changed", &refresh);
    project::files().connect("resources_reimported", &configs.callable("note_imports"));
    let mut settings = editor_settings();
    if !settings.has_setting(USER_FOLDER) {
        settings.set_setting(USER_FOLDER, &"".to_variant());
    }
    settings.set_initial_value(USER_FOLDER, &"".to_variant(), false);
    let (kind, hint) = (VariantType::STRING, PropertyHint::GLOBAL_DIR);
    let info: VarDictionary = vdict! { "name" => USER_FOLDER, "type" => kind, "hint" => hint };
    settings.add_property_info(&info);
}

pub fn unregister(plugin: &mut Gd<EditorPlugin>) {
    MENU_ITEMS.iter().for_each(|&(item, _)| plugin.remove_tool_menu_item(item));
}

/// Writes the files that `scope` covers and the copy in TrenchBroom's folder that `install` does, and logs what happened.
fn write(scope: Scope, install: Scope, copies: &mut ModelCopies) {
    let mut report = Report::default();
    let options =
        project_options().map_err(|cause| Problem::new(Kind::BadOption, "res://project.godot", Place::File, cause));
    let written = options.map_err(|problem| report.add(problem)).ok().map(|options| {
        let classes = classes(&options, &mut report);
        if editors::serves_trenchbroom(&project(), scope) {
            copies.note_classes(&classes);
            copies.update(&project());
        }
        let game = Game::new(&project_name(), classes, &options, &ProjectHost::new());
        (game.write(&project(), scope, &mut report), game.install(&project(), &user_folder(), install, &mut report))
    });
    let (changed, installed) = written.unwrap_or_default();
    // A fault in a script or an FGD is not repeated at every save.
    if scope == Scope::All || !changed.is_empty() || report.has(Kind::Unwritable) {
        log::problems(&report);
    }
    if let Some(folder) = installed.filter(|_| install == Scope::All) {
        godot_print!("The configuration is in {}. Start TrenchBroom again to see the game.", folder.display());
    } else if scope == Scope::All {
        let list = if changed.is_empty() { "none".into() } else { changed.join(", ") };
        godot_print!("Map editor configurations written: {list}.");
    }
}

fn editor_settings() -> Gd<EditorSettings> {
    EditorInterface::singleton().get_editor_settings().expect("the editor has settings")
}

/// Where TrenchBroom keeps its preferences and the user's games.
fn user_folder() -> PathBuf {
    match editor_settings().get_setting(USER_FOLDER).to_string() {
        stated if !stated.trim().is_empty() => stated.trim().into(),
        _ if cfg!(any(windows, target_os = "macos")) => {
            Path::new(&Os::singleton().get_data_dir().to_string()).join("TrenchBroom")
        }
        _ => std::env::home_dir().unwrap_or_default().join(".TrenchBroom"),
    }
}

fn classes(options: &Options, report: &mut Report) -> Vec<Definition> {
    Catalog::new(&ProjectHost::new(), options, report).all(report)
}

/// The options that a new map gets.
fn project_options() -> Result<Options, String> {
    let defaults = ProjectSettings::singleton().get_setting("importer_defaults/tdm.scene");
    // Each map's import reports what is wrong with func_godot's settings.
    let options = settings::options(&defaults.try_to().unwrap_or_default())?;
    Ok(options.with_func_godot(&ProjectHost::new(), &mut Report::default()))
}

fn project_name() -> String {
    ProjectSettings::singleton().get_setting("application/config/name").to_string()
}

fn project() -> Folder {
    Folder::new(project::on_disk(&paths::ROOT.into()))
}

/// A child of the plugin, whose connections end with it.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct TdmEditorConfigs {
    /// What the files were last checked against.
    checked: Option<(u64, String, Options)>,
    copies: ModelCopies,
    base: Base<Node>,
}

impl TdmEditorConfigs {
    fn with_copies(&mut self, work: impl FnOnce(&mut ModelCopies)) {
        let mut copies = std::mem::take(&mut self.copies);
        // Loading a script can send this node a notification.
        let reentrant = self.base_mut();
        work(&mut copies);
        drop(reentrant);
        self.copies = copies;
    }
}

#[godot_api]
impl TdmEditorConfigs {
    #[func]
    fn write_all(&mut self) {
        self.with_copies(|copies| write(Scope::All, Scope::Ours, copies));
    }

    #[func]
    fn install(&mut self) {
        self.with_copies(|copies| write(Scope::All, Scope::All, copies));
    }

    #[func]
    fn note_imports(&mut self, paths: PackedStringArray) {
        self.copies.note_imports(&paths);
    }

    /// Every class as JSON, from which the entity reference is generated.
    #[func]
    fn classes_json(&mut self) -> GString {
        let _reentrant = self.base_mut();
        let mut report = Report::default();
        let classes = classes(&project_options().unwrap_or_default(), &mut report);
        log::problems(&report);
        GString::from(&serde_json::to_string(&classes).expect("a definition is plain data"))
    }

    /// Deferred, so that the editor has reloaded the scripts that changed.
    #[func]
    fn request_refresh(&mut self) {
        self.base_mut().call_deferred("refresh", &[]);
    }

    #[func]
    fn refresh(&mut self) {
        // A scan ends with another request.
        if EditorInterface::singleton().get_resource_filesystem().is_none_or(|files| files.is_scanning()) {
            return;
        }
        let Ok(options) = project_options() else { return };
        let now = editors::stamp(&project(), &options.entity_folder).map(|stamp| (stamp, project_name(), options));
        if now.is_some() && now != self.checked {
            self.checked = now;
            self.with_copies(|copies| write(Scope::Ours, Scope::Ours, copies));
        } else if now.is_some() && editors::serves_trenchbroom(&project(), Scope::Ours) {
            self.with_copies(|copies| copies.update(&project()));
        }
    }
}
