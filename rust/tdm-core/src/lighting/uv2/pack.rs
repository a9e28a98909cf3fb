//! Packing slots into an atlas in n log n time.
//!
//! Packing crates fill a bin of a given size with solid rectangles. Here the size is the result, and each slot that is
//! placed brings free space of its own.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use crate::cancel;
use glam::{UVec2, Vec2Swizzles};

/// Widths to try, as shares of a square's. Few slots pack unevenly, and are cheap to pack again.
const WIDTHS: [f64; 12] = [1.0, 0.9, 1.1, 0.8, 1.2, 0.7, 1.35, 0.6, 1.5, 0.5, 1.75, 2.0];
const RETRY_BUDGET: usize = 2000;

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
    fn in_atlas(self, offset: UVec2) -> UVec2 {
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
    let taken = |slot: &Slot| area(slot.size) - slot.vacancies.iter().map(|rect| area(rect.size)).sum::<u64>() / 2;
    let square = (slots.iter().map(taken).sum::<u64>() as f64 * 1.05).sqrt();
    let widest = slots.iter().map(|slot| slot.size.x).max().unwrap_or(0);
    let attempt =
        |share: &f64| pack_to_width(slots, order.iter().map(|&(_, index)| index), widest.max((square * share) as u32));
    let retries = WIDTHS[1..].iter().take(RETRY_BUDGET / slots.len().max(1)).map(attempt);
    retries.fold(attempt(&WIDTHS[0]), |best, next| std::cmp::min_by_key(best, next, |atlas| area(atlas.size)))
}

/// Puts each slot, highest first, in the shortest room that holds it, or else on a new shelf.
fn pack_to_width(slots: &[Slot], order: impl Iterator<Item = usize>, width: u32) -> Atlas {
    let mut atlas = Atlas { size: UVec2::ZERO, spots: vec![Spot::default(); slots.len()] };
    let mut rooms = Rooms { lowest: slots.iter().map(|slot| slot.size.y).min().unwrap_or(0), ..Rooms::default() };
    for index in order {
        cancel::check();
        let Slot { size, ref vacancies } = slots[index];
        let shelf = (Spot { corner: UVec2::new(0, atlas.size.y), is_turned: false }, UVec2::new(width, size.y));
        let (spot, room) = rooms.take(size).unwrap_or(shelf);
        atlas.spots[index] = spot;
        atlas.size = atlas.size.max(spot.corner + spot.in_atlas(size));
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
    atlas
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
