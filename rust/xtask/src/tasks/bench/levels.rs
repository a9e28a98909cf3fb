//! Real levels from the corpus, made equally readable for every importer.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use xtask::project::Project;

use super::{Case, Compile, Rivals, cli};

const PEER_LEVELS: [&str; 5] =
    ["quake/e1m1", "quake/e3m5", "librequake/lq_e1m5", "ufoai/c2_main", "openarena/islandctf5"];
const COMPILED_LEVELS: [&str; 6] =
    ["quake/e1m1", "quake/start", "quake/dm4", "librequake/lqdm12", "librequake/lq_e1m5", "librequake/lq_e0m1"];

/// A way to import every level.
#[derive(Clone, Copy)]
struct Variant {
    folder: &'static str,
    import_options: &'static [&'static str],
    levels: &'static [&'static str],
    /// Whether the peers build it too, and whether they unwrap lightmap UVs.
    peers: bool,
    uv2: bool,
    compile: Option<Compile>,
    /// The flags of `tdm convert`, to import the level as a `.tdm`.
    convert: Option<&'static [&'static str]>,
}

const PLAIN: Variant = Variant {
    folder: "map",
    import_options: &[r#"lighting/bake="off""#],
    levels: &PEER_LEVELS,
    peers: true,
    uv2: false,
    compile: None,
    convert: None,
};
const COMPILED: Variant = Variant { levels: &COMPILED_LEVELS, peers: false, ..PLAIN };
const VARIANTS: &[Variant] = &[
    PLAIN,
    Variant { folder: "unlit", compile: Some(Compile::Geometry), ..COMPILED },
    Variant { folder: "baked", import_options: &[], compile: Some(Compile::Lit), ..COMPILED },
    Variant {
        folder: "uv2",
        import_options: &[r#"lighting/bake="off""#, "geometry/lightmap_uv2=true"],
        uv2: true,
        ..PLAIN
    },
    Variant { folder: "as_json", peers: false, convert: Some(&["--json"]), ..PLAIN },
    Variant { folder: "as_binary", peers: false, convert: Some(&[]), ..PLAIN },
];

pub fn cases(corpus: &Path) -> Vec<Case> {
    let file = |level: &str| corpus.join(format!("map/{level}.map"));
    let levels: BTreeSet<&str> = PEER_LEVELS.into_iter().chain(COMPILED_LEVELS).collect();
    let absent = Vec::from_iter(levels.into_iter().filter(|level| !file(level).is_file()));
    for level in &absent {
        println!("Skipped: {} is absent.", file(level).display());
    }
    let case = |variant: Variant, level: &str| {
        let (original, source) = (file(level), format!("{}/{level}.map", variant.folder));
        let Variant { peers, uv2, compile, .. } = variant;
        Case {
            map: variant.convert.map_or(source.clone(), |_| format!("{}/{level}.tdm", variant.folder)),
            import_options: variant.import_options,
            rivals: Some(Rivals { source: source.clone(), peers, uv2, compile }),
            prepare: Box::new(move |project, map| {
                prepare(project, &original, &source)?;
                variant.convert.map_or(Ok(()), |flags| cli::convert(&project.path(&source), &project.path(map), flags))
            }),
        }
    };
    let present = |variant: &Variant| variant.levels.iter().filter(|level| !absent.contains(level));
    VARIANTS.iter().flat_map(|variant| present(variant).map(|level| case(*variant, level))).collect()
}

fn prepare(project: &Project, original: &Path, path: &str) -> Result<()> {
    let (text, textures) = lower_textures(&String::from_utf8_lossy(&fs::read(original)?));
    for name in textures {
        // The peers look for the name as it is, but Windows allows no star in one.
        let name = if cfg!(windows) { name.replace('*', "") } else { name };
        project.png(&format!("textures/{name}.png"), [64, 64], [128, 128, 128, 255])?;
    }
    project.write(path, text)
}

/// The map with its texture names in lower case, since func_godot stops at `CLIP`, and those names.
fn lower_textures(map: &str) -> (String, BTreeSet<String>) {
    let (mut text, mut names) = (String::new(), BTreeSet::new());
    for line in map.split_inclusive('\n') {
        match texture(line.trim()) {
            Some(name) => {
                text += &line.to_lowercase();
                names.insert(name.to_lowercase());
            }
            None => text += line,
        }
    }
    (text, names)
}

/// The name after a face's three points, or the one that a patch has on a line of its own.
fn texture(line: &str) -> Option<&str> {
    let name = match line.starts_with('(') {
        true => line.splitn(4, ')').nth(3)?.split_whitespace().next()?,
        false => line,
    };
    let is_syntax = ["", "{"].contains(&name) || name.starts_with(['(', ')', '}', '"', '/']) || name.contains("Def");
    (!is_syntax).then_some(name)
}

#[test]
fn only_texture_names_are_lowered() {
    let map = |face: &str, patch: &str| {
        format!(
            "// A\n{{\n\"Key\" \"(A) (B) (C) D\"\n{{\n( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) {face} 0 0 0 1 1\r\n}}\n\n\
             {{\npatchDef2\n{{\n{patch}\n( 3 3 0 0 0 )\n(\n( ( 0 ) ( 1 ) ( 2 ) )\n)\n}}\n}}\n}}\n"
        )
    };
    let (text, names) = lower_textures(&map("{FENCE", "base/Arch"));
    assert_eq!(text, map("{fence", "base/arch"));
    assert_eq!(Vec::from_iter(names), ["base/arch", "{fence"]);
}
