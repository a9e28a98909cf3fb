//! The import options and project settings that shape a build.

mod func_godot;
mod settings;

use std::sync::Arc;

use glam::{DVec3, IVec2, Vec3};

use crate::func_godot::Settings;

pub use settings::{Editor, SETTINGS, Setting};

/// How to build. The names in the comments are those that Godot shows.
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// `units_per_meter`
    pub units_per_meter: f64,
    /// `scene/keep_hierarchy`
    pub keep_hierarchy: bool,
    /// `scene/post_import_script`, which an import runs after the build; empty for none.
    pub post_import_script: String,
    /// `geometry/remove_hidden_faces`
    pub remove_hidden_faces: bool,
    /// `geometry/cull_void`
    pub cull_void: bool,
    /// `geometry/chunk_size`, in map units; 0 for one chunk.
    pub chunk_size: f64,
    /// `geometry/lightmap_uv2`
    pub lightmap_uv2: bool,
    /// `geometry/lightmap_texel_size`, in map units.
    pub lightmap_texel_size: f64,
    /// `lighting/bake`
    pub bake: Bake,
    /// `lighting/quality`
    pub bake_quality: Quality,
    /// `lighting/texel_size`, in map units.
    pub bake_texel_size: f64,
    /// `collision/world`
    pub world_collision: WorldCollision,
    /// `map/dialect`
    pub dialect: Dialect,
    /// `map/time_of_day`
    pub time_of_day: TimeOfDay,
    /// `navigation/bake`
    pub bake_navigation: bool,
    /// `tdm/entity_folder`
    pub entity_folder: String,
    /// `tdm/fgd_files`
    pub fgd_files: Vec<String>,
    /// `tdm/func_godot_settings`; empty for none.
    pub func_godot_settings: String,
    /// What that file says, once [`Options::with_func_godot`] has read it.
    pub func_godot: Option<Arc<Settings>>,
    /// `tdm/allow_map_scripts`, which the running game reads.
    pub allow_map_scripts: bool,
    /// `tdm/texture_folder`
    pub texture_folder: String,
    /// `tdm/material_folder`; empty for the texture folder.
    pub material_folder: String,
    /// `tdm/clip_layers`: the physics layers of what stops only actors, and of what stops only shots.
    pub clip_layers: IVec2,
    /// `tdm/scatter_layers` and `tdm/scatter_mask`, as lists of physics layers.
    pub scatter_layers: String,
    pub scatter_mask: String,
    /// `geometry/streaming`: whether worldspawn's `chunk_streaming` counts. A preview shows the whole map.
    pub may_stream: bool,
    /// `tdm/default_material`; empty for a plain one.
    pub default_material: String,
    /// `rendering/renderer/rendering_method`
    pub renderer: String,
    /// `rendering/limits/opengl/max_lights_per_object`
    pub opengl_lights_on_a_mesh: f64,
    /// `rendering/limits/opengl/max_renderable_lights`
    pub opengl_lights_in_view: f64,
    /// `rendering/limits/cluster_builder/max_clustered_elements`
    pub clustered_lights_in_view: f64,
}

/// Which maps have their light baked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bake {
    /// Those whose lights were written for a compiler, or ask for it by their `bake_mode`.
    Auto,
    On,
    Off,
}

/// How many rays gather the light that bounces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    Low,
    Normal,
    High,
}

/// The collision of worldspawn, unless its `collision` key says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WorldCollision {
    Trimesh,
    Convex,
    None,
}

/// The game whose flags, texture names and lights a map uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Whichever the map shows most signs of.
    Auto,
    /// Also Hexen 2.
    Quake,
    HalfLife,
    Quake2,
    Quake3,
    UfoAi,
    /// Made with the TrenchBroom configuration that we write, so each class in its FGD means what that says.
    Godot,
    /// Also The Dark Mod.
    Doom3,
}

/// Which of a UFO:AI map's two sets of lights is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeOfDay {
    Day,
    Night,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            units_per_meter: 32.0,
            keep_hierarchy: true,
            post_import_script: String::new(),
            remove_hidden_faces: true,
            cull_void: false,
            chunk_size: 2048.0,
            lightmap_uv2: false,
            lightmap_texel_size: 4.0,
            bake: Bake::Auto,
            bake_quality: Quality::Normal,
            bake_texel_size: 16.0,
            world_collision: WorldCollision::Trimesh,
            dialect: Dialect::Auto,
            time_of_day: TimeOfDay::Day,
            bake_navigation: false,
            entity_folder: "res://entities".into(),
            fgd_files: Vec::new(),
            func_godot_settings: String::new(),
            func_godot: None,
            allow_map_scripts: false,
            texture_folder: "res://textures".into(),
            material_folder: String::new(),
            default_material: String::new(),
            clip_layers: IVec2::new(2, 3),
            scatter_layers: "1".into(),
            scatter_mask: "1".into(),
            may_stream: true,
            renderer: "forward_plus".into(),
            opengl_lights_on_a_mesh: 8.0,
            opengl_lights_in_view: 32.0,
            clustered_lights_in_view: 512.0,
        }
    }
}

impl Options {
    pub(crate) fn folder_of_materials(&self) -> &str {
        if self.material_folder.is_empty() { &self.texture_folder } else { &self.material_folder }
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if self.clip_layers.min_element() < 1 || self.clip_layers.max_element() > 32 {
            return Err(format!("tdm/clip_layers is {}, but layers run from 1 to 32", self.clip_layers));
        }
        let lists = [("tdm/scatter_layers", &self.scatter_layers), ("tdm/scatter_mask", &self.scatter_mask)];
        if let Some(((name, list), _)) = lists.into_iter().zip(self.scatter_bits()).find(|(_, bits)| bits.is_none()) {
            return Err(format!("{name} is \"{list}\", which is not a list of layers from 1 to 32"));
        }
        let sizes = [
            ("geometry/lightmap_texel_size", self.lightmap_texel_size),
            ("lighting/texel_size", self.bake_texel_size),
            ("units_per_meter", self.units_per_meter),
        ];
        match sizes.into_iter().find(|(_, size)| !(0.001..=100_000.0).contains(size)) {
            Some((name, size)) => Err(format!("{name} is {size}, which is not within 0.001 to 100000")),
            None => Ok(()),
        }
    }

    /// The collision layer and mask of scatter, where its setting can be read.
    pub(crate) fn scatter_bits(&self) -> [Option<u32>; 2] {
        [&self.scatter_layers, &self.scatter_mask].map(|list| crate::text::parse::layers(list))
    }

    /// Map units as metres.
    pub(crate) fn meters(&self, units: DVec3) -> Vec3 {
        // Adding zero turns -0 into 0, so that equal positions have equal bits.
        (units / self.units_per_meter).as_vec3() + Vec3::ZERO
    }
}
