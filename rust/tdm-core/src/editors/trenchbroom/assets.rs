//! The files beside TrenchBroom's configuration. It lays their `assets` folder under the project's own files.

use crate::assets::materials::any_palette;
use crate::editors::Game;
use crate::host::{Host, paths};

pub const FOLDER: &str = "assets";
pub const ICON: &str = "tdm_icon.png";
/// TrenchBroom shows no texture at all if its palette is missing, so there is always one.
pub const PALETTE: &str = "tdm_palette.lmp";
/// What a new map starts as, with and without Valve's texture axes. Its worldspawn says that it is ours.
pub const NEW_MAPS: [&str; 2] = ["tdm_valve.map", "tdm_standard.map"];

macro_rules! images {
    ($($folder:literal $name:literal),*) => {
        [$((concat!($folder, "/", $name, ".png"), include_bytes!(concat!("images/", $name, ".png")) as &[u8])),*]
    };
}

/// The tool textures, and pictures of the measuring grids that a build makes by itself.
const TEXTURES: [(&str, &[u8]); 12] = images![
    "special" "clip", "special" "hint", "special" "occluder", "special" "origin", "special" "skip", "special" "sky",
    "special" "trigger", "dev" "blue", "dev" "dark", "dev" "green", "dev" "grey", "dev" "orange"
];

/// Each with its path in [`FOLDER`].
pub fn all(game: &Game, host: &dyn Host) -> Vec<(String, Vec<u8>)> {
    let mut files = vec![
        (ICON.into(), include_bytes!("images/icon.png").into()),
        (PALETTE.into(), any_palette(host).as_flattened().into()),
        (NEW_MAPS[0].into(), include_bytes!("valve.map").into()),
        (NEW_MAPS[1].into(), include_bytes!("standard.map").into()),
    ];
    let in_folder = |name| Some(paths::join(&game.texture_folder, name)?.strip_prefix(paths::ROOT)?.to_owned());
    files.extend(TEXTURES.iter().filter_map(|&(name, image)| Some((in_folder(name)?, image.into()))));
    files
}
