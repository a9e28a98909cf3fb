//! One entity definition, with all that it inherits.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, Mat3};

use super::key::Key;
use super::resources::Resource;
use super::{hints, not_honoured, settings};
use crate::definitions::{Definition, Physics, Property, engine};
use crate::host::{Host, paths};
use crate::map::{Collision, Properties, Text};
use crate::report::Report;
use crate::scene::Value;

/// The entries of `func_godot_mesh_data` that can be made, each with the property that asks for it.
const MESH_DATA: [(&str, &str); 4] = [
    ("textures", "add_textures_metadata"),
    ("vertices", "add_vertex_metadata"),
    ("normals", "add_face_normal_metadata"),
    ("positions", "add_face_position_metadata"),
];

/// A point class or a solid class.
#[derive(Debug, Clone)]
pub struct Class {
    file: Text,
    /// Its name, description, box and colour, and the node, script and scene as it states them.
    stated: Definition,
    pub(crate) keys: BTreeMap<Text, Key>,
    /// Whether keys go to the node's properties of the same name.
    pub(crate) applies_keys: bool,
    /// The keys that may name the node, best first.
    name_keys: [Text; 2],
    /// The keys that stand for `_phong` and `_phong_angle`.
    pub(crate) smoothing_keys: [Text; 2],
    pub(crate) groups: Vec<Text>,
    pub(crate) applies_rotation: bool,
    pub(crate) applies_scale: bool,
    /// None for a point class.
    pub(crate) solid: Option<Solid>,
    warnings: Vec<String>,
    /// The properties that keys can go to, once it is [resolved](Class::resolve).
    pub(crate) settable: Vec<Property>,
    /// What is kept of how its scene's root is turned and scaled, likewise.
    pub(crate) own_basis: DMat3,
}

/// How the brushes of a solid class are built.
#[derive(Debug, Clone)]
pub struct Solid {
    pub(crate) joins_world: bool,
    pub(crate) origin: Origin,
    pub(crate) is_drawn: bool,
    pub(crate) occludes: bool,
    /// These three are as in `GeometryInstance3D`.
    pub(crate) gi_mode: u8,
    pub(crate) cast_shadow: u8,
    pub(crate) render_layers: u32,
    pub(crate) collision: Collision,
    pub(crate) collision_layer: u32,
    pub(crate) collision_mask: u32,
    pub(crate) collision_priority: f64,
    pub(crate) margin: Option<f64>,
    pub(crate) mesh_data: Vec<&'static str>,
}

/// Where the node of a brush entity stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// At the mean of the corners of its faces.
    Averaged,
    /// At its `origin` key.
    Absolute,
    /// At its `origin` key, counted from the centre of its bounds.
    Relative,
    /// In its origin brushes, else at the centre of its bounds.
    Brush,
    Center,
    Lowest,
    Highest,
}

impl Class {
    pub(super) fn new(own: &Resource, bases: &[Resource], settings: &Resource) -> Self {
        let merged = |name| BTreeMap::from_iter(bases.iter().chain([own]).flat_map(|class| class.entries(name)));
        let (descriptions, meta) = (merged("class_property_descriptions"), merged("meta_properties"));
        let key = |(name, default)| (Text::from(name), Key::new(name, default, descriptions.get(name).copied()));
        let mut warnings = Vec::from_iter(settings::own_script(own));
        let is_solid = match paths::file_name(own.script()) {
            name if name.starts_with("func_godot_") => name.contains("solid"),
            name => name.contains("solid") || SOLID_ONLY.iter().any(|property| own.get(property).is_some()),
        };
        let mut file_in = |property: &str| {
            let value = own.get(property).filter(|value| **value != Value::Nil)?;
            if value.as_path().is_none() {
                warnings.push(format!("`{property}` is left out, since it is built in and not a file of its own"));
            }
            value.as_path().map(Text::from)
        };
        let (script, scene) = (file_in("script_class"), file_in("scene_file"));
        let stated = Definition {
            classname: own.text("classname").trim().into(),
            description: own.text("description").into(),
            solid: is_solid,
            node_class: own.text("node_class"),
            script,
            scene,
            size: meta.get("size").and_then(|size| hints::corners(size)).filter(|_| !is_solid),
            color: meta.get("color").and_then(|color| color.as_rgb8()),
            model_hints: Vec::from_iter(hints::model(own, meta.get("model").copied())),
            ..Definition::default()
        };
        if own.get("entity_extension_script").is_some_and(|script| *script != Value::Nil) {
            warnings
                .push("`entity_extension_script` is not run, so the keys that it adds are text with no default".into());
        }
        let face_lists = ["add_collision_shape_to_face_indices_metadata", "add_collision_shape_face_range_metadata"];
        for property in face_lists.into_iter().filter(|property| own.flag(property, false)) {
            warnings.push(format!("`{property}` has no effect; `TdmMap.source_of` tells what a ray has hit"));
        }
        Self {
            file: own.file.clone(),
            stated,
            keys: merged("class_properties").into_iter().map(key).collect(),
            applies_keys: own.flag("auto_apply_to_matching_node_properties", false),
            name_keys: [own.text("name_property"), settings.text("entity_name_property")],
            smoothing_keys: [
                settings.text_or("entity_smoothing_property", "_phong"),
                settings.text_or("entity_smoothing_angle_property", "_phong_angle"),
            ],
            groups: [settings.texts("entity_node_groups"), own.texts("node_groups")].concat(),
            applies_rotation: own.flag("apply_rotation_on_map_build", true),
            applies_scale: !is_solid && own.flag("apply_scale_on_map_build", true),
            solid: is_solid.then(|| Solid::new(own)),
            warnings,
            settable: Vec::new(),
            own_basis: DMat3::IDENTITY,
        }
    }

