//! Builds `.tdm` maps as JSON, for benchmarks and tests. Lengths are in map units.

use serde_json::{Value, json};

/// A map with one layer, whose id is 1.
pub fn map(children: impl IntoIterator<Item = Value>) -> Value {
    json!({"format": "trenchdot-map", "version": 1, "layers": [layer(1, "Default", children)]})
}

/// A layer that is exported.
pub fn layer(id: u64, name: &str, children: impl IntoIterator<Item = Value>) -> Value {
    json!({"id": id, "type": "layer", "name": name, "color": "#ffffffff", "children": Vec::from_iter(children)})
}

/// A group.
pub fn group(id: u64, name: &str, children: impl IntoIterator<Item = Value>) -> Value {
    json!({"id": id, "type": "group", "name": name, "children": Vec::from_iter(children)})
}

/// A point entity, or with `children` added a brush entity.
pub fn entity(id: u64, classname: &str, origin: [i32; 3], properties: Value) -> Value {
    json!({"id": id, "type": "entity", "classname": classname, "origin": reals(origin), "properties": properties})
}

/// An unturned instance of a prefab.
pub fn instance(id: u64, path: &str, origin: [i32; 3]) -> Value {
    json!({"id": id, "type": "instance", "path": path, "origin": reals(origin), "angles": reals([0; 3])})
}

/// A box brush, textured along the world's axes at one texel per unit.
pub fn cuboid(id: u64, min: [i32; 3], max: [i32; 3], material: &str) -> Value {
    // Bits 0, 1 and 2 of a corner's index choose the far side in x, y and z.
    const FACES: [([u32; 4], [i32; 3], [i32; 3]); 6] = [
        ([1, 3, 7, 5], [0, 0, -1], [0, -1, 0]),
        ([0, 4, 6, 2], [0, 0, 1], [0, -1, 0]),
        ([2, 6, 7, 3], [1, 0, 0], [0, 0, 1]),
        ([0, 1, 5, 4], [1, 0, 0], [0, 0, 1]),
        ([4, 5, 7, 6], [1, 0, 0], [0, -1, 0]),
        ([0, 2, 3, 1], [-1, 0, 0], [0, -1, 0]),
    ];
    let corner = |index: usize| reals([0, 1, 2].map(|axis| [min, max][(index >> axis) & 1][axis]));
    let faces = FACES.map(|(indices, u, v)| {
        let uv = json!({
            "u_axis": reals(u), "v_axis": reals(v), "offset": [0.0, 0.0], "scale": [1.0, 1.0], "rotation": 0.0,
        });
        json!({"indices": indices, "material": material, "uv": uv})
    });
    json!({"id": id, "type": "brush", "vertices": Vec::from_iter((0..8).map(corner)), "faces": faces})
}

/// A node or a map with some keys added or replaced.
pub fn with(mut object: Value, keys: Value) -> Value {
    for (key, value) in keys.as_object().expect("the keys are an object") {
        object[key] = value.clone();
    }
    object
}

fn reals(vector: [i32; 3]) -> [f64; 3] {
    vector.map(f64::from)
}
