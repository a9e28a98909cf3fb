//! The shape of the code: which module may use which, and how large one may grow.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The source of each module in a folder, by its name.
fn modules(folder: &Path) -> BTreeMap<String, String> {
    let mut modules: BTreeMap<String, String> = BTreeMap::new();
    for file in WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name =
            file.strip_prefix(folder).unwrap().iter().next().map(|name| name.to_str().unwrap().trim_end_matches(".rs"));
        if let Some(name) =
            name.filter(|name| !["lib", "mod"].contains(name) && file.extension() == Some("rs".as_ref()))
        {
            modules.entry(name.into()).or_default().push_str(&fs::read_to_string(&file).unwrap());
        }
    }
    modules
}

/// The names that follow `prefix` in the code, alone or in a `use` group. Comments may link to anything.
fn named(source: &str, prefix: &str) -> BTreeSet<String> {
    let code = String::from_iter(source.lines().filter(|line| !line.trim_start().starts_with("//")));
    let word = |text: &str| {
        String::from_iter(text.trim_start().chars().take_while(|next| next.is_alphanumeric() || *next == '_'))
    };
    let names = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    });
    names.collect()
}

/// The modules that are left when those that use no other are taken away, again and again.
fn in_circles(folder: &Path, prefix: &str) -> Vec<String> {
    let uses = modules(folder).into_iter().map(|(name, source)| (name, named(&source, prefix)));
    let mut left = BTreeMap::from_iter(uses);
    assert!(left.len() > 5 && left.values().flatten().any(|used| left.contains_key(used)));
    let is_leaf = |left: &BTreeMap<String, BTreeSet<String>>, name: &String| {
        left[name].iter().all(|used| used == name || !left.contains_key(used))
    };
    while let Some(leaf) = left.keys().find(|name| is_leaf(&left, name)).cloned() {
        left.remove(&leaf);
    }
    left.into_keys().collect()
}

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn each_module_of_the_core_uses_only_those_declared_before_it() {
    let root = fs::read_to_string(source("src/lib.rs")).unwrap();
    let order = Vec::from_iter(
        root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')),
    );
    let modules = modules(&source("src"));
    assert_eq!(BTreeSet::from_iter(order.iter().copied()), modules.keys().map(String::as_str).collect());
    for (place, name) in order.iter().enumerate() {
        let used = named(&modules[*name], "crate::");
        let later = Vec::from_iter(order[place + 1..].iter().filter(|later| used.contains(**later)));
        assert!(later.is_empty(), "{name} uses {later:?}, which come after it");
    }
}

#[test]
fn no_module_holds_more_than_three_tenths_of_the_core() {
    let lines =
        Vec::from_iter(modules(&source("src")).into_iter().map(|(name, source)| (source.lines().count(), name)));
    let (total, (most, name)) = (lines.iter().map(|(count, _)| count).sum::<usize>(), lines.iter().max().unwrap());
    assert!(most * 10 <= total * 3, "{name} has {most} of {total} lines");
}

#[test]
fn there_is_no_circle_in_the_extension_or_among_the_games_rules() {
    assert_eq!(in_circles(&source("../tdm-godot/src"), "crate::"), [""; 0]);
    assert_eq!(in_circles(&source("src/formats/quake/meaning"), "super::"), [""; 0]);
}
