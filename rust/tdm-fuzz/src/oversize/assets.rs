//! The limits of textures, archives, scripts and definitions.

use tdm_core::limits;
use xtask::func_godot::resource;
use xtask::game_files::{self, field, pak, palette, pcx, pk3, png, wal, words};
use xtask::quake::{block, entity};

use super::maps::{LIGHT, json_map};
use super::worlds::baked;
use super::{Case, Files, case, padded, project};

const SIDE: usize = limits::IMAGE_SIDE;
const STAGE: &str = "{\nmap $whiteimage\n}\n";

pub const CASES: &[Case] = &[
    case("WAD texture", "sides run", |past| wad(limits::WAD_TEXTURE_SIDE + past, &["big"], 1)).quick_to_refuse(),
    case("WAD textures that share bytes", "overlaps too many", |past| {
        wad(1024, &["a", "b", "c", "d", "e"][..limits::WAD_PIXELS_PER_BYTE + past], 1)
    }),
    case("frames of a sequence", "stands still", |past| {
        wad((limits::FRAME_PIXELS / 2).isqrt() + past, &["+0a", "+1a"], 2)
    })
    .partial(),
    case("named WADs", "no material", |past| {
        // A WAD that the map does not name is not looked into while all that it names are there.
        let names = Vec::from_iter((0..limits::NAMED_WADS + past).map(|n| format!("{n}.wad")));
        let content =
            |name: &String| game_files::wad("WAD3", &[(if names.last() == Some(name) { "a" } else { "b" }, [1, 2])]);
        let wads = names.iter().map(|name| (name.clone(), content(name))).collect();
        [level("Half-Life", &[("wad", &names.join(";"))], &["a"]), wads].concat()
    })
    .quick(),
    case("searched folders", "damaged.pak", |past| {
        let folders = (1..limits::SEARCHED_FOLDERS + past).map(|n| (format!("{n}/"), Vec::new())).collect();
        [level("Quake 3", &[], &["a"]), folders, project([("last/damaged.pak", "damaged".into())])].concat()
    })
    .silent(),
    case("files of a .pak", "more than 500000 files", |past| many_files("a.pak", pak, past)),
    case("files of a .pk3", "more than 500000 files", |past| many_files("a.pk3", pk3, past)),
    case("file in an archive", "unpacks to more", |past| {
        packed("a", &padded(png([1, 1], &[0; 3]), limits::PACKED_FILE_BYTES as usize + past))
    }),
    case("path in an archive", "no material", |past| {
        packed(&"a".repeat(limits::PACKED_PATH_BYTES - "textures/.png".len() + past), &png([1, 1], &[0; 3]))
    })
    .quick(),
    case("image in an archive", "sides run", |past| packed("a", &png([(SIDE + past) as u32; 2], &[0; 3]))),
    case(".wal", "sides run", |past| wals(SIDE + past, 1)),
    case(".pcx", "sides run", |past| {
        // Each pair of bytes is a run of 32 pixels.
        let image = pcx([SIDE + past, SIDE], &[0xE0, 1].repeat(SIDE * (SIDE / 32 + past)));
        [level("Quake 2", &[], &["a"]), project([("textures/a.pcx", image)])].concat()
    }),
    case("decoded pixels", "pixels in all", |past| wals(2048, (limits::DECODED_PIXELS >> 22) as usize + past))
        .partial(),
    case("shader script", "so it is not read", |past| shaders([large_script(limits::SCRIPT_BYTES + past)]))
        .quick_to_refuse(),
    case(".mat script", "so it is not read", |past| {
        let script = "{ material b bump 2 }\n".repeat(limits::SCRIPT_BYTES / 24);
        let script = project([("materials/level.mat", padded(script, limits::SCRIPT_BYTES + past))]);
        [level("UFO:AI", &[], &["a"]), script].concat()
    }),
    case(".rad file", "so it is not read", |past| {
        let lights = padded("a 255 255 255 100\n".repeat(limits::SCRIPT_BYTES / 20), limits::SCRIPT_BYTES + past);
        [level("Half-Life", &[], &["a"]), project([("lights.rad", lights)])].concat()
    }),
    case("all scripts", "MiB in all", |past| {
        let full = vec![large_script(limits::SCRIPT_BYTES); limits::ALL_SCRIPT_BYTES / limits::SCRIPT_BYTES];
        shaders([full, vec![vec![b' '; past]]].concat())
    }),
    case("stages of a script", "more than 8 stages", |past| script(&STAGE.repeat(limits::SCRIPT_STAGES + past)))
        .quick(),
    case("moves of a stage", "more than 8 ways", |past| {
        script(&STAGE.replace('}', &("tcMod scroll 1 1\n".repeat(limits::STAGE_MOVES + past) + "}")))
    })
    .quick(),
    case("frames of a stage", "absent", |past| {
        script(&format!("{{\nanimMap 1 {}absent.png\n}}\n", "textures/a.png ".repeat(limits::FRAMES - 1 + past)))
    })
    .silent()
    .quick(),
    case("suns of a sky", "1001 suns", |past| {
        // Dark suns do not count towards the limit of a bake, which the last sun of the last sky passes.
        let (most, suns) =
            (limits::SCRIPT_SUNS, |strength, count| format!("sun 1 1 1 {strength} 0 45\n").repeat(count));
        let (full, rest) = (limits::BAKED_SUNS / most, limits::BAKED_SUNS % most + 1);
        let inside = |n| if n < full { suns(1, most) } else { suns(0, most - rest + past) + &suns(1, rest) };
        let mut files =
            shaders([String::from_iter((0..=full).map(|n| format!("textures/{n}\n{{\n{}}}\n", inside(n)))).into()]);
        let names = Vec::from_iter((0..=full).map(|n| n.to_string()));
        files[0] = level("Quake 3", &[], &Vec::from_iter(names.iter().map(String::as_str).chain(["a"]))).remove(0);
        [files, baked("level.map")].concat()
    })
    .silent(),
    case("FGD depth", "bases deep", |past| {
        let depth = limits::FGD_DEPTH + past;
        let chain = (0..depth).map(|n| format!("@BaseClass base(c{}) = c{n} []\n", n + 1));
        fgd([String::from_iter(chain) + &format!("@BaseClass = c{depth} []")])
    })
    .quick_to_refuse(),
    case("FGD includes", "includes are more", |past| {
        let includes = (0..limits::FGD_DEPTH + past).map(|n| format!("@include \"{}.fgd\"\n", n + 1));
        fgd(includes.chain(["@PointClass = last []".into()]))
    })
    .quick(),
    case("FGD inheritance", "inherited", |past| {
        let users = (0..255 + past).map(|n| format!("@PointClass base(big) = c{n} []\n"));
        fgd([format!("@BaseClass = big [ key(string) : \"{}\" ]\n{}", "x".repeat(1 << 20), String::from_iter(users))])
    })
    .quick_to_refuse(),
    case("func_godot's lists", "nest more than", |past| {
        let depth = limits::FGD_DEPTH + past;
        let bases = |n| if n < depth { format!("base_fgd_files = [<{}.tres>]", n + 1) } else { String::new() };
        let lists = (0..=depth).map(|n| (format!("{n}.tres"), resource("fgd_file", &bases(n)).into())).collect();
        let settings = project([
            ("project.godot", "[tdm]\nfunc_godot_settings=\"res://settings.tres\"\n".into()),
            ("settings.tres", resource("map_settings", "entity_fgd = <0.tres>").into()),
        ]);
        [level("Quake", &[], &[]), settings, lists].concat()
    })
    .quick(),
];

