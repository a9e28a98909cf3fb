//! Packing slots into an atlas in n log n time.
//!
//! Packing crates fill a bin of a given size with solid rectangles. Here the size is the result, and each slot that is
//! placed brings free space of its own.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::f64::consts::GOLDEN_RATIO;

use glam::{UVec2, Vec2Swizzles};

use super::LARGEST_SIDE;
use crate::cancel;

/// Packing again is worth placing one slot for this many texels that lie unused.
const WASTE_PER_PLACING: u64 = 12;
/// Many slots pack evenly anyway, so all retries together place no more than this.
const MOST_PLACINGS: u64 = 6000;
const MOST_RETRIES: u64 = 256;
/// Retries go up to this many times wider or narrower than a square.
const WIDTH_RANGE: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Rect {
    pub corner: UVec2,
    pub size: UVec2,
}

/// A chart's padded box, lying on its long side.
pub struct Slot {
    pub size: UVec2,
    pub vacancies: Vec<Rect>,
}

/// Where a slot goes.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub corner: UVec2,
    /// Whether its x and y change places.
    pub is_turned: bool,
}

impl Spot {
    pub fn in_atlas(self, offset: UVec2) -> UVec2 {
        if self.is_turned { offset.yx() } else { offset }
    }
}

pub struct Atlas {
    /// Cropped to the slots.
    pub size: UVec2,
    /// One for each slot.
    pub spots: Vec<Spot>,
}

pub fn pack(slots: &[Slot]) -> Atlas {
    let mut order: Vec<_> =
        slots.iter().enumerate().map(|(at, slot)| (Reverse((slot.size.y, slot.size.x)), at)).collect();
    order.sort_unstable();
    let area = |size: UVec2| size.as_u64vec2().element_product();
    let boxes: u64 = slots.iter().map(|slot| area(slot.size)).sum();
    let vacant: u64 = slots.iter().flat_map(|slot| &slot.vacancies).map(|rect| area(rect.size)).sum();
    let square = ((boxes - vacant / 2) as f64 * 1.05).sqrt();
    let largest = slots.iter().map(|slot| slot.size).fold(UVec2::ONE, UVec2::max);
    let attempt =
        |width, is_turned, rival| pack_to_width(slots, order.iter().map(|&(_, index)| index), width, is_turned, rival);
    let first = attempt(largest.x.max(square as u32), false, None).expect("only a rival ends an attempt");
    // A few large slots pack unevenly, and are cheap to pack again.
    let waste = area(first.size).saturating_sub(boxes - vacant);
    let retries = ((waste / WASTE_PER_PLACING).min(MOST_PLACINGS) / slots.len().max(1) as u64).min(MOST_RETRIES);
    let retry = |best: Atlas, number: u64| {
        let is_turned = number % 2 == 1;
        let least = f64::from(if is_turned { largest.y } else { largest.x }).max(square / WIDTH_RANGE);
        // Steps of the golden ratio cover the range evenly wherever they stop.
        let share = (0.5 + (number / 2) as f64 * GOLDEN_RATIO).fract();
        attempt((least * (square * WIDTH_RANGE / least).max(1.0).powf(share)) as u32, is_turned, Some(best.size))
            .unwrap_or(best)
    };
    (0..retries).fold(first, retry)
}

/// An atlas with too long a side would cost density, which counts for more than its area.
fn cost(size: UVec2) -> (u32, u64) {
    (size.max_element().max(LARGEST_SIDE as u32), size.as_u64vec2().element_product())
}

/// Puts each slot, highest first, in the shortest room that holds it, or else on a new shelf, where it stands
/// upright if `is_turned`.
/// It gives up once it cannot beat an atlas of the size `rival`.
fn pack_to_width(
    slots: &[Slot],
    order: impl Iterator<Item = usize>,
    width: u32,
    is_turned: bool,
    rival: Option<UVec2>,
) -> Option<Atlas> {
    let mut atlas = Atlas { size: UVec2::ZERO, spots: vec![Spot::default(); slots.len()] };
    let mut rooms = Rooms { lowest: slots.iter().map(|slot| slot.size.y).min().unwrap_or(0), ..Rooms::default() };
    for index in order {
        cancel::check();
        let Slot { size, ref vacancies } = slots[index];
        let shelf = Spot { corner: UVec2::new(0, atlas.size.y), is_turned };
        let shelf = (shelf, if is_turned { size.with_y(width) } else { size.with_x(width) });
        let (spot, room) = rooms.take(size).unwrap_or(shelf);
        atlas.spots[index] = spot;
        atlas.size = atlas.size.max(spot.corner + spot.in_atlas(size));
        if rival.is_some_and(|rival| cost(atlas.size) >= cost(rival)) {
            return None;
        }
        // The corner that the slot leaves goes to the remainder that it makes larger.
        let rest = room - size;
        let (beside, below) = if rest.x * room.y > rest.y * room.x { (room.y, size.x) } else { (size.y, room.x) };
        let remainders = [
            Rect { corner: UVec2::new(size.x, 0), size: UVec2::new(rest.x, beside) },
            Rect { corner: UVec2::new(0, size.y), size: UVec2::new(below, rest.y) },
        ];
        for rect in remainders.iter().chain(vacancies) {
            rooms.add(spot.corner + spot.in_atlas(rect.corner), spot.in_atlas(rect.size), size.y);
        }
    }
    Some(atlas)
}

/// Free rectangles, each seen lying on its long side. Slots only get lower, so a room that is high enough stays so.
#[derive(Default)]
struct Rooms {
    all: Vec<(Spot, UVec2)>,
    too_low: BinaryHeap<(u32, u32)>,
    by_length: BTreeSet<(u32, u32)>,
    /// The height of the lowest slot.
    lowest: u32,
}

impl Rooms {
    /// No slot to come is higher than `highest`.
    fn add(&mut self, corner: UVec2, size: UVec2, highest: u32) {
        if size.min_element() >= self.lowest {
            let spot = Spot { corner, is_turned: size.y > size.x };
            let index = self.all.len() as u32;
            match size.min_element() >= highest {
                true => _ = self.by_length.insert((size.max_element(), index)),
                false => self.too_low.push((size.min_element(), index)),
            }
            self.all.push((spot, spot.in_atlas(size)));
        }
    }

    fn take(&mut self, size: UVec2) -> Option<(Spot, UVec2)> {
        while let Some(&(_, index)) = self.too_low.peek().filter(|&&(height, _)| height >= size.y) {
            self.too_low.pop();
            self.by_length.insert((self.all[index as usize].1.x, index));
        }
        let key @ (_, index) = *self.by_length.range((size.x, 0)..).next()?;
        self.by_length.remove(&key);
        Some(self.all[index as usize])
    }
}
