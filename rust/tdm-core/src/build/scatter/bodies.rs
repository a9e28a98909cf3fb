//! The collision of scattered models: shared shapes and packed transforms, which `tdm_scatter_body.gd` joins.

use glam::{Affine3A, Vec3};
use smol_str::format_smolstr;

use super::{Crowd, Instance, bounds_around};
use crate::build::{collision, scripted};
use crate::cancel;
use crate::map::Collision;
use crate::scene::{Node, Object, Value};

/// The physics engines take quadratic time over the shapes of one body.
const SHAPES_IN_A_BODY: usize = 512;
/// In metres. A flat model still needs a box.
const THINNEST_BOX: f32 = 0.01;

/// The bodies of one crowd.
pub struct Bodies<'a> {
    crowd: &'a Crowd<'a>,
    shapes: Vec<Value>,
    /// Where the shapes are in the model.
    offset: Vec3,
}

impl<'a> Bodies<'a> {
    pub fn new(crowd: &'a Crowd) -> Self {
        let solids = crowd.model.solids.iter().filter(|points| !points.is_empty()).cloned();
        let mut offset = Vec3::ZERO;
        let shapes: Vec<Object> = match crowd.set.collision {
            Collision::None => Vec::new(),
            Collision::Box => {
                let [min, max] = bounds_around(crowd.model.parts.iter().map(|part| (part.bounds, part.transform)));
                offset = (min + max) / 2.0;
                vec![Object::new("BoxShape3D").with("size", (max - min).max(Vec3::splat(THINNEST_BOX)))]
            }
            Collision::Trimesh => solids.map(collision::triangle_shape).collect(),
            Collision::Convex | Collision::Decomposition => {
                solids.map(|points| Object::new("ConvexPolygonShape3D").with("points", points)).collect()
            }
        };
        Self { crowd, shapes: shapes.into_iter().map(Value::from).collect(), offset }
    }

    pub fn shapes_per_copy(&self) -> usize {
        self.shapes.len()
    }

    pub fn count(&self) -> usize {
        self.groups().len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.groups().map(|group| {
            cancel::check();
            let columns = |instance: &Instance| {
                (instance.transform * Affine3A::from_translation(self.offset)).to_cols_array_2d().map(Vec3::from)
            };
            let body = scripted("StaticBody3D", "tdm_scatter_body")
                .with("shapes", Value::Array(self.shapes.clone()))
                .with("placements", Value::Vector3s(group.iter().flat_map(columns).collect()));
            Node::new(format_smolstr!("{}_collision", self.crowd.stem), body, self.crowd.id)
        })
    }

    fn groups(&self) -> std::slice::Chunks<'a, Instance> {
        let solid = if self.shapes.is_empty() { &[] } else { self.crowd.instances };
        solid.chunks(SHAPES_IN_A_BODY.div_ceil(self.shapes.len().max(1)))
    }
}
