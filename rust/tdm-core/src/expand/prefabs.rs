//! Reading each map that instances refer to, once.

use rustc_hash::FxHashMap;

use crate::host::{Host, Usage, paths};
use crate::map::{Map, NodeKind, Text};
use crate::report::{Kind, Report};
use crate::{formats, limits};

/// Why an instance's path leads to no map.
pub type Failure = (Kind, String);

/// A map that instances refer to.
pub struct Prefab {
    pub path: Text,
    pub map: Map,
    /// What each occurrence adds to the build's budget of values.
    pub cost: u64,
}

/// Every prefab within reach of a map.
#[derive(Default)]
pub struct Prefabs {
    loaded: Vec<Prefab>,
    by_path: FxHashMap<String, Result<usize, Failure>>,
    /// By the file that holds the instance, and the path as written there.
    by_reference: FxHashMap<(Text, Text), Result<usize, Failure>>,
}

impl Prefabs {
    pub fn read(map: &Map, path: &str, host: &dyn Host, report: &mut Report) -> Self {
        let mut prefabs = Self::default();
        let mut pending = references(map, path);
        for _ in 0..limits::INSTANCE_DEPTH {
            let known = prefabs.loaded.len();
            for reference in pending {
                if !prefabs.by_reference.contains_key(&reference) {
                    let found = prefabs.load(&reference.0, &reference.1, host, report);
                    let usage = found.as_ref().map(|&index| Usage::Prefab(&prefabs.loaded[index].path));
                    host.note_usage(usage.unwrap_or(Usage::BrokenPrefab));
                    prefabs.by_reference.insert(reference, found);
                }
            }
            pending = prefabs.loaded[known..].iter().flat_map(|prefab| references(&prefab.map, &prefab.path)).collect();
        }
        prefabs
    }

    pub fn all(&self) -> &[Prefab] {
        &self.loaded
    }

    /// The map that places them and then each prefab, with their project paths.
    pub fn with_root<'a>(&'a self, map: &'a Map, path: &'a str) -> Vec<(&'a Map, &'a str)> {
        [(map, path)].into_iter().chain(self.loaded.iter().map(|prefab| (&prefab.map, &*prefab.path))).collect()
    }

    /// The prefab that `reference` names in the file `holder`, which is less than the depth limit from the root.
    pub fn get(&self, holder: &Text, reference: &Text) -> Result<&Prefab, &Failure> {
        self.by_reference[&(holder.clone(), reference.clone())].as_ref().map(|&index| &self.loaded[index])
    }

    fn load(&mut self, holder: &str, reference: &str, host: &dyn Host, report: &mut Report) -> Result<usize, Failure> {
        let path = paths::resolve(host, paths::folder_of(holder), reference)
            .ok_or_else(|| (Kind::RefusedPath, format!("the prefab \"{reference}\" is not inside the project")))?;
        if !formats::is_native(&path) {
            return Err((Kind::MissingPrefab, format!("the prefab \"{reference}\" is not a .tdm or .gtm file")));
        }
        if let Some(known) = self.by_path.get(&path) {
            return known.clone();
        }
        let outcome = read_prefab(&path, host, report).map(|prefab| {
            self.loaded.push(prefab);
            self.loaded.len() - 1
        });
        self.by_path.insert(path, outcome.clone());
        outcome
    }
}

fn read_prefab(path: &str, host: &dyn Host, report: &mut Report) -> Result<Prefab, Failure> {
    let unusable = |cause: String| (Kind::MissingPrefab, format!("the prefab {path} cannot be read: {cause}"));
    // A map made on Windows or macOS may spell the path in another letter case.
    let bytes = host.read(path).or_else(|error| host.read(&paths::find_ignoring_case(host, path).ok_or(error)?));
    let bytes = bytes.map_err(|error| unusable(error.to_string()))?;
    let read =
        formats::read(&bytes, path, report).and_then(|map| Ok((map, formats::tdm::instance_cost(&bytes, path)?)));
    let (map, cost) = read.map_err(|problem| {
        let failure = unusable(problem.cause.clone());
        report.add(problem);
        failure
    })?;
    Ok(Prefab { path: path.into(), map, cost })
}

fn references(map: &Map, path: &str) -> Vec<(Text, Text)> {
    let (path, mut found) = (Text::from(path), Vec::new());
    for layer in map.exported_layers() {
        layer.walk(&mut |node| {
            if let NodeKind::Instance(instance) = &node.kind {
                found.push((path.clone(), instance.path.clone()));
            }
        });
    }
    found
}