    /// The text of a key of an entity with these `properties`, or its default.
    pub(crate) fn text<'a>(&'a self, key: &str, properties: &'a Properties) -> Option<&'a Text> {
        properties.get(key).or_else(|| Some(&self.keys.get(key)?.property.default))
    }

    /// What the name property of such an entity holds, unless it is empty.
    pub(crate) fn name<'a>(&'a self, properties: &'a Properties) -> Option<&'a Text> {
        self.name_keys.iter().find_map(|key| self.text(key, properties)).filter(|name| !name.is_empty())
    }

    /// Looks into its scene, script and node class. A part that cannot be used is reported and left out.
    pub(crate) fn resolve(&self, host: &dyn Host, report: &mut Report) -> (Definition, Self) {
        let (mut class, stated) = (self.clone(), &self.stated);
        let mut definition = class.node(host, report);
        if definition.sources.is_empty() {
            // A class with sources is not taken for a plain node, even where the engine has not looked into them.
            let named = Some(&stated.node_class).filter(|name| !name.is_empty() && engine::class(name).is_none());
            definition.sources.extend(stated.script.iter().chain(&stated.scene).chain(named).cloned());
        }
        let exports = std::mem::take(&mut definition.properties);
        definition.variables.extend(exports.iter().map(|export| export.variable().into()));
        if class.applies_keys {
            let of_engine = host.definition(&definition.node_class).map(|node| node.properties).unwrap_or_default();
            // A map may be a stranger's, so it reaches only those of the engine's properties that the class declares.
            let declared = of_engine.into_iter().filter(|property| self.keys.contains_key(&property.name));
            class.settable = exports.into_iter().chain(declared).collect();
        } else if !definition.takes_all_keys() {
            class.check_unreached(&exports);
        }
        if let Some(basis) = definition.root_basis.map(|columns| Mat3::from_cols_array(&columns).as_dmat3()) {
            let scale = DVec3::from([0, 1, 2].map(|axis| basis.col(axis).length())) * basis.determinant().signum();
            class.own_basis = if class.applies_rotation { DMat3::from_diagonal(scale) } else { basis };
        }
        class.check_node(&definition.node_class);
        let warning = |cause| not_honoured(&self.file, format!("{}: {cause}", stated.classname));
        report.extend(class.warnings.iter().map(warning));
        let definition = Definition {
            classname: stated.classname.clone(),
            description: stated.description.clone(),
            solid: stated.solid,
            size: stated.size,
            color: stated.color,
            model_hints: stated.model_hints.clone(),
            is_placeable: true,
            is_from_func_godot: true,
            shows_model: false,
            spatial: Vec::new(),
            properties: self.keys.values().map(|key| key.property.clone()).collect(),
            ..definition
        };
        (definition, class)
    }

