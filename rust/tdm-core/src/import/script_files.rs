//! The files that a GDScript brings in, which Godot does not list.

use std::collections::{HashMap, HashSet};

use crate::host::{Host, paths};
use crate::text;

/// `script` and all that it extends, preloads or names by class, at any depth. Each comes after what it brings in.
/// `classes` has the path of each global class. The addon's own scripts are left out.
pub fn script_files(script: &str, classes: &HashMap<String, String>, host: &dyn Host) -> Vec<String> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = vec![(script.to_owned(), false)];
    while let Some((path, is_visited)) = pending.pop() {
        if is_visited {
            files.push(path);
        } else if !path.starts_with(&paths::child(paths::ADDON, "")) && seen.insert(path.clone()) {
            let source = paths::has_extension(&path, &["gd"]).then(|| host.read(&path).ok()).flatten();
            let named = named_in(&text::decode(&source.unwrap_or_default()), paths::folder_of(&path), classes, host);
            pending.push((path, true));
            pending.extend(named.into_iter().map(|path| (path, false)));
        }
    }
    files
}

fn named_in(source: &str, folder: &str, classes: &HashMap<String, String>, host: &dyn Host) -> Vec<String> {
    let is_in_word = |next: char| next.is_alphanumeric() || next == '_';
    let (mut named, mut rest, mut word) = (Vec::new(), source, "");
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => {
                let (literal, length) = string_at(rest);
                let is_script = paths::has_extension(literal, &["gd"]);
                if matches!(std::mem::take(&mut word), "preload" | "extends") || is_script {
                    named.extend(paths::resolve(host, folder, literal));
                }
                length
            }
            _ if is_in_word(first) => {
                word = &rest[..rest.find(|next| !is_in_word(next)).unwrap_or(rest.len())];
                named.extend(classes.get(word).cloned());
                word.len()
            }
            _ => first.len_utf8(),
        };
        rest = &rest[length..];
    }
    named
}

/// The content of the string that `source` starts with, and its length with the quotes.
fn string_at(source: &str) -> (&str, usize) {
    let quote = &source[..if source.starts_with("\"\"\"") || source.starts_with("'''") { 3 } else { 1 }];
    let (content, mut is_escaped) = (&source[quote.len()..], false);
    for (at, next) in content.char_indices() {
        if !is_escaped && content[at..].starts_with(quote) {
            return (&content[..at], at + 2 * quote.len());
        }
        is_escaped = !is_escaped && next == '\\';
    }
    (content, source.len())
}
