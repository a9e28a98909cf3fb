//! The materials that a map has generated, as files that would take their place.

use std::collections::BTreeMap;

use crate::assets::materials::{MaterialLibrary, canonical};
use crate::assets::scripts::read_map;
use crate::expand::prefabs::Prefabs;
use crate::host::{Host, paths};
use crate::map::{Role, Text};
use crate::options::Options;
use crate::report::{Report, Site};
use crate::scene::Value;

/// A material that was made from images, a WAD or a measuring grid.
pub struct Generated {
    pub name: Text,
    /// The project path at which a file is used in its place.
    pub path: String,
    /// Without the changes that some faces make to it.
    pub material: Value,
}

/// Those on the faces of the map at a project path and of its prefabs, by name. A map that cannot be read has none.
pub fn generated(path: &str, host: &dyn Host, options: &Options) -> Vec<Generated> {
    // The map's import has reported all that is wrong with it.
    let report = &mut Report::default();
    let map = host.read(path).ok().and_then(|bytes| read_map(&bytes, path, host, options, report).ok());
    let Some(map) = map else { return Vec::new() };
    let prefabs = Prefabs::read(&map, path, host, options, report);
    let (maps, mut names) = (prefabs.with_root(&map, path), BTreeMap::new());
    for layer in maps.iter().flat_map(|(map, _)| map.exported_layers()) {
        layer.walk(&mut |node| {
            let faces = node.polyhedra().iter().flat_map(|shape| &shape.faces);
            for face in faces.filter(|face| face.traits.role == Role::Drawn && !face.material.is_empty()) {
                names.entry(canonical(&face.material)).or_insert(&face.material);
            }
        });
    }
    let mut library = MaterialLibrary::new(&maps, host, options);
    library.load_wads(names.values().map(|name| name.as_str()), &[], report);
    let folder = paths::resolve(host, paths::ROOT, options.folder_of_materials());
    let describe = |name: &Text| {
        let material = library.reference(name, Site { file: path, node: 0, line: None, id: 0 }, report);
        let is_generated = material.resource.as_object()?.get("resource_name")?.as_text() == Some(name);
        let file = paths::join(folder.as_ref()?, &format!("{}.tres", name.replace('*', "star_")))?;
        let is_free = file.starts_with(folder.as_ref()?) && library.material_file(name).is_none();
        (is_generated && is_free).then(|| Generated {
            name: name.clone(),
            path: file,
            material: material.resource.clone(),
        })
    };
    names.into_values().filter_map(describe).collect()
}
