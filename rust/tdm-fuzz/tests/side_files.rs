//! The files beside a map, as people save them and as Git leaves them.

use std::fs;

use tdm_core::host::Folder;
use tdm_core::options::Options;
use tdm_core::pipeline::build_file;
use tdm_fuzz::project::fixture;
use xtask::game_files::{pak, palette, pcx, png, wad, wal};
use xtask::game_models::{md2, md3};
use xtask::quake::{block, entity};

const OVERLAY: &str = r#"{"format": "trenchdot-overlay",
"version": 1,
"overlays": [{"items": [{"name": "a", "class": "Node3D", "min": [0, 0, 0], "max": [1, 1, 1], "targetnames": ["vendor"]}]}]}
"#;
const WIRED: &str = r#"{"format": "trenchdot-map", "layers": [{"type": "layer", "children": [
{"type": "entity", "classname": "logic_relay", "outputs": [{"output": "triggered", "target": "vendor", "input": "open"}]}]}]}"#;

/// What is built, and a text file that it uses.
const TEXTS: [(&str, &str); 8] = [
    ("scripted.map", "scripts/base.shader"),
    ("tile.map", "materials/tile.mat"),
    ("surfaces.tdm", "textures/glass.tres"),
    ("half_life.map", "lights.rad"),
    ("m.md2", "m.anm"),
    ("q.md3", "q_0.skin"),
    ("wired.tdm", "wired.overlay.json"),
    ("wired.tdm", "project.godot"),
];

fn content(path: &str) -> Vec<u8> {
    let level = |game: &str, keys: &[(&str, &str)], texture| {
        let boxes = [(0, "stone"), (32, texture)].map(|(z, name)| block([0, 0, z], [16, 16, z + 16], name));
        format!("// Game: {game}\n{}", entity("worldspawn", keys, &boxes)).into()
    };
    match path {
        "half_life.map" => level("Half-Life", &[], "dev/grey"),
        "quake.map" => level("Quake", &[("wad", "a.wad")], "brick"),
        "quake2.map" => level("Quake 2", &[], "wall"),
        "quake3.map" => level("Quake 3", &[], "packed"),
        "lights.rad" => "// name red green blue brightness\nother 20\ndev/grey 255 200 100 500\n".into(),
        "m.md2" => md2(&["textures/stone.png"], &["a", "b", "c"]),
        "m.anm" => "// name first last rate\nstand 0 0 1\nsway 1 2 12.5\n".into(),
        "q.md3" => md3(&[["post", "absent"]], &["a"]),
        "q_0.skin" => "tag_top,\npost,textures/stone.png\n".into(),
        "wired.tdm" => WIRED.into(),
        "wired.overlay.json" => OVERLAY.into(),
        "project.godot" => "[tdm]\nallow_map_scripts=true\n".into(),
        "a.wad" => wad("WAD2", &[("brick", [1, 2])]),
        "palette.lmp" => palette(),
        "pics/colormap.pcx" => pcx([2, 1], &[0, 0]),
        "textures/wall.wal" => [wal([8, 8], b'\n', [0; 3]), vec![0; 16 + 4 + 1]].concat(),
        "a.pak" => pak(&[("readme.txt", b"one\ntwo\n"), ("textures/packed.png", &png([1, 1], &[0; 3]))]),
        _ => fixture(&format!("res://{path}")),
    }
}

/// The scene of `user` and its problems, with `bytes` as the file at `path`.
fn build(user: &str, path: &str, bytes: impl AsRef<[u8]>) -> (Option<Vec<u8>>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let shared = ["textures/stone.png", "textures/wall.wal", "pics/colormap.pcx", "a.wad", "wired.overlay.json", user];
    for (path, bytes) in shared.map(|path| (path, content(path))).into_iter().chain([(path, bytes.as_ref().into())]) {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), bytes).unwrap();
    }
    let (host, user) = (Folder::new(folder.path()), format!("res://{user}"));
    match Options::stored_for(&user, &host).map(|options| build_file(&user, &host, &options)) {
        Ok(built) => {
            (built.scene.map(|scene| scene.to_scn()), built.report.problems().iter().map(ToString::to_string).collect())
        }
        Err(cause) => (None, vec![cause]),
    }
}

#[track_caller]
fn assert_blames(user: &str, path: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let (_, problems) = build(user, path, bytes);
    assert!(problems.iter().any(|problem| problem.contains(path) && problem.contains(cause)), "{path}: {problems:?}");
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    for (user, path) in TEXTS {
        let text = String::from_utf8(content(path)).unwrap();
        let expected = build(user, path, &text);
        assert_eq!(expected.1, [""; 0], "{path}");
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (name, bytes) in [("CR", text.replace('\n', "\r").into_bytes()), ("CRLF", windows.into()), ("UTF-16", wide)]
        {
            assert!(build(user, path, bytes) == expected, "{path} with {name}");
        }
    }
}

#[test]
fn what_git_leaves_in_a_text_is_named() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (user, path) in TEXTS {
        let text = String::from_utf8(content(path)).unwrap();
        let (first, rest) = text.split_once('\n').unwrap();
        assert_blames(user, path, format!("{first}\n<<<<<<< HEAD\n{rest}=======\n>>>>>>> theirs\n"), "merge conflict");
        assert_blames(user, path, pointer, "Git LFS pointer");
    }
    assert_blames("quake.map", "palette.lmp", pointer, "Git LFS pointer");
}

#[test]
fn line_ending_conversion_of_a_binary_file_is_noticed() {
    for (user, path, cause) in [
        ("quake.map", "palette.lmp", "line-ending conversion"),
        ("quake2.map", "textures/wall.wal", "line-ending conversion"),
        ("quake2.map", "pics/colormap.pcx", "no usable"),
        ("quake3.map", "a.pak", "line-ending conversion"),
    ] {
        assert_eq!(build(user, path, content(path)).1, [""; 0], "{path}");
        let bytes = content(path);
        assert_blames(user, path, Vec::from_iter(bytes.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]), cause);
    }
}

#[test]
fn the_version_of_an_overlay_may_have_a_point() {
    let text = OVERLAY.replace("\"version\": 1", "\"version\": 1.0");
    assert_eq!(build("wired.tdm", "wired.overlay.json", text).1, [""; 0]);
}
