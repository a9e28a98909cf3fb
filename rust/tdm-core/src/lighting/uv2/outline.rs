//! The tightest box around a chart.

use glam::Vec2;

use super::PADDING;

/// A hull with more edges is nearly round, so only this many are tried.
const MOST_TURNS: usize = 32;

/// Buffers that serve one chart after another.
#[derive(Default)]
pub struct Outline {
    points: Vec<Vec2>,
    hull: Vec<Vec2>,
}

/// A box at any angle.
pub struct TurnedBox {
    turn: Vec2,
    min: Vec2,
    pub size: Vec2,
}

impl TurnedBox {
    fn around(points: &[Vec2], along: Vec2) -> Self {
        let turn = Vec2::new(along.x, -along.y);
        let turned = points.iter().map(|&point| turn.rotate(point));
        let (min, max) = turned.fold((Vec2::MAX, Vec2::MIN), |(min, max), point| (min.min(point), max.max(point)));
        Self { turn, min, size: max - min }
    }

    /// A point measured from the box's corner along its sides.
    pub fn local(&self, point: Vec2) -> Vec2 {
        self.turn.rotate(point) - self.min
    }
}

impl Outline {
    /// The box that is smallest with its padding, lying on its long side.
    pub fn tightest_box(&mut self, points: impl Iterator<Item = Vec2>) -> TurnedBox {
        self.wrap(points);
        let edges = self.hull.windows(2).step_by(self.hull.len() / MOST_TURNS + 1);
        let boxes = edges.map(|edge| (edge[1] - edge[0]).normalize_or(Vec2::X)).map(|along| {
            let size = TurnedBox::around(&self.hull, along).size;
            ((size + 2.0 * PADDING).element_product(), if size.x < size.y { along.perp() } else { along })
        });
        let along = boxes.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::X, |(_, along)| along);
        TurnedBox::around(&self.points, along)
    }

    /// The convex hull by Andrew's monotone chain. It ends on its first point.
    fn wrap(&mut self, points: impl Iterator<Item = Vec2>) {
        self.points.clear();
        self.points.extend(points.map(|point| point + Vec2::ZERO));
        self.points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        self.hull.clear();
        for _half in 0..2 {
            self.hull.pop();
            let start = self.hull.len();
            for &point in &self.points {
                while matches!(self.hull[start..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                    self.hull.pop();
                }
                self.hull.push(point);
            }
            self.points.reverse();
        }
    }
}
