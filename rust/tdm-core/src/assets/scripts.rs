//! Reading a map together with the scripts that its game keeps for its materials.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::images::Images;
use super::wal_flags;
use crate::formats::quake::{self, Known};
use crate::formats::{self, scripts};
use crate::host::{Host, paths};
use crate::map::{Map, Script, Scripts, Text};
use crate::options::{Dialect, Options};
use crate::report::{Kind, Place, Problem, Report};
use crate::{cancel, limits};

/// As [`formats::read_with`], with what the project's scripts and `.wal` files say of the map's faces and light.
pub fn read_map(
    bytes: &[u8],
    path: &str,
    host: &dyn Host,
    options: &Options,
    report: &mut Report,
) -> Result<Map, Problem> {
    let before = report.clone();
    let mut map = formats::read_with(bytes, path, options, report)?;
    if paths::has_extension(path, &["vmf"]) {
        super::blends::pair(&mut map, host, options);
    }
    let images = Images::new(host, path, &options.texture_folder);
    match report.reading.as_ref().and_then(|reading| Dialect::named(reading.dialect)) {
        Some(Dialect::UfoAi) => map.scripts = read_files(&map, &material_file(path, &images), host, report),
        Some(Dialect::Quake3) => {
            let mut own = Report::default();
            let mut scripts = read_files(&map, &images.files.list("scripts", &["shader"]), host, &mut own);
            // Only now is it known what its faces are.
            if !scripts.is_empty() {
                scripts.iter_mut().for_each(|(name, script)| find_light_color(name, script, &images));
                *report = before;
                map = quake::read_knowing(bytes, path, options, Known { scripts, ..Known::default() }, report)?;
            }
            report.extend(own.problems().iter().cloned());
        }
        Some(Dialect::Quake2) => {
            let flags = wal_flags::find(material_names(&map), &images.files, &options.texture_folder, host);
            if !flags.is_empty() {
                *report = before;
                map = quake::read_knowing(bytes, path, options, Known { flags, ..Known::default() }, report)?;
            }
        }
        Some(Dialect::HalfLife) => add_texture_lights(&mut map, path, &images, host, report),
        _ => {}
    }
    report.extend(images.take_problems());
    Ok(map)
}

/// The images that stand for a material in a map editor and to its compiler, best first.
pub fn editor_images(name: &str, script: &Script) -> Vec<Text> {
    let own = Text::from(format!("textures/{name}"));
    let others = script.light.image.iter().chain(script.stages.iter().filter_map(|stage| stage.image()));
    script.editor_image.iter().chain([&own]).chain(others).cloned().collect()
}

/// The file that is named after the map, or else after the nearest folder around it, as for the tiles of a random map.
fn material_file(path: &str, images: &Images) -> Vec<String> {
    let folders = paths::folder_of(path).strip_prefix(paths::ROOT).unwrap_or_default().rsplit('/');
    let mut names = [paths::stem(path)].into_iter().chain(folders).filter(|name| !name.is_empty());
    let files = images.files.list("materials", &["mat"]);
    Vec::from_iter(
        names.find_map(|name| files.iter().find(|file| paths::stem(file).eq_ignore_ascii_case(name))).cloned(),
    )
}

/// As in the compiler, the map's own `.rad` file wins over `lights.rad`, and an `info_texlights` over both.
fn add_texture_lights(map: &mut Map, path: &str, images: &Images, host: &dyn Host, report: &mut Report) {
    let own = Finder::new(host).file(paths::folder_of(path), paths::stem(path), &["rad"]);
    let files = Vec::from_iter(images.files.loose_file("lights", &["rad"]).into_iter().chain(own));
    let names = if files.is_empty() { FxHashSet::default() } else { material_names(map) };
    let (names, mut lights) =
        (FxHashSet::from_iter(names.iter().map(|name| name.to_ascii_lowercase())), BTreeMap::new());
    read_each(&files, host, report, |bytes, file, report| {
        let listed = scripts::rad::read(bytes, file, |name| names.contains(&name.to_ascii_lowercase()), report);
        lights.extend(listed.into_iter().map(|(name, light)| (Text::from(name.to_ascii_lowercase()), light)));
    });
    if let Some(rules) = &mut map.light_rules {
        rules.glowing.materials.splice(..0, lights);
    }
}

fn material_names(map: &Map) -> FxHashSet<&Text> {
    let mut names = FxHashSet::default();
    for layer in &map.layers {
        layer.walk(&mut |node| {
            names.extend(node.polyhedra().iter().flat_map(|shape| &shape.faces).map(|face| &face.material))
        });
    }
    names
}

/// The scripts of the map's materials.
fn read_files(map: &Map, files: &[String], host: &dyn Host, report: &mut Report) -> Scripts {
    let names = if files.is_empty() { FxHashSet::default() } else { material_names(map) };
    let keys: FxHashSet<Text> = names.into_iter().map(|name| Script::key(name)).collect();
    read_wanted(|key| keys.contains(key), files, host, report)
}

/// The scripts whose keys are `wanted`. Of two for one material, the first counts.
pub(super) fn read_wanted(
    wanted: impl Fn(&str) -> bool,
    files: &[String],
    host: &dyn Host,
    report: &mut Report,
) -> Scripts {
    let mut found = Scripts::new();
    read_each(files, host, report, |bytes, file, report| scripts::read(bytes, file, &wanted, &mut found, report));
    found
}

/// Gives `parse` the content of each file, and reports those that cannot be read or pass the limit.
fn read_each(files: &[String], host: &dyn Host, report: &mut Report, mut parse: impl FnMut(&[u8], &str, &mut Report)) {
    let mut bytes_left = limits::ALL_SCRIPT_BYTES;
    for file in files {
        cancel::check();
        let mut complain = |cause| report.add(Problem::new(Kind::BadScript, file, Place::File, cause));
        match host.read(file) {
            Ok(bytes) if bytes.len() > bytes_left => {
                let most = limits::ALL_SCRIPT_BYTES >> 20;
                complain(format!("the scripts pass {most} MiB in all, so this file and later ones are not read"));
                break;
            }
            Ok(bytes) => {
                bytes_left -= bytes.len();
                parse(&bytes, file, report);
            }
            Err(error) => complain(format!("cannot be read: {error}")),
        }
    }
}

/// As in the compiler, a light has the mean colour of its image.
fn find_light_color(name: &str, script: &mut Script, images: &Images) {
    if script.light.color.is_none() && script.light.of_surface + script.light.of_sky > 0.0 {
        let mut names = script.light.image.iter().cloned().chain(editor_images(name, script));
        let image = names.find_map(|name| images.decode(&images.files.named(&name).first()?.1).ok());
        let sum = |sum: Vec3, [red, green, blue, _]: [u8; 4]| sum + Vec3::new(red.into(), green.into(), blue.into());
        // A prime step reaches every column.
        script.light.color = image.map(|image| image.pixels().step_by(7).fold(Vec3::ZERO, sum));
    }
}
