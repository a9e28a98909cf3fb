//! Finding numbered boxes by where they are.

use std::ops::ControlFlow;

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use crate::build::geometry::Bounds;

type Entry = GeomWithData<Rectangle<[f64; 3]>, u32>;

pub struct Index(RTree<Entry>);

impl Index {
    /// The boxes are numbered from 0.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        Self(RTree::bulk_load(
            boxes.zip(0..).map(|(bounds, number)| Entry::new(envelope(bounds).into(), number)).collect(),
        ))
    }

    /// Calls `visit` for each box that overlaps or touches `bounds`. Boxes near each other come close together.
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let _ = self.0.locate_in_envelope_intersecting_int(envelope(bounds), |entry| {
            visit(entry.data as usize);
            ControlFlow::<()>::Continue(())
        });
    }

    /// The nearest hit along a ray, where `distance` says how far the thing in a box is, if the ray hits it.
    pub fn cast(&self, from: DVec3, direction: DVec3, distance: impl Fn(usize) -> Option<f64>) -> Option<(usize, f64)> {
        let inverse = direction.recip();
        let mut nearest: Option<(usize, f64)> = None;
        let mut pending: Vec<&ParentNode<Entry>> = vec![self.0.root()];
        while let Some(parent) = pending.pop() {
            for child in parent.children() {
                let [a, b] = [child.envelope().lower(), child.envelope().upper()]
                    .map(|corner| (DVec3::from(corner) - from) * inverse);
                let reach = nearest.map_or(f64::INFINITY, |(_, distance)| distance);
                if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(reach) {
                    continue;
                }
                match child {
                    RTreeNode::Parent(inner) => pending.push(inner),
                    RTreeNode::Leaf(entry) => {
                        let number = entry.data as usize;
                        nearest =
                            distance(number).filter(|&found| found < reach).map(|found| (number, found)).or(nearest);
                    }
                }
            }
        }
        nearest
    }
}

fn envelope(bounds: Bounds) -> AABB<[f64; 3]> {
    AABB::from_corners(bounds.min.into(), bounds.max.into())
}
