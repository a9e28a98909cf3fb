//! Liquids, skies and fog by the words of a name, for the games that keep the truth in files that a map comes without.

use crate::map::Liquid;

/// With one of these, a name only describes something solid, as `lava_rock` does.
const SOLIDS: [&str; 24] = [
    "rock", "stone", "brick", "wall", "floor", "ground", "trim", "metal", "pipe", "tank", "tower", "stain", "tile",
    "sign", "door", "window", "glass", "lamp", "light", "barrel", "crate", "bottle", "pump", "wood",
];

/// The words that authors run together with the one that matters, as in `nightsky` or `lavared`.
const QUALIFIERS: [&str; 28] = [
    "red", "green", "blue", "black", "white", "dark", "dim", "bright", "clear", "calm", "deep", "dirty", "murky",
    "toxic", "hot", "hell", "sea", "tropical", "day", "night", "nite", "star", "space", "storm", "cloudy", "pool",
    "box", "caulk",
];

/// The runs of letters in a name, which is in lower case.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether `word` is `wanted`, with at most a qualifier on each side.
fn is(word: &str, wanted: &str) -> bool {
    let qualifies = |part: &str| part.is_empty() || QUALIFIERS.contains(&part);
    word.split_once(wanted).is_some_and(|(before, after)| qualifies(before) && qualifies(after))
}

fn is_solid(file: &str) -> bool {
    SOLIDS.iter().any(|solid| file.contains(solid))
}

fn is_in(folder: &str, known: &str) -> bool {
    words(folder).any(|word| word == known)
}

pub fn liquid(folder: &str, file: &str) -> Option<Liquid> {
    let mut liquids = Liquid::NAMES.into_iter().rev();
    if is_in(folder, "liquids") {
        return Some(liquids.find(|(_, name)| file.contains(name)).map_or(Liquid::Water, |(liquid, _)| liquid));
    }
    let (liquid, _) = liquids.find(|(_, name)| words(file).any(|word| is(word, name)))?;
    (!is_solid(file)).then_some(liquid)
}

pub fn is_sky(folder: &str, file: &str) -> bool {
    // In `panel_sky_30` it is the colour of a variant.
    let is_named = words(file).any(|word| is(word, "sky")) && !file.contains("_sky_");
    is_in(folder, "skies") || is_named && !is_solid(file)
}

/// Hardly an English word starts or ends with `fog`, so any other that does names one.
pub fn is_fog(file: &str) -> bool {
    let names_fog = |word: &str| word.starts_with("fog") || word.ends_with("fog");
    let is_english = |word: &str| word.starts_with("fogg") || matches!(word, "foghorn" | "defog");
    words(file).any(|word| names_fog(word) && !is_english(word)) && !is_solid(file)
}
