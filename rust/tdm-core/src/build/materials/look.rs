//! From what a face asks for to the material of its surface.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::finish::{self, Finish};
use super::layers::{self, Second};
use super::{Look, Palette, Sight, VertexAlpha, canonical, inspect};
use crate::build::entities::Entities;
use crate::build::keys::Keys;
use crate::build::placement::Placed;
use crate::cancel::Cancellable;
use crate::definitions::parse;
use crate::map::{Face, NodeKind, Properties, Role, Text};
use crate::report::Report;
use crate::scene::{Object, Value};
use crate::threads;

const BLEND_MATERIAL: &str = "blend_material";

/// All that decides a face's look.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct LookKey {
    pub material: Text,
    pub finish: Finish,
    /// The face's `blend_*` props, if it has a second material.
    pub blend: Option<Box<Properties>>,
}

impl LookKey {
    pub fn of_face(face: &Face, decal: bool) -> Self {
        let mut key = Self { material: face.material.clone(), finish: Finish::new(&face.traits, decal), blend: None };
        let Some(detail) = &face.detail else { return key };
        if second_material(face).is_some() {
            let props = detail.props.iter().filter(|(name, _)| name.starts_with("blend_"));
            key.blend = Some(Box::new(props.map(|(name, value)| (name.clone(), value.clone())).collect()));
        } else if detail.colors.len() == face.indices.len() {
            key.finish.painted = detail.colors.iter().any(|color| color[..3] != [1.0; 3]);
        }
        key
    }

    /// The name of its material, and of the one that it blends into.
    pub fn materials(&self) -> impl Iterator<Item = &str> {
        let second = self.blend.as_ref().and_then(|props| props.get(BLEND_MATERIAL));
        second.map(|name| name.trim()).into_iter().chain([self.material.as_str()])
    }
}

/// The keys of all drawn faces in the order of their first use, each with a shape that has it. Some come again.
pub fn wanted<'a>(entities: &'a Entities<'a>) -> Vec<(LookKey, &'a Placed<'a>)> {
    let drawn = entities.all().iter().filter(|entity| entity.class.drawn);
    let shapes: Vec<&Placed> = drawn.flat_map(|entity| entity.shapes()).collect();
    let keys_of = |shapes: &[&'a Placed<'a>]| {
        let (mut seen, mut keys) = (FxHashSet::default(), Vec::new());
        for &shape in shapes {
            let is_decal = matches!(&shape.node.kind, NodeKind::Mesh(mesh) if mesh.decal);
            let faces = shape.node.polyhedra().iter().flat_map(|polyhedron| &polyhedron.faces);
            for key in faces.filter(|face| face.traits.role == Role::Drawn).map(|face| LookKey::of_face(face, is_decal))
            {
                if !seen.contains(&key) {
                    seen.insert(key.clone());
                    keys.push((key, shape));
                }
            }
        }
        keys
    };
    threads::run(|| shapes.par_chunks(256).cancellable().flat_map_iter(keys_of).collect())
}

/// The name of the material that a face blends into.
fn second_material(face: &Face) -> Option<&str> {
    face.detail.as_ref()?.props.get(BLEND_MATERIAL).map(|name| name.trim()).filter(|name| !name.is_empty())
}

impl Palette<'_> {
    /// One key for all those that give the same look.
    pub(super) fn canonical_key(&mut self, key: &LookKey, user: &Placed, report: &mut Report) -> LookKey {
        let mut key = key.clone();
        key.finish.painted &= finish::ignores_paint(&self.reference(&key.material, user, report).properties);
        key.material = canonical(&key.material).into();
        key.blend.iter_mut().flat_map(|props| props.values_mut()).for_each(|value| *value = canonical(value).into());
        key
    }

    pub(super) fn look(&mut self, key: &LookKey, user: &Placed, report: &mut Report) -> Look {
        let (material, finish) = (self.reference(&key.material, user, report), key.finish);
        let settings = self.settings.get(&canonical(&key.material)).copied().unwrap_or_default();
        let variant = finish.apply(&material.properties);
        if variant.is_some() || key.blend.is_some() || finish.decal {
            inspect::note_copied(self.host, &material);
        }
        let finished = variant.as_ref().unwrap_or(&material.properties);
        let is_opaque = (material.opaque || key.blend.is_some()) && finish.is_opaque();
        let vertex_alpha = match &key.blend {
            Some(_) => VertexAlpha::Blends,
            None if is_opaque || finished.class == "ShaderMaterial" => VertexAlpha::Kept,
            None => VertexAlpha::Dropped,
        };
        let variant = match &key.blend {
            Some(props) => Some(self.blend(key, finished, props, user, report)),
            None if finish.decal && layers::can_draw(finished) => Some(self.shaders.material(finished, None, true)),
            None if finish.decal => variant.map(finish::with_depth_bias),
            None => variant,
        };
        Look {
            name: key.material.clone(),
            material: variant.map_or_else(|| material.resource.clone(), Value::from),
            size: settings.size.unwrap_or(material.size),
            world_projection: settings.world_projection,
            sight: match is_opaque {
                true => Sight::Opaque,
                false if finish.has_holes(&material.properties) => Sight::Holes,
                false => Sight::Clear,
            },
            glow: finish.glow,
            vertex_alpha,
        }
    }

    fn blend(
        &mut self,
        key: &LookKey,
        base: &Object,
        props: &Properties,
        user: &Placed,
        report: &mut Report,
    ) -> Object {
        let keys = Keys::new(props, user);
        let name = keys.text(BLEND_MATERIAL).unwrap_or_default();
        let [base_size, size] = [&key.material, name].map(|name| {
            let own = self.reference(name, user, report).size;
            self.size_in_map(name).unwrap_or(own)
        });
        let above_zero = |text: &str| parse::number(text).filter(|&scale| scale > 0.0);
        let scale = keys.parsed("blend_uv_scale", "a number above 0", above_zero).unwrap_or(1.0);
        let share = |name, default| keys.number(name).unwrap_or(default).clamp(0.0, 1.0);
        let material = self.material(name, user, report);
        let second = Second {
            material: &material.properties,
            uv_scale: (scale * base_size / size).as_vec2(),
            detile: share("blend_detile", 0.0),
            sharpen: share("blend_detile_sharpen", 0.5),
        };
        report.extend(keys.take_problems());
        self.shaders.material(base, Some(second), key.finish.decal)
    }
}
