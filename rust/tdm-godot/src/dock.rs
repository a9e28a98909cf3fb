//! The "Maps" dock, which is empty until it is first shown and then holds `editor/panel.gd`.

use std::cmp::Reverse;

use godot::classes::editor_dock::{DockLayout, DockSlot};
use godot::classes::{EditorDock, EditorInterface};
use godot::prelude::*;
use tdm_core::editors::materials;
use tdm_core::scene::Value;

use crate::host::ProjectHost;
use crate::instantiate::Maker;
use crate::staleness::{self, Imported};
use crate::{project, settings};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorDock)]
pub struct TdmDock {
    /// Handed to the panel when that is made.
    plugin: Option<Gd<Node>>,
    base: Base<EditorDock>,
}

impl TdmDock {
    pub fn new(plugin: Gd<Node>) -> Gd<Self> {
        let mut dock = Gd::from_init_fn(|base| Self { plugin: Some(plugin), base });
        dock.set_name("Maps");
        dock.set_title("Maps");
        dock.set_default_slot(DockSlot::BOTTOM);
        dock.set_available_layouts(DockLayout::HORIZONTAL | DockLayout::FLOATING);
        let fill = dock.callable("fill");
        dock.connect_flags("visibility_changed", &fill, godot::classes::object::ConnectFlags::DEFERRED);
        dock
    }
}

#[godot_api]
impl TdmDock {
    #[func(gd_self)]
    fn fill(mut this: Gd<Self>) {
        let is_shown = this.is_visible_in_tree();
        let Some(plugin) = this.bind_mut().plugin.take_if(|_| is_shown) else { return };
        if let Some(panel) = project::editor_script("panel") {
            let mut panel: Gd<Node> = panel.to();
            panel.set("plugin", &plugin.to_variant());
            this.add_child(&panel);
        }
    }

    /// The `name`, `path` and `material` of each material that `map` generates.
    #[func]
    fn generated_materials(map: String) -> VarArray {
        let options = Imported::at(&map).and_then(|imported| settings::options(&imported.options).ok());
        let all = options.map(|options| materials::generated(&map, &ProjectHost::new(), &options)).unwrap_or_default();
        let entry = |materials::Generated { name, path, material }| {
            Value::dictionary([("name", name.into()), ("path", path.as_str().into()), ("material", material)])
        };
        Maker::default().variant(&Value::Array(all.into_iter().map(entry).collect())).to()
    }

    /// The report file of each map, the most recently imported first.
    #[func]
    fn report_files(&self) -> VarDictionary {
        let root = EditorInterface::singleton().get_resource_filesystem().and_then(|files| files.get_filesystem());
        let with_report = |map: String| {
            let report = GString::from(&format!("{}.report.json", Imported::at(&map)?.save_path));
            Some((project::on_disk(&report).metadata().ok()?.modified().ok()?, map, report))
        };
        let mut maps: Vec<_> = root.iter().flat_map(staleness::maps_in).filter_map(with_report).collect();
        maps.sort_by_key(|(written, ..)| Reverse(*written));
        let mut files = VarDictionary::new();
        maps.iter().for_each(|(_, map, report)| files.set(map.as_str(), report));
        files
    }
}
