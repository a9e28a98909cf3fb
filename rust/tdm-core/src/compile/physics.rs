//! Which physics material each part of a body has. Godot knows only one for a whole body.

use std::collections::{BTreeMap, BTreeSet};

use super::solid::{Facet, Solid};
use crate::expand::looks::Looks;
use crate::map::Text;

/// The faces that have one physics material, or none.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    looks: &'a Looks,
    pub material: Option<&'a Text>,
    /// Whether it is all of its body, whatever the faces have.
    is_whole: bool,
}

impl<'a> Part<'a> {
    /// A whole body with no physics material.
    pub fn plain(looks: &'a Looks) -> Self {
        Self { looks, material: None, is_whole: true }
    }

    /// The parts of a body of these solids. One that must stay whole gets the physics material with the most area.
    pub fn all<'s>(solids: impl Iterator<Item = &'s Solid<'s>>, may_divide: bool, looks: &'a Looks) -> Vec<Self> {
        let plain = Self::plain(looks);
        if looks.all().iter().all(|look| look.physics.is_none()) {
            return vec![plain];
        }
        let facets = solids.flat_map(|solid| &solid.facets);
        if may_divide {
            let materials = BTreeSet::from_iter(facets.map(|facet| plain.material_of(facet)));
            return materials.into_iter().map(|material| Self { looks, material, is_whole: false }).collect();
        }
        let mut areas = BTreeMap::new();
        for (material, area) in facets.filter_map(|facet| Some((plain.material_of(facet)?, facet.area))) {
            *areas.entry(material).or_insert(0.0) += area;
        }
        let largest = areas.into_iter().max_by(|a, b| f64::total_cmp(&a.1, &b.1));
        vec![Self { material: largest.map(|(material, _)| material), ..plain }]
    }

    pub fn has(self, facet: &Facet) -> bool {
        self.is_whole || self.material_of(facet) == self.material
    }

    /// A hull cannot be divided, and goes with the face that is stood on.
    pub fn has_hull(self, solid: &Solid) -> bool {
        let top = || solid.facets.iter().max_by(|a, b| a.normal.y.total_cmp(&b.normal.y));
        self.is_whole || top().is_some_and(|facet| self.has(facet))
    }

    fn material_of(self, facet: &Facet) -> Option<&'a Text> {
        self.looks.get(facet.look).physics.as_ref()
    }
}
