//! What a compiled level needs to be lit: second UVs, baked light, and lamps within the renderer's limits.

pub mod budget;
pub mod stored;
mod uv2;

use rayon::prelude::*;

use crate::compile::CompiledLevel;
use crate::options::Options;
use crate::scene::Value;
use crate::threads;
use budget::Fades;
use stored::StoredBake;

/// The outcome of this stage, besides the second UVs in the level's meshes.
pub struct Lighting {
    pub lightmap: Option<Lightmap>,
    pub fades: Fades,
}

/// Baked light for the meshes whose second UVs lead into it, as the properties of a `LightmapGIData`.
pub struct Lightmap {
    pub textures: Value,
    pub shadow_mask: Option<Value>,
    pub probes: Option<Value>,
}

/// Lights `level`, with the bake that its map brings if there is one.
pub fn light(level: &mut CompiledLevel, stored: Option<StoredBake>, options: &Options) -> Lighting {
    if options.lightmap_uv2 {
        let cells = Vec::from_iter(level.cells_mut().filter(|cell| !cell.mesh.is_baked()));
        threads::run(|| cells.into_par_iter().with_max_len(1).for_each(|cell| uv2::unwrap(cell, options)));
    }
    Lighting { lightmap: stored.map(|stored| stored.lightmap(level, options)), fades: Fades::find(level, options) }
}
