//! Builds `.tdm` maps as JSON, for benchmarks and tests. Lengths are in map units.

use base64::prelude::{BASE64_STANDARD, Engine};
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

/// A terrain at the origin, with cells of 32 units and a layer for each material.
pub fn height_field(id: u64, [nx, nz]: [u32; 2], materials: &[&str], height: impl Fn(u32, u32) -> f32) -> Value {
    json!({
        "id": id, "type": "terrain", "origin": reals([0; 3]), "resolution": [nx, nz], "cell_size": 32.0,
        "heights": grid_bytes([nx, nz], |i, j| height(i, j).to_le_bytes()),
        "layers": Vec::from_iter(materials.iter().map(|material| json!({"material": material}))),
    })
}

/// A terrain's `heights`, `splat` or `holes`.
pub fn grid_bytes<const N: usize>([nx, nz]: [u32; 2], bytes: impl Fn(u32, u32) -> [u8; N]) -> String {
    BASE64_STANDARD.encode(Vec::from_iter((0..nx * nz).flat_map(|index| bytes(index % nx, index / nx))))
}

/// A set of props. An instance is an index into `sources`, a position, three angles and a scale.
pub fn scatter(id: u64, name: &str, sources: &[&str], instances: impl IntoIterator<Item = [f64; 8]>) -> Value {
    let items = Vec::from_iter(sources.iter().map(|source| json!({"source": source})));
    json!({"id": id, "type": "scatter", "name": name, "items": items, "instances": Vec::from_iter(instances)})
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
