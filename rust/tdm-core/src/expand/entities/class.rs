//! How the entities of one class are built.

use crate::assets::classes::{Catalog, Entry};
use crate::definitions::Definition;
use crate::definitions::Physics;
use crate::definitions::common::SPOT_LIGHT;
use crate::definitions::connections::TRIGGER;
use crate::expand::lights::LightKind;
use crate::func_godot;
use crate::map::{Collision, Text};
use crate::report::Report;

/// A definition, with what follows from it for the build.
pub struct Class {
    pub definition: Definition,
    /// False if nothing defines the class and its definition is a guess from its name.
    pub defined: bool,
    /// False if the project defines it.
    pub is_stock: bool,
    /// Whether one of the project's FGD files declares it.
    pub has_fgd: bool,
    /// Whether it has no script or the engine has looked into that, so that its inputs and outputs are all listed.
    pub members_are_known: bool,
    pub physics: Physics,
    /// Whether its brushes are drawn.
    pub drawn: bool,
    /// Whether it is scenery that nothing moves or removes, unless the entity has a name.
    pub permanent: bool,
    /// Whether its large opaque faces form an occluder.
    pub occludes: bool,
    /// Unless the entity's `collision` key says otherwise.
    pub collision: Collision,
    pub light: Option<LightKind>,
    pub obstacle: Obstacle,
    /// Its definition among func_godot's, if it has one.
    pub func_godot: Option<func_godot::Class>,
}

/// How the entities of a class stand in the way of navigation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// They move, or are no body.
    None,
    /// With their brushes, and the static bodies of their scene or model.
    Static,
    /// With the shapes that the stock script of a prop makes for its model.
    Prop,
}

impl Class {
    /// The class of an entity called `classname`, which may translate to the class `stock` and has brushes if `solid`.
    pub fn find(classname: &str, stock: Option<&str>, solid: bool, catalog: &Catalog, report: &mut Report) -> Self {
        let name = classname.to_lowercase();
        let renamed = name
            .strip_prefix("gt_")
            .map(|rest| format!("td_{rest}"))
            .filter(|renamed| !catalog.overrides(&name) && catalog.overrides(renamed))
            .or_else(|| (name == SPOT_LIGHT && !catalog.overrides(&name)).then(|| "light_spot".into()));
        let translated = stock.filter(|stock| !stock.is_empty() && !catalog.overrides(&name)).map(str::to_lowercase);
        let (declared_as, name) = (name.clone(), renamed.or(translated).unwrap_or(name));
        let found = catalog.find(&name, &declared_as, report);
        let defined = found.is_some() || catalog.overrides(&name);
        let Entry { mut definition, is_stock, has_fgd, func_godot } = found.unwrap_or(Entry {
            definition: Definition::default(),
            is_stock: true,
            has_fgd: false,
            func_godot: None,
        });
        let is_plain_node =
            (is_stock || func_godot.is_some() && definition.sources.is_empty()) && definition.script.is_none();
        let members_are_known = is_plain_node || !definition.engine_signals.is_empty();
        if is_plain_node {
            // An FGD may promise these, but it takes a script to have them.
            (definition.inputs, definition.outputs) = Default::default();
        }
        if definition.node_class.is_empty() {
            definition.node_class = match solid {
                false => "Marker3D",
                true if name.starts_with("trigger") => "Area3D",
                true if name.contains("illusionary") => "Node3D",
                true => "StaticBody3D",
            }
            .into();
        }
        let physics = Physics::of(&definition.node_class);
        let is_volume = definition.is_volume(&name) || declared_as != name && declared_as.starts_with("trigger_");
        let solid = func_godot.as_ref().map(|class| class.solid.as_ref());
        Self {
            defined,
            is_stock,
            has_fgd,
            members_are_known,
            physics,
            drawn: solid.map_or(!is_volume, |solid| solid.is_some_and(|solid| solid.is_drawn)),
            permanent: (is_stock || is_plain_node && matches!(physics, Physics::None | Physics::Static))
                && matches!(&*name, "func_geo" | "func_detail" | "func_illusionary" | "func_detail_illusionary"),
            occludes: solid.map_or(matches!(&*name, "worldspawn" | "func_geo" | "func_illusionary"), |solid| {
                solid.is_some_and(|solid| solid.occludes)
            }),
            collision: match (solid, physics) {
                (Some(Some(solid)), _) => solid.collision,
                (Some(None), _) | (_, Physics::None) => Collision::None,
                (_, Physics::Static) => Collision::Trimesh,
                _ => Collision::Convex,
            },
            light: LightKind::of(&definition.node_class),
            obstacle: match &*definition.node_class {
                "Node3D" | "Marker3D" | "StaticBody3D" if is_stock && name == "prop_model" => Obstacle::Prop,
                "Node3D" | "Marker3D" | "StaticBody3D" => Obstacle::Static,
                _ => Obstacle::None,
            },
            definition,
            func_godot,
        }
    }

    /// Its main input, unless that is a method called `trigger`.
    pub fn stand_in_for_trigger(&self) -> Option<&Text> {
        self.definition.main_input().filter(|input| !input.eq_ignore_ascii_case(TRIGGER))
    }
}
