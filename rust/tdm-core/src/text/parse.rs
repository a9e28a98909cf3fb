//! The text of a property as a typed value. Each function gives none for text that does not fit.

use glam::{DVec3, Vec3};

/// A finite number, with a decimal point or comma. `1,000` is none, since it could be one or a thousand.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let groups_thousands = |(whole, rest): (&str, &str)| {
        rest.len() == 3
            && matches!(whole.trim_start_matches(['-', '+']).as_bytes(), [b'1'..=b'9', more @ ..] if more.len() < 3)
    };
    decimal(text).filter(|_| !text.split_once(',').is_some_and(groups_thousands))
}

fn decimal(word: &str) -> Option<f64> {
    let with_comma = || {
        let (whole, fraction) = word.split_once(',').filter(|(whole, rest)| !whole.is_empty() && !rest.is_empty())?;
        format!("{whole}.{fraction}").parse().ok()
    };
    word.parse().ok().or_else(with_comma).filter(|number: &f64| (*number as f32).is_finite())
}

/// A whole number, which may be written `3.0`.
pub fn integer(text: &str) -> Option<i64> {
    text.trim().parse().ok().or_else(|| number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64))
}

/// Whether `text` is this word in any letter case, or this number however it is written.
pub fn is_word(text: &str, word: &str) -> bool {
    text.eq_ignore_ascii_case(word) || number(text).is_some_and(|value| number(word) == Some(value))
}

/// `true`, `yes`, `false`, `no` in any case, or a number that is true unless it is zero.
pub fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        other => number(other).map(|number| number != 0.0),
    }
}

/// The first `N` of the numbers in a list split by spaces.
pub fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let mut parts = text.split_whitespace();
    let mut numbers = [0.0; N];
    for slot in &mut numbers {
        *slot = decimal(parts.next()?)?;
    }
    Some(numbers)
}

/// Three numbers.
pub fn vector(text: &str) -> Option<DVec3> {
    numbers(text).map(DVec3::from)
}

/// `r g b` from 0 to 255, or from 0 to 1 when no part exceeds 1 and the text has a decimal mark.
pub fn color(text: &str) -> Option<Vec3> {
    let parts = vector(text)?.as_vec3();
    let full = if text.contains(['.', ',']) && parts.max_element() <= 1.0 { 1.0 } else { 255.0 };
    Some((parts / full).clamp(Vec3::ZERO, Vec3::ONE))
}

/// Physics layer numbers from 1 to 32, split by commas or spaces, or `none`, as a bit mask.
pub fn layers(text: &str) -> Option<u32> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Some(0);
    }
    let bit = |part| integer(part).filter(|layer| (1..=32).contains(layer)).map(|layer| 1 << (layer - 1));
    text.split([',', ' ', '\t']).filter(|part| !part.is_empty()).try_fold(0, |mask, part| Some(mask | bit(part)?))
}
