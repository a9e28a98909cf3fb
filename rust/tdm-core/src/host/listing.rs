//! Asking a folder for just the names that matter, so that a map depends on those and not on all of it.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::paths;
use crate::map::Text;

/// Which entries of a folder are wanted. Letter case never matters.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// The file or folder of this name, and the files that add an extension or a `_suffix` to it.
    Stem(Text),
    /// The folders that are not hidden, and the files with one of these extensions.
    Types(Vec<Text>),
}

impl Pattern {
    /// [`Pattern::Types`] from plain text.
    pub fn types(extensions: &[&str]) -> Self {
        Self::Types(extensions.iter().copied().map(Text::from).collect())
    }
}

/// Lists each folder once, however often it is searched.
#[derive(Debug, Default)]
pub struct Listings(Mutex<HashMap<String, Vec<(String, String)>>>);

impl Listings {
    /// The names in `folder` that match, in order. `list` gives all its names, those of folders ending in `/`.
    pub fn find(&self, folder: &str, pattern: &Pattern, list: impl FnOnce() -> Vec<String>) -> Vec<String> {
        let mut known = self.0.lock();
        let entries = known.entry(paths::child(folder, "")).or_insert_with(|| {
            let names = list().into_iter().filter(|name| !paths::has_extension(name, &["import", "uid"]));
            let mut entries: Vec<_> = names.map(|name| (name.to_lowercase(), name)).collect();
            entries.sort_unstable();
            entries
        });
        let name = |(_, name): &(String, String)| name.clone();
        match pattern {
            Pattern::Stem(stem) => {
                let stem = stem.to_lowercase();
                let starting = entries[entries.partition_point(|(lower, _)| *lower < stem)..]
                    .iter()
                    .take_while(|(lower, _)| lower.starts_with(&stem));
                starting
                    .filter(|(lower, _)| lower[stem.len()..].chars().next().is_none_or(|next| "._/".contains(next)))
                    .map(name)
                    .collect()
            }
            Pattern::Types(extensions) => {
                let extensions: Vec<&str> = extensions.iter().map(Text::as_str).collect();
                let wanted = |lower: &str| {
                    !lower.starts_with('.') && (lower.ends_with('/') || paths::has_extension(lower, &extensions))
                };
                entries.iter().filter(|(lower, _)| wanted(lower)).map(name).collect()
            }
        }
    }
}
