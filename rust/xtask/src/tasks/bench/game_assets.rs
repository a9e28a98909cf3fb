//! What a game's models and archives add to an import. Each case is to be set against the one that has neither.

use anyhow::Result;
use xtask::game_files::{pk3, png};
use xtask::game_models::md2;
use xtask::project::Project;
use xtask::quake::{block, entity};

use super::Case;

/// The kinds of model among those that are placed.
const KINDS: usize = 20;

pub fn cases() -> [Case; 4] {
    let case = |name: &str, prepare: fn(&Project, &str) -> Result<()>| Case {
        map: format!("assets/{name}.map"),
        prepare: Box::new(prepare),
        import_options: &[],
        rivals: None,
    };
    [
        case("plain", |project, path| level(project, path, "floor", "", 0)),
        case("1000_models", |project, path| {
            models("loose").iter().try_for_each(|(file, content)| project.write(file, content))?;
            level(project, path, "floor", "loose", 1000)
        }),
        case("1000_packed_models", |project, path| {
            archive(project, &models("packed"))?;
            level(project, path, "floor", "packed", 1000)
        }),
        case("10000_packed_files", |project, path| {
            let others = (1..10_000).map(|index| (format!("textures/set_{}/image_{index}.png", index % 100), vec![]));
            archive(project, &Vec::from_iter([("textures/packed.png".into(), skin())].into_iter().chain(others)))?;
            level(project, path, "packed", "", 0)
        }),
    ]
}

fn skin() -> Vec<u8> {
    png([64, 64], &[128; 3])
}

fn models(folder: &str) -> Vec<(String, Vec<u8>)> {
    let model = |kind| (format!("models/{folder}/{kind}.md2"), md2(&[".skin"], &["still"]));
    (0..KINDS).map(model).chain([(format!("models/{folder}/skin.png"), skin())]).collect()
}

fn archive(project: &Project, files: &[(String, Vec<u8>)]) -> Result<()> {
    let files = Vec::from_iter(files.iter().map(|(path, content)| (path.as_str(), &content[..])));
    project.write(&format!("{}_files.pk3", files.len()), pk3(&files))
}

fn level(project: &Project, path: &str, texture: &str, folder: &str, models: usize) -> Result<()> {
    project.write("textures/floor.png", skin())?;
    let model = |index: usize| {
        let (model, origin) =
            (format!("models/{folder}/{}.md2", index % KINDS), format!("{} {} 0", index % 32 * 64, index / 32 * 64));
        entity("misc_model", &[("model", &model), ("origin", &origin), ("angle", &index.to_string())], &[])
    };
    let world = entity("worldspawn", &[], &[block([0, 0, -16], [2048, 2048, 0], texture)]);
    project.write(path, world + &String::from_iter((0..models).map(model)))
}
