//! Every size past which input is refused. `docs/limits.md` lists the same figures.

/// Bytes in one map file.
pub const FILE_BYTES: u64 = 512 << 20;
/// Bytes that the chunks of one binary map may unpack to.
pub const UNPACKED_BYTES: u64 = 1 << 30;
/// Levels of layers, groups and entities inside each other.
pub const NODE_DEPTH: usize = 60;
/// Levels of instances inside each other.
pub const INSTANCE_DEPTH: usize = 8;
/// Values that all the instances of one build may add.
pub const INSTANCE_VALUES: u64 = 2_097_152;
/// The highest node id. Prefab occurrences are added on top and the sum must fit Godot's `int`.
pub const NODE_ID: u64 = 1 << 62;
/// Faces of one brush.
pub const BRUSH_FACES: usize = 4096;
/// Distance from the origin along any axis, in map units.
pub const COORDINATE: f64 = 1_048_576.0;
/// Vertices of one terrain.
pub const TERRAIN_VERTICES: u64 = 4097 * 4097;
/// Nodes in one scene. A packed scene cannot address more than 2^18 names.
pub const SCENE_NODES: usize = 250_000;
