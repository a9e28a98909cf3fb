//! Finding the neighbours of brushes whose boxes say little, such as long diagonal planks or the slices of a disc.
//!
//! They are sorted into cells by their own planes. Two brushes that share no cell meet in a line at most.

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Member;
use super::hulls::{Hull, Subject};
use crate::cancel::{self, Cancellable};
use crate::geom::exact::{Plane, Polygon, Split};
use crate::geom::{Aabb, Bvh};
use crate::limits;

/// A box that touches more than this many says little.
const MANY: usize = 64;
/// So few brushes are not worth dividing.
const FEW: usize = 24;
/// How many brushes offer their planes for a division, and how many each plane is first tried on.
const SAMPLE: usize = 16;
const PLANES_PER_BRUSH: usize = 8;

/// Whether the boxes of a sample of `members` touch many others, on average.
pub fn is_dense(members: &[Member], by_member: &Bvh) -> bool {
    let mut sample = members.iter().step_by(16).inspect(|_| cancel::check());
    let most = sample.len() * MANY;
    sample.try_fold(most, |left, member| left.checked_sub(by_member.count(member.solid.bounds, left + 1))).is_none()
}

/// The brushes whose boxes touch many others.
pub struct Crowd {
    cells: Vec<Group>,
    /// For each member. One that is not of the crowd has none.
    cells_of: Vec<SmallVec<[u32; 2]>>,
    /// The hulls that are not of the crowd.
    rest: Group,
}

/// Some members, by where they are.
struct Group {
    members: Vec<usize>,
    index: Bvh,
}

#[derive(Clone, Copy)]
struct Brush<'h, 'a> {
    hull: &'h Hull<'a>,
    faces: &'h [Polygon<'a>],
}

impl Crowd {
    pub fn new<'a>(solids: &[Option<Hull<'a>>], subjects: &[Subject<'a>], by_member: &Bvh) -> Self {
        let hulls: Vec<&Hull> = by_member.order().filter_map(|member| solids[member].as_ref()).collect();
        let (brushes, rest): (Vec<Brush>, Vec<&Hull>) =
            hulls.into_par_iter().cancellable().partition_map(|hull| match &subjects[hull.member] {
                Subject::Brush(faces) if by_member.count(hull.bounds, MANY + 1) > MANY => {
                    rayon::iter::Either::Left(Brush { hull, faces })
                }
                _ => rayon::iter::Either::Right(hull),
            });
        let (cells, mut cells_of) = (cells(brushes), vec![SmallVec::new(); solids.len()]);
        for (number, cell) in (0..).zip(&cells) {
            cell.members.iter().for_each(|&member| cells_of[member].push(number));
        }
        Self { cells, cells_of, rest: Group::new(rest.into_iter()) }
    }

    /// The members that may hide what `member` has within `bounds`. None if it is not of the crowd.
    pub fn near(&self, member: usize, bounds: Aabb) -> Option<Vec<usize>> {
        let (cells, mut found) = (Some(&self.cells_of[member]).filter(|cells| !cells.is_empty())?, Vec::new());
        for group in cells.iter().map(|&cell| &self.cells[cell as usize]).chain([&self.rest]) {
            group.index.near(bounds, |at| found.push(group.members[at]));
        }
        if cells.len() > 1 {
            found.sort_unstable();
            found.dedup();
        }
        Some(found)
    }

    /// Whether it meets more brushes than the limit that no plane tells apart.
    pub fn is_piled(&self, hull: &Hull) -> bool {
        const MOST: usize = limits::CSG_NEIGHBOURS + 1;
        let mut cells = self.cells_of[hull.member].iter().map(|&cell| &self.cells[cell as usize]);
        cells.any(|cell| cell.members.len() > MOST && cell.index.count(hull.bounds, MOST + 1) > MOST)
    }
}

impl Group {
    fn new<'h, 'a: 'h>(hulls: impl Iterator<Item = &'h Hull<'a>> + Clone) -> Self {
        let members = hulls.clone().map(|hull| hull.member).collect();
        Self { members, index: Bvh::new(hulls.map(|hull| hull.bounds)) }
    }
}

fn cells(brushes: Vec<Brush>) -> Vec<Group> {
    let Some([front, back]) = divide(&brushes) else {
        return vec![Group::new(brushes.iter().map(|brush| brush.hull))];
    };
    drop(brushes);
    let (mut front, back) = rayon::join(|| cells(front), || cells(back));
    front.extend(back);
    front
}

/// The two sides of the first plane that parts a good share of the pairs.
fn divide<'h, 'a>(brushes: &[Brush<'h, 'a>]) -> Option<[Vec<Brush<'h, 'a>>; 2]> {
    let count = Some(brushes.len()).filter(|&count| count > FEW)?;
    // Multiples of the golden ratio start near the middle, and never keep in step with a pattern.
    let spread = || (1..).map(|step| brushes[((f64::from(step) * 0.618_034).fract() * count as f64) as usize]);
    let sample: Vec<Brush> = spread().take(SAMPLE).collect();
    let sides = spread().take(SAMPLE.min(count / 8)).flat_map(|brush| brush.hull.sides.iter().take(PLANES_PER_BRUSH));
    sides.map(|side| side.plane).find_map(|plane| split(&sample, plane).and_then(|_| split(brushes, plane)))
}

/// The brushes in front of `plane` and those behind it, unless over two thirds of the pairs would stay together.
fn split<'h, 'a>(brushes: &[Brush<'h, 'a>], plane: &Plane) -> Option<[Vec<Brush<'h, 'a>>; 2]> {
    let (mut front, mut back) = (Vec::new(), Vec::new());
    for brush in brushes {
        cancel::check();
        // One with a face in the plane can be pressed against a brush on the other side.
        let (mut is_in_front, mut is_behind) = (false, false);
        for split in brush.faces.iter().map(|face| face.classify(plane)) {
            is_in_front |= split != Split::Back;
            is_behind |= split != Split::Front;
        }
        front.extend(is_in_front.then_some(brush));
        back.extend(is_behind.then_some(brush));
    }
    let pairs = |brushes: &[Brush]| (brushes.len() as u64).pow(2);
    (3 * (pairs(&front) + pairs(&back)) <= 2 * pairs(brushes)).then_some([front, back])
}
