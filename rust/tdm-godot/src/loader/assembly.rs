//! Making a map's resources and nodes on the main thread, one at a time.

use std::ops::Range;
use std::vec;

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{PhysicsServer3D, Shape3D};
use godot::prelude::*;
use tdm_core::scene::{self, Value};
use tdm_core::untrusted::Pieces;

use crate::instantiate::Maker;

/// Terrain and scatter bodies make their own shapes. They do it in parts for those who ask.
const SHAPE_PARTS: &str = "_td_shape_parts";
const MAKE_SHAPE_PART: &str = "_td_make_shape_part";

/// A map under construction. Dropping it frees what has been made.
pub struct Assembly {
    maker: Maker,
    resources: vec::IntoIter<Value>,
    nodes: vec::IntoIter<(usize, scene::Node)>,
    steps: usize,
    made: Vec<Gd<Node>>,
    /// The parts of its collision that the latest node has yet to make, and their number in all.
    parts: Range<i64>,
    _loaded: Vec<Gd<Resource>>,
}

impl Assembly {
    pub fn new(Pieces { resources, nodes, .. }: Pieces, loaded: Vec<Gd<Resource>>) -> Self {
        let (steps, resources, nodes) = (resources.len() + nodes.len(), resources.into_iter(), nodes.into_iter());
        Self { maker: Maker::default(), resources, nodes, steps, made: Vec::new(), parts: 0..0, _loaded: loaded }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let of_latest = (self.parts.end - self.parts.start) as f64 / self.parts.end.max(1) as f64;
        1.0 - ((self.resources.len() + self.nodes.len()) as f64 + of_latest) / self.steps as f64
    }

    /// Makes one thing, or returns false if nothing is left.
    pub fn step(&mut self) -> bool {
        if let Some(resource) = self.resources.next() {
            build_now(&self.maker.variant(&resource));
        } else if let Some((_, body)) = self.parts.next().zip(self.made.last_mut()) {
            build_now(&body.call(MAKE_SHAPE_PART, &[]));
        } else if let Some((parent, node)) = self.nodes.next() {
            let mut made = self.maker.node(&node);
            if let Some(parent) = self.made.get_mut(parent) {
                parent.add_child(&made);
                made.set_owner(&self.made[0]);
            }
            self.parts = 0..if made.has_method(SHAPE_PARTS) { made.call(SHAPE_PARTS, &[]).to() } else { 0 };
            self.made.push(made);
        } else {
            return false;
        }
        true
    }

    /// Makes what is left and hands over the root.
    pub fn finish(&mut self) -> Option<Gd<Node3D>> {
        while self.step() {}
        self.maker.link_nodes();
        self.made.drain(..).next().map(Gd::cast)
    }
}

impl Drop for Assembly {
    fn drop(&mut self) {
        self.made.drain(..).take(1).for_each(Gd::free);
    }
}

/// Jolt builds a shape when a body with it first enters a space, which would be all of them in one frame.
fn build_now(resource: &Variant) {
    let Ok(shape) = resource.try_to::<Gd<Shape3D>>() else { return };
    let Some(world) = super::tree().and_then(|tree| tree.get_root()?.find_world_3d()) else { return };
    let mut server = PhysicsServer3D::singleton();
    let body = server.body_create();
    server.body_set_mode(body, BodyMode::STATIC);
    server.body_set_collision_layer(body, 0);
    server.body_set_collision_mask(body, 0);
    server.body_add_shape(body, shape.get_rid());
    server.body_set_space(body, world.get_space());
    server.free_rid(body);
}
