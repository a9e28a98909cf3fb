//! Finding the faces that look into a space where nobody is.
//!
//! The walls' exact surface settles most levels quickly. Where it has an opening, cells show if that is only a crack.

use glam::DVec3;
use rayon::prelude::*;

use super::Member;
use super::cells::{Polygon, SKIN, Wall};
use super::leak::{self, Leak};
use super::pieces::{Piece, Pieces, Uses};
use super::rooms::VoidSearch;
use super::rules::Nature;
use super::walls::{Hit, UP, Walls};
use crate::cancel::{self, Cancellable};
use crate::compile::solid::{Facet, Form, Solid};
use crate::expand::looks::{Looks, Sight};
use crate::geom::{Aabb, Bvh};
use crate::map::Role;

/// How many viewpoints are asked whether they see the void directly.
const LOOKOUTS: usize = 64;

/// A place from which the level is seen.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub position: DVec3,
    /// If not, it is ignored where it reaches the outside.
    pub can_leak: bool,
}

/// Stops drawing the pieces that no viewpoint can see, or marks them if their member keeps them.
/// Where all members do, a search that would be slow is not made but given back.
pub fn cull(
    pieces: &mut Pieces,
    members: &[Member],
    looks: &Looks,
    viewpoints: &[Viewpoint],
    smallest: f64,
) -> Result<Option<VoidSearch>, Leak> {
    let natures: Vec<Nature> = members.par_iter().with_min_len(256).map(|member| Nature::new(member, looks)).collect();
    let walls = Walls::new(pieces);
    let unseen = match by_shells(pieces, &walls, viewpoints, smallest) {
        Ok(unseen) => unseen,
        Err(viewpoint) => {
            let untraced = || Leak { viewpoint, path: Vec::new(), gap: None };
            let culls = !members.iter().all(|member| member.keeps_void);
            let mut sealing =
                solids(members, &natures, |member, nature| !nature.seals() && is_wall_in_part(member, looks));
            // Where nothing is culled, nobody asks for the path.
            if sealing.is_empty() && !culls && is_void_in_sight(&walls, viewpoints) {
                return Err(untraced());
            }
            sealing.extend(solids(members, &natures, |_, nature| nature.seals()));
            let convex = sealing.into_par_iter().with_min_len(256).filter(|solid| is_nearly_convex(solid));
            let search = VoidSearch { walls: convex.map(Wall::new).collect(), viewpoints: viewpoints.to_vec() };
            if !culls {
                return Ok(Some(search));
            }
            let traced = |cells| leak::trace(&cells, &walls, viewpoints).unwrap_or_else(untraced);
            let rooms = search.flood(search.cells().ok_or_else(untraced)?).map_err(traced)?;
            let is_empty = !rooms.are_occupied();
            unseen(pieces, &[], |corners, _, normal| is_empty || rooms.see(corners, normal))
        }
    };

    // These do not cut the faces that are kept, so one piece may reach past them from the void into the level.
    let unseen_walls = solids(members, &natures, |_, nature| nature.is_unseen_wall());
    let unseen_walls = Bvh::new(unseen_walls.iter().map(|solid| solid.bounds));
    for index in unseen {
        let piece = &pieces.all[index];
        let mut uses = piece.uses - Uses::DRAWN;
        if members[piece.member].keeps_void && piece.uses.contains(Uses::SEALING) {
            uses = piece.uses | Uses::FACING_VOID;
        } else if members[piece.member].keeps_void {
            let (corners, middle) = outline(pieces, piece);
            let mut is_crossed = false;
            let inner = Aabb::around(corners.iter().map(|corner| corner.move_towards(middle, SKIN)));
            unseen_walls.near(inner, |_| is_crossed = true);
            uses = if is_crossed { piece.uses } else { piece.uses | Uses::FACING_VOID };
        }
        pieces.all[index].uses = uses;
    }
    Ok(None)
}

fn solids<'a>(
    members: &[Member<'a>],
    natures: &[Nature],
    wanted: impl Fn(&Member, Nature) -> bool,
) -> Vec<&'a Solid<'a>> {
    let members = members.iter().zip(natures);
    members.filter(|(member, nature)| wanted(member, **nature)).map(|(member, _)| member.solid).collect()
}

/// Whether one of a sample of the viewpoints stands clear of the walls and looks straight out.
fn is_void_in_sight(walls: &Walls, viewpoints: &[Viewpoint]) -> bool {
    let lookouts = viewpoints.iter().filter(|viewpoint| viewpoint.can_leak);
    lookouts.step_by(viewpoints.len().div_ceil(LOOKOUTS)).any(|&Viewpoint { position, .. }| {
        leak::openness(walls, position) > 0.05
            && [UP, -UP].into_iter().all(|way| walls.distance(position - way * SKIN, way) > 2.0 * SKIN)
    })
}

