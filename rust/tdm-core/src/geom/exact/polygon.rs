//! Convex polygons bounded by planes, and cutting them.

use glam::DVec3;
use smallvec::SmallVec;

use super::Plane;

/// A corner, and the edge that leaves it.
#[derive(Debug, Clone, Copy)]
pub struct Corner<'a> {
    /// Rounded; the exact point is where the polygon's plane meets those of the two edges.
    pub position: DVec3,
    denominator: f64,
    /// A plane that meets the polygon's along the edge to the next corner. It may face either way.
    pub edge: &'a Plane,
}

/// A convex polygon with an area, counter-clockwise seen from the front of its plane.
#[derive(Debug, Clone)]
pub struct Polygon<'a> {
    pub plane: &'a Plane,
    pub corners: Corners<'a>,
}

type Corners<'a> = SmallVec<[Corner<'a>; 5]>;

/// Where a polygon lies with respect to a plane. Corners on the plane count for neither side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Front,
    Back,
    /// In the plane itself.
    On,
    Across,
}

impl<'a> Polygon<'a> {
    /// The polygon with these edges in counter-clockwise order. Each must meet the next in one point of `plane`.
    pub fn new(plane: &'a Plane, edges: &[&'a Plane]) -> Self {
        let (mut corners, mut before) = (Corners::new(), edges[edges.len() - 1]);
        for &edge in edges {
            corners.push(Corner::new([plane, std::mem::replace(&mut before, edge), edge], edge));
        }
        Self { plane, corners }
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = DVec3> + Clone {
        self.corners.iter().map(|corner| corner.position)
    }

    #[inline(always)]
    pub fn classify(&self, plane: &Plane) -> Split {
        let (mut highest, mut lowest, mut finest, error) = (f64::NEG_INFINITY, f64::INFINITY, 0.0, plane.error());
        for corner in &self.corners {
            let height = plane.height(corner.position);
            highest = if height > highest { height } else { highest };
            lowest = if height < lowest { height } else { lowest };
            finest = if corner.denominator > finest { corner.denominator } else { finest };
        }
        let (mut front, mut back) = (highest > error, lowest < -error);
        if (2.0 * error * finest >= 1.0) & ((highest.abs() <= error) | (lowest.abs() <= error)) {
            (front, back) = self.sides_reached(plane);
        }
        match (front, back) {
            (true, true) => Split::Across,
            (true, false) => Split::Front,
            (false, true) => Split::Back,
            (false, false) => Split::On,
        }
    }

    /// Keeps what is behind a plane that it lies [`Split::Across`], and returns what was in front.
    pub fn cut(&mut self, plane: &'a Plane) -> Self {
        let (mut back, mut front) = (Corners::new(), Corners::new());
        let (corners, first_side) = (&self.corners[..], self.side(0, plane));
        let mut side = first_side;
        for (index, corner) in corners.iter().enumerate() {
            let next = if index + 1 == corners.len() { first_side } else { self.side(index + 1, plane) };
            // On the plane, a corner is the end of one part and the start of the other.
            let is_in_front = if side == 0 { next > 0 } else { side > 0 };
            let (own, other) = if is_in_front { (&mut front, &mut back) } else { (&mut back, &mut front) };
            own.push(*corner);
            if side == 0 {
                other.push(Corner { edge: plane, ..*corner });
            } else if next == -side {
                let crossing = Corner::new([self.plane, corner.edge, plane], plane);
                own.push(crossing);
                other.push(Corner { edge: corner.edge, ..crossing });
            }
            side = next;
        }
        self.corners = back;
        Self { plane: self.plane, corners: front }
    }

    /// The three planes that meet in a corner.
    pub(super) fn planes_at(&self, index: usize) -> [&'a Plane; 3] {
        let before = index.checked_sub(1).unwrap_or(self.corners.len() - 1);
        [self.plane, self.corners[before].edge, self.corners[index].edge]
    }

    /// Whether any corner is in front of a plane, and whether any is behind it.
    #[inline(never)]
    fn sides_reached(&self, plane: &Plane) -> (bool, bool) {
        let sides = (0..self.corners.len()).map(|index| self.side(index, plane));
        sides.fold((false, false), |(front, back), side| (front | (side > 0), back | (side < 0)))
    }

    #[inline]
    fn side(&self, index: usize, plane: &Plane) -> i8 {
        let corner = &self.corners[index];
        let (height, error) = (plane.height(corner.position), plane.error());
        // The true height is a multiple of one over the denominator. If that step is wider than the doubt, it is 0.
        if height.abs() > error || 2.0 * error * corner.denominator < 1.0 {
            return i8::from(height > error) - i8::from(height < -error);
        }
        self.side_exactly(index, plane)
    }

    #[inline(never)]
    fn side_exactly(&self, index: usize, plane: &Plane) -> i8 {
        let planes = self.planes_at(index);
        if planes.contains(&plane) { 0 } else { plane.side_of_near(&Plane::meet_exactly(planes)) }
    }
}

impl<'a> Corner<'a> {
    /// Whether a coordinate that is rounded to a whole number is exactly that number.
    pub fn is_coarse(&self) -> bool {
        self.denominator <= f64::from(1 << 28)
    }

    fn new(planes: [&Plane; 3], edge: &'a Plane) -> Self {
        let (position, denominator) = Plane::meet(planes);
        Self { position, denominator, edge }
    }
}
