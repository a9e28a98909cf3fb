//! The words and braces that both kinds of script are made of.

use crate::cancel;
use crate::map::script::Factor;
use crate::text::parse;

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    line: u32,
}

/// The script of one material.
pub struct Block<'a> {
    pub name: &'a str,
    pub line: u32,
    /// What is wrong with its braces.
    pub fault: Option<&'static str>,
    /// All between its outer braces.
    inside: Words<'a>,
}

/// The words of a text, without its comments.
#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Block<'a> {
    pub fn words(&self) -> Words<'a> {
        self.inside.clone()
    }
}

/// Calls `visit` on each block. Its name stands before it, or else inside it after the word `material`.
pub fn for_each_block<'a>(text: &'a str, is_named_inside: bool, mut visit: impl FnMut(Block<'a>)) {
    let (mut words, mut before) = (Words { rest: text, line: 1 }, Word { text: "", line: 1 });
    while let Some(word) = words.word() {
        if word.text != "{" {
            before = word;
            continue;
        }
        cancel::check();
        let (mut inside, mut name) = (words.clone(), if is_named_inside { None } else { Some(before) });
        let (mut depth, mut fault, mut last_brace) = (1, None, words.clone());
        while depth > 0 {
            let here = words.clone();
            let Some(next) = words.word() else {
                fault = Some("the file ends before its last `}`");
                break;
            };
            match next.text {
                "{" | "}" => {
                    depth += if next.text == "{" { 1 } else { -1 };
                    fault = fault.or((depth > 2).then_some("it has a stage inside a stage"));
                    last_brace = here;
                }
                _ if is_named_inside && next.text.eq_ignore_ascii_case("material") => match name {
                    None => name = words.word(),
                    // The next material has begun, at the last brace.
                    Some(_) => (words, depth, fault) = (last_brace.clone(), 0, Some(UNCLOSED)),
                },
                _ if !is_named_inside && next.line > here.line && next.text.contains('/') && words.is_at("{") => {
                    (words, depth, fault) = (here, 0, Some(UNCLOSED));
                }
                _ => {}
            }
        }
        inside.rest = &inside.rest[..inside.rest.len() - words.rest.len()];
        if let Some(Word { text: name, line }) = name {
            visit(Block { name, line, fault, inside });
        }
    }
}

const UNCLOSED: &str = "a `}` is missing";

impl<'a> Words<'a> {
    fn word(&mut self) -> Option<Word<'a>> {
        self.skip_blanks();
        let (bytes, line) = (self.rest.as_bytes(), self.line);
        let until = |from: usize, ends: fn(u8) -> bool| {
            bytes[from..].iter().position(|&byte| ends(byte)).map_or(bytes.len(), |length| from + length)
        };
        let end = match bytes.first()? {
            b'{' | b'}' => 1,
            b'"' => {
                let end = until(1, |byte| matches!(byte, b'"' | b'\n' | b'\r'));
                end + usize::from(bytes.get(end) == Some(&b'"'))
            }
            _ => {
                let whole = &self.rest[..until(0, |byte| byte <= b' ' || byte == b'}')];
                let slashes = whole.as_bytes().windows(2).position(|pair| pair == b"//");
                slashes.unwrap_or(whole.strip_suffix('{').unwrap_or(whole).len())
            }
        };
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(Word { text: text.trim_matches('"'), line })
    }

    fn skip_blanks(&mut self) {
        let (bytes, mut at, mut is_in_comment) = (self.rest.as_bytes(), 0, false);
        loop {
            match &bytes[at..] {
                [b'\r', b'\n', ..] => {}
                [b'\n' | b'\r', ..] => self.line += 1,
                [b'*', b'/', ..] if is_in_comment => (at, is_in_comment) = (at + 1, false),
                [_, ..] if is_in_comment => {}
                [b'/', b'*', ..] => (at, is_in_comment) = (at + 1, true),
                [b'/', b'/', rest @ ..] => at += 1 + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [..=b' ', ..] => {}
                _ => break,
            }
            at += 1;
        }
        self.rest = &self.rest[at..];
    }

    fn is_at(&self, text: &str) -> bool {
        self.clone().word().is_some_and(|word| word.text == text)
    }

    /// The next keyword or brace, in lower case.
    pub fn keyword(&mut self) -> Option<String> {
        self.word().map(|word| word.text.to_ascii_lowercase())
    }

    /// The next word, if it is on this line and no brace.
    pub fn argument(&mut self) -> Option<&'a str> {
        let mut after = self.clone();
        let word = after.word().filter(|word| word.line == self.line && !matches!(word.text, "{" | "}"))?;
        *self = after;
        Some(word.text)
    }

    /// The same in lower case, or nothing.
    pub fn choice(&mut self) -> String {
        self.argument().unwrap_or_default().to_ascii_lowercase()
    }

    pub fn skip_line(&mut self) {
        while self.argument().is_some() {}
    }

    /// Numbers, with or without brackets around them. As in the games, what is missing or no number is 0.
    pub fn numbers<const N: usize>(&mut self) -> [f32; N] {
        const LARGEST: f64 = 1e6;
        let arguments = std::iter::from_fn(|| self.argument()).map(|word| word.trim_matches(['(', ')']));
        let mut arguments = arguments.filter(|word| !word.is_empty());
        [(); N].map(|()| arguments.next().and_then(parse::number).unwrap_or(0.0).clamp(-LARGEST, LARGEST) as f32)
    }

    pub fn number(&mut self) -> f32 {
        self.numbers::<1>()[0]
    }

    /// How a stage is blended, by one word or by OpenGL's names for two factors.
    pub fn blend(&mut self) -> Option<[Factor; 2]> {
        let factor = |name: &str| {
            Some(match name.strip_prefix("gl_")? {
                // The screen's alpha is 1.
                "zero" | "one_minus_dst_alpha" => Factor::Zero,
                "one" | "dst_alpha" => Factor::One,
                "src_color" => Factor::Color,
                "one_minus_src_color" => Factor::InverseColor,
                "src_alpha" => Factor::Alpha,
                "one_minus_src_alpha" => Factor::InverseAlpha,
                "dst_color" => Factor::Below,
                "one_minus_dst_color" => Factor::InverseBelow,
                _ => return None,
            })
        };
        match &*self.choice() {
            "add" => Some(Factor::ADD),
            "filter" => Some(Factor::FILTER),
            "blend" => Some(Factor::BLEND),
            first => Some([factor(first)?, factor(&self.choice())?]),
        }
    }
}