/// The unseen pieces by the walls' exact surface, or the index of a viewpoint that it does not enclose.
fn by_shells(pieces: &Pieces, walls: &Walls, viewpoints: &[Viewpoint], smallest: f64) -> Result<Vec<usize>, usize> {
    let spaces = walls.spaces(smallest);
    let outside = spaces[walls.count()] as usize;
    let space_at = |point: DVec3, direction: DVec3| match walls.cast(point, direction) {
        Hit::Wall(wall) => Some(spaces[wall as usize] as usize),
        Hit::Nothing => Some(outside),
        Hit::Back => None,
    };
    let mut occupied = vec![false; spaces.len()];
    for (index, viewpoint) in viewpoints.iter().enumerate().filter(|_| walls.count() > 0) {
        cancel::check();
        // One that lies on a wall is in the space on that wall's front, and leaks only if both ways agree.
        let found = [UP, -UP].map(|direction| space_at(viewpoint.position + direction * smallest, direction));
        if viewpoint.can_leak && found == [Some(outside); 2] {
            return Err(index);
        }
        found.into_iter().flatten().filter(|&space| space != outside).for_each(|space| occupied[space] = true);
    }
    if !occupied.contains(&true) {
        return Ok(Vec::new());
    }
    let (mut of_walls, mut known) = (spaces.iter().map(|&space| occupied[space as usize]), Vec::new());
    for face in pieces.all.chunk_by(|a, b| (a.member, a.facet) == (b.member, b.facet)) {
        let first = known.len();
        known.extend(face.iter().map(|piece| piece.uses.contains(Uses::SEALING).then(|| of_walls.next()).flatten()));
        // A face is carved apart for drawing where other things than walls touch it.
        if known[first..].contains(&Some(true)) && !known[first..].contains(&Some(false)) {
            known[first..].fill(Some(true));
        }
    }
    Ok(unseen(pieces, &known, |corners, middle, normal| {
        let is_seen_from = |point: DVec3| {
            let on_wall = walls.under(point, normal * smallest / 16.0).map(|wall| spaces[wall as usize] as usize);
            // A sliver's middle may be inside a wall, so look from further out before giving up.
            let from = |steps: f64| space_at(point + normal * smallest * steps, normal + UP / 3.0);
            on_wall.or_else(|| from(0.5)).or_else(|| from(8.0)).is_some_and(|space| occupied[space])
        };
        // A wedge whose edge rests on the piece parts its corners, and may stand right at its middle.
        is_seen_from(middle) || corners.iter().map(|&corner| middle.lerp(corner, 0.75)).any(is_seen_from)
    }))
}

/// The drawn pieces that are not seen. Where that is not `known`, their corners, middle and normal are tested.
fn unseen(
    pieces: &Pieces,
    known: &[Option<bool>],
    is_seen: impl Fn(&[DVec3], DVec3, DVec3) -> bool + Sync,
) -> Vec<usize> {
    let drawn = pieces.all.par_iter().enumerate().cancellable().filter(|(_, piece)| piece.uses.contains(Uses::DRAWN));
    let unseen = drawn.filter(|&(index, piece)| {
        !known.get(index).copied().flatten().unwrap_or_else(|| {
            let (corners, middle) = outline(pieces, piece);
            is_seen(&corners, middle, piece.plane.direction().normalize())
        })
    });
    unseen.map(|(index, _)| index).collect()
}

/// A piece's corners and their middle.
fn outline(pieces: &Pieces, piece: &Piece) -> (Polygon, DVec3) {
    let corners: Polygon = pieces.corners_of(piece).collect();
    let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
    (corners, middle)
}

/// Whether it is a solid brush with a face of a wall or of the sky, such as a floor that has `trigger` on its underside.
/// The Quake compilers let it seal. It hides nothing, so it counts only in a level that would leak without it.
fn is_wall_in_part(&Member { solid, hides_others, .. }: &Member, looks: &Looks) -> bool {
    let shows = |sight: Sight| {
        solid.facets.iter().any(|facet| facet.face.traits.role == Role::Drawn && looks.get(facet.look).sight == sight)
    };
    hides_others
        && solid.form == Form::Brush
        && solid.blocks().is_all()
        && (solid.has(Role::Sky) || shows(Sight::Opaque))
        && !shows(Sight::Clear)
}

/// Whether no corner is more than a unit in front of a face that is large enough to have a sure normal.
fn is_nearly_convex(solid: &Solid) -> bool {
    let is_side = |facet: &Facet| {
        let on_face = solid.vertices[facet.face.indices[0] as usize];
        solid.vertices.iter().all(|&vertex| facet.normal.dot(vertex - on_face) <= 1.0)
    };
    solid.facets.iter().filter(|facet| facet.area > 16.0).all(is_side)
}
