//! Where a point entity stands, and how it is turned and scaled.

use glam::{Affine3A, DMat3, DVec3};

use super::Entity;
use crate::expand::keys::Keys;
use crate::expand::models;
use crate::host::paths;
use crate::limits;
use crate::map::NodeKind;
use crate::map::orientation::{self, rotation};
use crate::options::Options;
use crate::report::Kind;
use crate::text::parse;

/// The transform of a point entity, in metres. None for an entity with brushes.
pub fn of_point(entity: &Entity, keys: &Keys, options: &Options) -> Option<Affine3A> {
    let (NodeKind::Entity(stored), position) = (&entity.placed.node.kind, entity.stated_position()?) else {
        return None;
    };
    let placement = &entity.placed.placement.transform;
    let mut angles = orientation::from_keys(&entity.classname, entity.build_keys()).unwrap_or(stored.angles);
    let is_mdl = |name| paths::has_extension(name, &["mdl"]);
    // Quake pitches its models the other way.
    if entity.is_misc_model() && keys.text("angles").is_some() && models::reference(keys).is_some_and(is_mdl) {
        angles.x = -angles.x;
    }
    let scale_key = ["modelscale_vec", "modelscale"].into_iter().find(|key| keys.text(key).is_some());
    let scale = keys.parsed(scale_key.unwrap_or("scale"), "one or three numbers other than 0", |text| {
        let quake_axes = parse::numbers(text).map(|[x, y, z]| DVec3::new(y, z, x));
        quake_axes.or_else(|| parse::number(text).map(DVec3::splat)).filter(|scale| scale.abs().min_element() > 1e-4)
    });
    let own = entity.class.func_godot.as_ref().map_or(DMat3::IDENTITY, |class| class.own_basis);
    let basis =
        (placement.matrix3 * rotation(angles) * own * DMat3::from_diagonal(scale.unwrap_or(DVec3::ONE))).as_mat3();

    if !basis.is_finite() || !limits::is_in_reach(position) {
        let cause = format!(
            "the entity is at {position}, not within ±{} units, so it is put at the origin",
            limits::COORDINATE
        );
        keys.complain(Kind::BadValue, cause);
        return Some(Affine3A::IDENTITY);
    }
    Some(Affine3A::from_mat3_translation(basis, options.meters(position)))
}