/// A map of one of the games, with a box for each texture.
pub fn level(game: &str, keys: &[(&str, &str)], textures: &[&str]) -> Files {
    let boxes = (0..).step_by(32).zip(textures).map(|(x, name)| block([x, 0, 0], [x + 16, 16, 16], name));
    project([("level.map", format!("// Game: {game}\n{}", entity("worldspawn", keys, &Vec::from_iter(boxes))).into())])
}

/// The textures take turns at `lumps` images.
fn wad(side: usize, names: &[&str], lumps: usize) -> Files {
    let lump = [vec![0; 16], words(&[side, side, 40, 0, 0, 0]), vec![1; side * side]].concat();
    let entry = |(n, name): (usize, &&str)| {
        [words(&[12 + n % lumps * lump.len(), lump.len(), lump.len(), 0x44]), field(name, 16)].concat()
    };
    let entries = names.iter().enumerate().flat_map(entry).collect();
    let archive = [b"WAD2".to_vec(), words(&[names.len(), 12 + lumps * lump.len()]), lump.repeat(lumps), entries];
    let files = project([("big.wad", archive.concat()), ("palette.lmp", palette())]);
    [level("Quake", &[("wad", "big.wad")], names), files].concat()
}

fn wals(side: usize, count: usize) -> Files {
    let names = Vec::from_iter((0..count).map(|n| n.to_string()));
    let images = (0..).zip(&names).map(|(n, name)| (format!("textures/{name}.wal"), wal([side; 2], n, [0; 3])));
    let map = level("Quake 2", &[], &Vec::from_iter(names.iter().map(String::as_str)));
    [map, images.collect(), project([("pics/colormap.pcx", pcx([2, 1], &[0, 0]))])].concat()
}

fn many_files(name: &str, pack: fn(&[game_files::Packed]) -> Vec<u8>, past: usize) -> Files {
    let paths = Vec::from_iter((0..limits::PACKED_FILES as usize + past).map(|n| format!("textures/{n}.png")));
    let image = png([1, 1], &[0; 3]);
    let content = |n| if n == 0 { &image[..] } else { &[] };
    let archive = pack(&Vec::from_iter(paths.iter().enumerate().map(|(n, path)| (path.as_str(), content(n)))));
    [level("Quake 3", &[], &["0"]), project([(name, archive)])].concat()
}

fn packed(texture: &str, image: &[u8]) -> Files {
    [level("Quake 3", &[], &[texture]), project([("a.pk3", pk3(&[(&format!("textures/{texture}.png"), image)]))])]
        .concat()
}

fn large_script(length: usize) -> Vec<u8> {
    padded("textures/a/b { { map $lightmap } }\n".repeat(length / 40), length)
}

fn shaders(scripts: impl IntoIterator<Item = Vec<u8>>) -> Files {
    let scripts = scripts.into_iter().enumerate().map(|(n, script)| (format!("scripts/{n}.shader"), script));
    [level("Quake 3", &[], &["a"]), scripts.collect(), project([("textures/a.png", png([1, 1], &[0; 3]))])].concat()
}

fn script(inside: &str) -> Files {
    shaders([format!("textures/a\n{{\n{inside}}}\n").into()])
}

/// The project names the first.
fn fgd(texts: impl IntoIterator<Item = String>) -> Files {
    let settings = project([("project.godot", "[tdm]\nfgd_files=PackedStringArray(\"res://0.fgd\")\n".into())]);
    let files = texts.into_iter().enumerate().map(|(n, text)| (format!("{n}.fgd"), text.into()));
    [json_map(LIGHT), settings, files.collect()].concat()
}
