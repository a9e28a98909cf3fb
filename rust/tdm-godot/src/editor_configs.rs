//! Writes the map editors' configurations, and keeps them current from then on.

use godot::classes::{EditorInterface, EditorPlugin, ProjectSettings};
use godot::prelude::*;
use tdm_core::assets::classes::Catalog;
use tdm_core::definitions::Definition;
use tdm_core::editors::{self, Game, Scope};
use tdm_core::host::{Folder, paths};
use tdm_core::options::Options;
use tdm_core::report::{Kind, Place, Problem, Report};

use crate::host::ProjectHost;
use crate::project;
use crate::watcher::TdmWatcher;
use crate::{log, settings};

const MENU_ITEM: &str = "Write Map Editor Configurations";

pub fn register(plugin: &mut Gd<EditorPlugin>, watcher: &Gd<TdmWatcher>) {
    let configs = TdmEditorConfigs::new_alloc();
    plugin.add_child(&configs);
    plugin.add_tool_menu_item(MENU_ITEM, &configs.callable("write_all"));
    let refresh = configs.callable("request_refresh");
    watcher.clone().connect("project_changed", &refresh);
}

pub fn unregister(plugin: &mut Gd<EditorPlugin>) {
    plugin.remove_tool_menu_item(MENU_ITEM);
}

/// Writes the files that `scope` covers, logs what happened, and returns the paths of those that changed.
pub fn write(scope: Scope) -> Vec<&'static str> {
    let mut report = Report::default();
    let changed =
        match project_options() {
            Ok(options) => Game::new(&project_name(), classes(&options, &mut report), &options, &ProjectHost::new())
                .write(&project(), scope, &mut report),
            Err(cause) => {
                report.add(Problem::new(Kind::BadOption, "res://project.godot", Place::File, cause));
                Vec::new()
            }
        };
    // A fault in a script or an FGD is not repeated at every save.
    if scope == Scope::All || !changed.is_empty() || report.has(Kind::Unwritable) {
        log::problems(&report);
    }
    changed
}

fn classes(options: &Options, report: &mut Report) -> Vec<Definition> {
    Catalog::new(&ProjectHost::new(), options, report).all(report)
}

/// The options that a new map gets.
fn project_options() -> Result<Options, String> {
    let defaults = ProjectSettings::singleton().get_setting("importer_defaults/tdm.scene");
    settings::options(&defaults.try_to().unwrap_or_default())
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
    base: Base<Node>,
}

#[godot_api]
impl TdmEditorConfigs {
    #[func]
    fn write_all(&mut self) {
        // Loading a script can send this node a notification.
        let _reentrant = self.base_mut();
        let changed = write(Scope::All);
        godot_print!(
            "Map editor configurations written: {}.",
            if changed.is_empty() { "none".into() } else { changed.join(", ") }
        );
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
            let _reentrant = self.base_mut();
            write(Scope::Ours);
        }
    }
}
