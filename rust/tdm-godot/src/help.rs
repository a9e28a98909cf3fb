//! Our pages in Godot's help, which is also where the inspector finds its tooltips.

use godot::classes::{EditorInspectorPlugin, EditorInterface, EditorProperty, Engine, IEditorInspectorPlugin};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use tdm_core::options::{SETTINGS, Setting};

use crate::instantiate::Maker;

/// A page in Godot's class reference format for each native class. Scripts get theirs from their comments.
const CLASS_PAGES: &[&str] = &[include_str!("help/TdmLoader.xml")];

/// The Import dock looks for an option on the page that is named after the importer's class.
const SETTINGS_PAGE: &str = "TdmImporter";

pub fn add_class_pages() {
    if Engine::singleton().is_editor_hint() {
        CLASS_PAGES.iter().copied().for_each(add_page);
    }
}

fn add_page(xml: &str) {
    // SAFETY: the editor copies `len` bytes of UTF-8, and this is its main thread.
    unsafe {
        godot::sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(xml.as_ptr().cast(), xml.len() as i64);
    }
}

fn settings_page() -> String {
    let escape = |text: &str| GString::from(text).xml_escape_ex().escape_quotes(true).done();
    let member = |setting: &Setting| {
        let default = Maker::default().variant(&setting.default_value());
        let kind = godot::global::type_string(default.get_type().ord().into());
        let (default, help) = (escape(&godot::global::var_to_str(&default).to_string()), escape(setting.help));
        format!(
            r#"<member name="{}" type="{kind}" setter="" getter="" default="{default}">{help}</member>"#,
            setting.name
        )
    };
    let members: String = SETTINGS.iter().map(member).collect();
    format!(
        "<class name=\"{SETTINGS_PAGE}\" inherits=\"EditorImportPlugin\"><brief_description>The import options of maps, \
         and the project settings under tdm/.</brief_description><members>{members}</members></class>"
    )
}

/// Supplies the tooltips when one of our settings is first shown. The inspector has then waited for the thread that
/// fills the help at start-up.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
pub struct TdmTooltips {
    has_page: bool,
    is_due: bool,
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for TdmTooltips {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        let holders = ["ImportDockParameters", "ImportDefaultsEditorSettings", "SectionedInspectorFilter"];
        object.is_some_and(|object| holders.iter().any(|class| object.is_class(*class)))
    }

    fn parse_property(
        &mut self,
        _object: Option<Gd<Object>>,
        _type: VariantType,
        name: GString,
        _hint: PropertyHint,
        _hint_string: GString,
        _usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        let name = name.to_string();
        if SETTINGS.iter().any(|setting| setting.name.trim_start_matches("tdm/") == name)
            && !std::mem::replace(&mut self.is_due, true)
        {
            self.base_mut().call_deferred("supply", &[]);
        }
        false
    }
}

#[godot_api]
impl TdmTooltips {
    /// Godot's page for the project settings cannot be added to, so the tooltips of ours are pointed at our page.
    #[func]
    fn supply(&mut self) {
        self.is_due = false;
        if !std::mem::replace(&mut self.has_page, true) {
            add_page(&settings_page());
        }
        let Some(editor) = EditorInterface::singleton().get_base_control() else { return };
        for row in editor.find_children_ex("*").type_("EditorProperty").owned(false).done().iter_shared() {
            let mut row = row.cast::<EditorProperty>();
            if let Some(name) = row.get_tooltip_text().to_string().strip_prefix("property|ProjectSettings|tdm/") {
                row.set_tooltip_text(&format!("property|{SETTINGS_PAGE}|tdm/{name}"));
            }
        }
    }
}