    /// Its scene or node class, with its script on it.
    fn node(&mut self, host: &dyn Host, report: &mut Report) -> Definition {
        let Definition { node_class, script, scene, .. } = &self.stated;
        let mut inspect = |path: &Text| {
            let usable = match path.starts_with(paths::ROOT) && paths::find_ignoring_case(host, path).is_none() {
                true => Err("it does not exist".into()),
                false => host.definition(path),
            };
            let file =
                if path.starts_with(paths::ROOT) { path.clone() } else { format!("{} ({path})", self.file).into() };
            usable.map_err(|cause| report.add(Definition::unusable(&file, &cause))).ok()
        };
        let plain = |class: &str| Definition { node_class: class.into(), ..Definition::default() };
        let node = match scene {
            Some(scene) => inspect(scene),
            None if engine::class(node_class).is_some_and(|class| !class.is_abstract) => Some(plain(node_class)),
            None => Some(node_class).filter(|class| !class.is_empty()).and_then(&mut inspect),
        };
        // Without the engine, nothing is known of a script or a scene.
        let is_known = |definition: &Definition| !definition.node_class.is_empty();
        match (node.filter(is_known), script.as_ref().and_then(inspect).filter(is_known)) {
            (Some(node), Some(script)) if engine::may_extend(&node.node_class, &script.node_class) => {
                Definition { scene: node.scene, node_class: node.node_class, root_basis: node.root_basis, ..script }
            }
            (Some(node), Some(script)) => {
                let (base, class) = (script.node_class, &node.node_class);
                self.warnings
                    .push(format!("`script_class` is left out, since it extends {base} and the node is a {class}"));
                node
            }
            (node, script) => node.or(script).unwrap_or_else(|| plain("Node3D")),
        }
    }

    /// Some projects have changed their copy of func_godot to hand such keys over.
    fn check_unreached(&mut self, exports: &[Property]) {
        let names = Vec::from_iter(exports.iter().map(Property::variable).filter(|name| self.keys.contains_key(*name)));
        if !names.is_empty() {
            self.warnings.push(format!(
                "no key reaches the exports {}, since `auto_apply_to_matching_node_properties` is off and the script has no hook",
                names.join(", ")
            ));
        }
    }

    fn check_node(&mut self, node_class: &str) {
        if engine::lineage(node_class).any(|(name, _)| name == "CanvasItem") {
            self.warnings.push(format!("a {node_class} is a 2D node, and is not given the entity's place"));
        }
        let physics = Physics::of(node_class);
        let Some(solid) = self.solid.as_mut().filter(|solid| solid.collision != Collision::None) else { return };
        if physics == Physics::None {
            solid.collision = Collision::None;
            if engine::class(node_class).is_none() {
                self.warnings.push(format!("it gets no collision, since {node_class} is none of Godot's own bodies"));
            }
        } else if solid.collision == Collision::Trimesh && !physics.holds_triangles() {
            solid.collision = Collision::Convex;
            self.warnings.push(format!("`collision_shape_type` is concave, but a {node_class} gets convex hulls"));
        }
    }
}

/// What marks a class with a script of the project's own as a solid one.
const SOLID_ONLY: [&str; 6] =
    ["spawn_type", "origin_type", "build_visuals", "collision_shape_type", "collision_layer", "collision_mask"];

impl Solid {
    fn new(own: &Resource) -> Self {
        use Origin::*;
        let origins = [Averaged, Absolute, Relative, Brush, Center, Lowest, Highest];
        let shapes = [Collision::None, Collision::Convex, Collision::Trimesh];
        Self {
            joins_world: own.number("spawn_type", 2.0) == 1.0,
            origin: origins.get(own.number("origin_type", 3.0) as usize).copied().unwrap_or(Brush),
            is_drawn: own.flag("build_visuals", true),
            occludes: own.flag("build_occlusion", false),
            gi_mode: own.number("global_illumination_mode", 1.0).min(2.0) as u8,
            cast_shadow: own.number("shadow_casting_setting", 1.0).min(3.0) as u8,
            render_layers: own.number("render_layers", 1.0) as u32,
            collision: shapes
                .get(own.number("collision_shape_type", 1.0) as usize)
                .copied()
                .unwrap_or(Collision::Convex),
            collision_layer: own.number("collision_layer", 1.0) as u32,
            collision_mask: own.number("collision_mask", 1.0) as u32,
            collision_priority: own.number("collision_priority", 1.0),
            margin: own.get("collision_shape_margin").and_then(Value::as_number),
            mesh_data: MESH_DATA.into_iter().filter(|(_, flag)| own.flag(flag, false)).map(|(name, _)| name).collect(),
        }
    }
}
