//! Finding where each node of a JSON map lies, without keeping its values, so that nodes can be parsed side by side.

use std::ops::Range;

use serde::Deserialize;
use serde_json::value::RawValue;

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
        self.peek();
        let (start, mut rest) = (self.at, serde_json::Deserializer::from_str(&self.text[self.at..]));
        self.at += <&RawValue>::deserialize(&mut rest).map_err(|_| Fault::Syntax)?.get().len();
        Ok(start..self.at)
    }
}
