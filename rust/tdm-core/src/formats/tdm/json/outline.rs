//! Finding where each node of a JSON map lies, without parsing it, so that nodes can be parsed side by side.
//!
//! Only the punctuation between nodes is checked here. Every other byte goes through the real parser afterwards.

use std::ops::Range;

use wide::u8x16;

use crate::{cancel, limits};

/// The places of a map's parts in its text.
#[derive(Default)]
pub struct Outline {
    /// The key and the value of each member of the top level. The list of layers has no value here.
    pub members: Vec<(Range<usize>, Option<Range<usize>>)>,
    /// Every node, parents first.
    pub nodes: Vec<Span>,
    /// For each node, the index of its parent.
    pub parents: Vec<Option<usize>>,
}

/// The place of one node.
pub struct Span {
    pub whole: Range<usize>,
    /// The inside of its list of children, which is empty without one.
    pub children: Range<usize>,
}

/// Why there is no outline.
pub enum Fault {
    Syntax,
    /// The node at this offset is past the limit on nesting.
    TooDeep(usize),
    TooMany,
}

pub fn outline(text: &str) -> Result<Outline, Fault> {
    let mut scanner = Scanner { text, at: 0, outline: Outline::default() };
    let mut has_layers = false;
    scanner.object(|scanner, key| {
        let value = if !has_layers && scanner.opens_list(&key, "layers") {
            has_layers = true;
            scanner.nodes(None, 0)?;
            None
        } else {
            Some(scanner.skip_value()?)
        };
        scanner.outline.members.push((key, value));
        Ok(())
    })?;
    if scanner.peek().is_none() { Ok(scanner.outline) } else { Err(Fault::Syntax) }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    outline: Outline,
}

impl Scanner<'_> {
    /// Steps over white space to the next byte.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.eat(byte) { Ok(()) } else { Err(Fault::Syntax) }
    }

    fn list(&mut self, ends: [u8; 2], mut item: impl FnMut(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.expect(ends[0])?;
        if self.eat(ends[1]) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(ends[1]);
            }
        }
    }

    fn object(&mut self, mut value: impl FnMut(&mut Self, Range<usize>) -> Result<(), Fault>) -> Result<(), Fault> {
        self.list(*b"{}", |scanner| {
            let key = scanner.skip_value()?;
            scanner.expect(b':')?;
            value(scanner, key)
        })
    }

    /// Whether `key` is `name`, however it is escaped, and an array follows.
    fn opens_list(&mut self, key: &Range<usize>, name: &str) -> bool {
        let key = &self.text[key.clone()];
        self.peek() == Some(b'[')
            && (key.strip_prefix('"').and_then(|key| key.strip_suffix('"')) == Some(name)
                || key.contains('\\') && serde_json::from_str::<String>(key).is_ok_and(|key| key == name))
    }

    fn nodes(&mut self, parent: Option<usize>, depth: usize) -> Result<(), Fault> {
        self.list(*b"[]", |scanner| scanner.node(parent, depth))
    }

    fn node(&mut self, parent: Option<usize>, depth: usize) -> Result<(), Fault> {
        cancel::check();
        let is_object = self.peek() == Some(b'{');
        let (start, index) = (self.at, self.outline.nodes.len());
        if depth > limits::NODE_DEPTH {
            return Err(Fault::TooDeep(start));
        }
        if index == limits::MAP_NODES {
            return Err(Fault::TooMany);
        }
        self.outline.nodes.push(Span { whole: 0..0, children: 0..0 });
        self.outline.parents.push(parent);
        let mut children = 0..0;
        if is_object {
            self.object(|scanner, key| {
                if !(children.is_empty() && scanner.opens_list(&key, "children")) {
                    return scanner.skip_value().map(drop);
                }
                let inside = scanner.at + 1;
                scanner.nodes(Some(index), depth + 1)?;
                children = inside..scanner.at - 1;
                Ok(())
            })?;
        } else {
            self.skip_value()?;
        }
        self.outline.nodes[index] = Span { whole: start..self.at, children };
        Ok(())
    }

    fn skip_value(&mut self) -> Result<Range<usize>, Fault> {
        let first = self.peek().ok_or(Fault::Syntax)?;
        let (start, bytes) = (self.at, self.text.as_bytes());
        let end = match first {
            b'"' => string_end(bytes, start + 1),
            b'[' | b'{' => container_end(bytes, start + 1),
            _ => bytes[start..].iter().position(|byte| b",]}:".contains(byte)).map(|length| start + length),
        };
        self.at = end.ok_or(Fault::Syntax)?;
        Ok(start..self.at)
    }
}

/// The offset behind the quote that closes the string in which `at` lies.
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
        if bytes[at - 1] == b'"' {
            return Some(at);
        }
        at += 1;
    }
}

/// The offset behind the bracket that closes the array or object whose content starts at `at`.
///
/// Nearly all of a map passes through here on one thread, so it takes 64 bytes at a step, with a bit for each.
fn container_end(bytes: &[u8], start: usize) -> Option<usize> {
    let opener = bytes[start - 1];
    let (blocks, rest) = bytes[start..].as_chunks::<64>();
    let mut last = [b' '; 64];
    last[..rest.len()].copy_from_slice(rest);
    let (mut depth, mut in_string, mut first_is_escaped) = (1, 0_u64, false);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let find = |byte: u8| {
            let bits = |lanes: &[u8; 16]| u64::from(u8x16::from(*lanes).simd_eq(u8x16::splat(byte)).to_bitmask());
            block.as_chunks().0.iter().rev().fold(0, |all, lanes| all << 16 | bits(lanes))
        };
        let mut escaped = u64::from(std::mem::take(&mut first_is_escaped));
        for at in set_bits(find(b'\\')) {
            if escaped >> at & 1 == 0 {
                (escaped, first_is_escaped) = (escaped | 2 << at, at == 63);
            }
        }
        let quotes = find(b'"') & !escaped;
        let quoted = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift) ^ in_string;
        in_string = (quoted >> 63).wrapping_neg();
        let (opened, closed) = (find(opener) & !quoted, find(opener + 2) & !quoted);
        for at in set_bits(opened | closed) {
            depth = depth + 2 * (opened >> at & 1) - 1;
            if depth == 0 {
                return Some(start + index * 64 + at + 1);
            }
        }
    }
    None
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

#[test]
fn brackets_in_strings_do_not_count_wherever_a_block_ends() {
    for padding in 0..130 {
        for text in [r#"\"]["#, r"\\", r#"]\\\"]"#, "]"] {
            let array = format!(r#"[{}"{text}",[["{text}"]]]"#, " ".repeat(padding));
            assert!(serde_json::from_str::<serde_json::Value>(&array).is_ok());
            assert_eq!(container_end(format!("{array},[]]").as_bytes(), 1), Some(array.len()));
            assert_eq!(container_end(&array.as_bytes()[..array.len() - 1], 1), None);
        }
    }
}
