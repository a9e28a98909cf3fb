//! The text of small Quake maps.

/// An entity with these keys and brushes.
pub fn entity(classname: &str, keys: &[(&str, &str)], brushes: &[String]) -> String {
    let keys = String::from_iter(keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")));
    format!("{{\n\"classname\" \"{classname}\"\n{keys}{}}}\n", brushes.concat())
}

/// A box between two corners.
pub fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> String {
    brush(min, max, texture, "")
}

/// The same with the content flags, surface flags and value of Quake 2 and UFO:AI.
pub fn flagged(min: [i32; 3], max: [i32; 3], texture: &str, [contents, surface, value]: [u32; 3]) -> String {
    brush(min, max, texture, &format!(" {contents} {surface} {value}"))
}

fn brush(min: [i32; 3], max: [i32; 3], texture: &str, flags: &str) -> String {
    let side = |corner: [i32; 3], axes: [usize; 2]| {
        let point = |axis: usize| {
            let [x, y, z] = [0, 1, 2].map(|along| corner[along] + i32::from(along == axis));
            format!("( {x} {y} {z} )")
        };
        format!("{} {} {} {texture} 0 0 0 1 1{flags}\n", point(3), point(axes[0]), point(axes[1]))
    };
    let sides = [[1, 2], [2, 0], [0, 1]].map(|[a, b]| side(min, [a, b]) + &side(max, [b, a]));
    format!("{{\n{}}}\n", sides.concat())
}

/// Six walls, 16 thick, around the space between two corners: the low and the high one along X, then Y, then Z.
pub fn room(min: [i32; 3], max: [i32; 3], texture: &str) -> Vec<String> {
    let wall = |index: usize| {
        let (axis, mut from, mut to) = (index / 2, min.map(|at| at - 16), max.map(|at| at + 16));
        if index.is_multiple_of(2) {
            to[axis] = min[axis]
        } else {
            from[axis] = max[axis]
        }
        block(from, to, texture)
    };
    (0..6).map(wall).collect()
}
