//! [`Options`] by the names, types and defaults that Godot shows and stores.

use glam::IVec2;

use super::{Bake, Dialect, Options, Quality, TimeOfDay, WorldCollision};
use crate::host::{Host, text_resource};
use crate::scene::Value;
use crate::text;

/// One import option, or one project setting if its name starts with `tdm/` or `rendering/`.
pub struct Setting {
    pub name: &'static str,
    pub editor: Editor,
    /// Its tooltip.
    pub help: &'static str,
    get: fn(&Options) -> Value,
    set: fn(&mut Options, &Value) -> Option<()>,
}

/// How Godot lets the user change a setting.
#[derive(Debug, Clone, Copy)]
pub enum Editor {
    Plain,
    /// Godot's range hint: minimum, maximum and step.
    Range(&'static str),
    /// One of these words.
    Choice(&'static [&'static str]),
    Folder,
    /// A file that matches these patterns.
    File(&'static str),
    Files(&'static str),
}

macro_rules! setting {
    ($name:literal, $field:ident) => {
        setting!($name, $field, Editor::Plain, "")
    };
    ($name:literal, $field:ident, $editor:expr, $help:literal) => {
        Setting {
            name: $name,
            editor: $editor,
            help: $help,
            get: |options| Stored::to_value(&options.$field),
            set: |options, value| Stored::from_value(value).map(|value| options.$field = value),
        }
    };
}

/// Every setting of ours, in the order shown.
pub const SETTINGS: &[Setting] = &[
    setting!(
        "units_per_meter",
        units_per_meter,
        Editor::Range("0.001,1024,0.001,or_greater"),
        "How many map units make a metre."
    ),
    setting!(
        "scene/keep_hierarchy",
        keep_hierarchy,
        Editor::Plain,
        "Makes a node for each layer and group. Off puts everything directly under the root."
    ),
    setting!(
        "scene/post_import_script",
        post_import_script,
        Editor::File("*.gd"),
        "An EditorScenePostImport script that changes the scene before it is saved."
    ),
    setting!(
        "geometry/remove_hidden_faces",
        remove_hidden_faces,
        Editor::Plain,
        "Removes the parts of faces that other brushes cover."
    ),
    setting!("geometry/cull_void", cull_void, Editor::Plain, "Drops the faces on the outside of a sealed level."),
    setting!(
        "geometry/chunk_size",
        chunk_size,
        Editor::Range("0,16384,1,or_greater"),
        "The side of the cells that meshes are split into, in map units. 0 makes one mesh."
    ),
    setting!(
        "geometry/streaming",
        may_stream,
        Editor::Plain,
        "Lets the map stream if its worldspawn has chunk_streaming. Off ignores that key."
    ),
    setting!("geometry/lightmap_uv2", lightmap_uv2, Editor::Plain, "Adds the second UVs that LightmapGI needs."),
    setting!(
        "geometry/lightmap_texel_size",
        lightmap_texel_size,
        Editor::Range("0.01,64,0.01,or_greater"),
        "Map units per lightmap texel. Lower is sharper and bakes more slowly."
    ),
    setting!(
        "lighting/bake",
        bake,
        Editor::Choice(Bake::NAMES),
        "Bakes a lightmap at each import. Auto does so if the map has a game's lights or a bake_mode asks for it."
    ),
    setting!(
        "lighting/quality",
        bake_quality,
        Editor::Choice(Quality::NAMES),
        "How many rays gather the light that bounces."
    ),
    setting!(
        "lighting/texel_size",
        bake_texel_size,
        Editor::Range("1,64,0.5,or_greater"),
        "Map units per texel of the baked light. Lower is sharper and bakes more slowly."
    ),
    setting!(
        "collision/world",
        world_collision,
        Editor::Choice(WorldCollision::NAMES),
        "Triangles, a hull for each brush, or no collision. Worldspawn's collision key wins."
    ),
    setting!(
        "map/dialect",
        dialect,
        Editor::Choice(Dialect::NAMES),
        "The game that a .map was made for. Auto tells it from the file."
    ),
    setting!(
        "map/time_of_day",
        time_of_day,
        Editor::Choice(TimeOfDay::NAMES),
        "Which lighting of a UFO:AI map is built."
    ),
    setting!(
        "navigation/bake",
        bake_navigation,
        Editor::Plain,
        "Adds a NavigationRegion3D, baked from the static collision."
    ),
    setting!("tdm/texture_folder", texture_folder, Editor::Folder, "Where the images that faces name are looked for."),
    setting!(
        "tdm/material_folder",
        material_folder,
        Editor::Folder,
        "Where the materials that faces name are looked for. Empty means the texture folder."
    ),
    setting!(
        "tdm/default_material",
        default_material,
        Editor::File("*.tres"),
        "The material that generated ones are copies of."
    ),
    setting!(
        "tdm/entity_folder",
        entity_folder,
        Editor::Folder,
        "Where a script or scene named after an entity's class is looked for."
    ),
    setting!(
        "tdm/fgd_files",
        fgd_files,
        Editor::Files("*.fgd"),
        "FGD files that give the keys of entities their types."
    ),
    setting!(
        "tdm/func_godot_settings",
        func_godot_settings,
        Editor::File("*.tres"),
        "The map settings of a func_godot project. Maps are built from its entity definitions, folders and scale."
    ),
    setting!(
        "tdm/allow_map_scripts",
        allow_map_scripts,
        Editor::Plain,
        "Lets logic_script run code from a map. Turn it on only for maps that you trust."
    ),
    setting!(
        "tdm/clip_layers",
        clip_layers,
        Editor::Range("1,32,1"),
        "The physics layers of what stops only actors (x), and only shots (y)."
    ),
    setting!(
        "tdm/scatter_layers",
        scatter_layers,
        Editor::Plain,
        "The physics layers of scattered models, such as 1, 4."
    ),
    setting!("tdm/scatter_mask", scatter_mask, Editor::Plain, "The physics layers in their collision mask, or none."),
];

/// Godot's own project settings that a build follows.
const ENGINE_SETTINGS: &[Setting] = &[
    setting!("rendering/renderer/rendering_method", renderer),
    setting!("rendering/limits/opengl/max_lights_per_object", opengl_lights_on_a_mesh),
    setting!("rendering/limits/opengl/max_renderable_lights", opengl_lights_in_view),
    setting!("rendering/limits/cluster_builder/max_clustered_elements", clustered_lights_in_view),
];

impl Setting {
    /// Whether it belongs to the project and not to one map.
    pub fn is_project_wide(&self) -> bool {
        self.name.starts_with("tdm/") || self.name.starts_with("rendering/")
    }

    /// Its value when the user has not changed it.
    pub fn default_value(&self) -> Value {
        self.value_in(&Options::default())
    }

    /// Its value in `options`.
    pub fn value_in(&self, options: &Options) -> Value {
        (self.get)(options)
    }
}

impl Options {
    /// The options with each setting that `stored` has a value for, or why one of those values does not fit.
    pub fn from_settings(stored: impl Fn(&Setting) -> Option<Value>) -> Result<Self, String> {
        let mut options = Self::default();
        for (setting, value) in
            SETTINGS.iter().chain(ENGINE_SETTINGS).filter_map(|setting| Some((setting, stored(setting)?)))
        {
            (setting.set)(&mut options, &value).ok_or_else(|| format!("{} cannot be {value:?}", setting.name))?;
        }
        options.check().map(|()| options)
    }

    /// The options that Godot would import the map at `path` with, from `project.godot` and the map's `.import` file.
    pub fn stored_for(path: &str, host: &dyn Host) -> Result<Self, String> {
        let sections = |file: &str| {
            let sections = text_resource::sections(&text::decode(&host.read(file).unwrap_or_default()));
            sections.map_err(|cause| format!("{file}, {cause}"))
        };
        let (project, import) = (sections("res://project.godot")?, sections(&format!("{path}.import"))?);
        Self::from_settings(|setting| {
            let (file, (section, name)) = match setting.is_project_wide() {
                true => (&project, setting.name.split_once('/')?),
                false => (&import, ("params", setting.name)),
            };
            file.iter().find(|known| known.heading.class == section)?.body.get(name).cloned()
        })
    }
}

/// A field of [`Options`] as Godot stores it.
trait Stored: Sized {
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

impl Stored for f64 {
    fn to_value(&self) -> Value {
        Value::Float(*self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_number()
    }
}

impl Stored for bool {
    fn to_value(&self) -> Value {
        Value::Bool(*self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_number().map(|number| number != 0.0)
    }
}

impl Stored for IVec2 {
    fn to_value(&self) -> Value {
        Value::Vector2i(*self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Vector2i(value) = value { Some(*value) } else { None }
    }
}

impl Stored for Vec<String> {
    fn to_value(&self) -> Value {
        Value::Texts(self.iter().map(Into::into).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Texts(texts) => Some(texts.iter().map(ToString::to_string).collect()),
            Value::Array(items) => items.iter().map(String::from_value).collect(),
            single => Some(vec![String::from_value(single)?]),
        }
    }
}

impl Stored for String {
    fn to_value(&self) -> Value {
        self.as_str().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_text().map(str::to_owned)
    }
}

/// A choice is stored as its word, so that a later release can add or reorder choices. Its position is read too.
macro_rules! choice {
    ($type:ident: $($variant:ident $name:literal),*) => {
        impl $type {
            const NAMES: &[&str] = &[$($name),*];
        }

        impl Stored for $type {
            fn to_value(&self) -> Value {
                Value::from(match self { $(Self::$variant => $name),* })
            }

            fn from_value(value: &Value) -> Option<Self> {
                let index = match value {
                    Value::Int(index) => usize::try_from(*index).ok()?,
                    word => Self::NAMES.iter().position(|name| word.as_text().is_some_and(|word| word.eq_ignore_ascii_case(name)))?,
                };
                [$(Self::$variant),*].get(index).copied()
            }
        }
    };
}

choice!(Bake: Auto "auto", On "on", Off "off");
choice!(Quality: Low "low", Normal "normal", High "high");
choice!(WorldCollision: Trimesh "trimesh", Convex "convex", None "none");
choice!(Dialect: Auto "auto", Quake "quake", HalfLife "half_life", Quake2 "quake2", Quake3 "quake3", UfoAi "ufoai", Godot "godot", Doom3 "doom3");
choice!(TimeOfDay: Day "day", Night "night");

impl Dialect {
    /// Its value of `map/dialect`.
    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The dialect with that value, other than `auto`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::from_value(&name.into()).filter(|dialect| *dialect != Self::Auto)
    }
}
