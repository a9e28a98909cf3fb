//! The words, strings and brackets of an FGD.

/// What is wrong at an offset of the text.
pub struct Fault {
    pub offset: usize,
    pub cause: String,
}

impl Fault {
    pub fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }
}

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Reads `text` from the offset `start` on.
    pub fn new(text: &'a str, start: usize) -> Self {
        Self { text, rest: &text[start..] }
    }

    /// Where the next token starts.
    pub fn offset(&mut self) -> usize {
        self.peek();
        self.text.len() - self.rest.len()
    }

    pub fn missing(&mut self, what: &str) -> Fault {
        let offset = self.offset();
        Fault::at(offset, format!("{what} is missing"))
    }

    /// The next character that is neither space nor part of a comment.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            // Files that were joined have a byte order mark in the middle.
            self.rest = self.rest.trim_start_matches(|next: char| next.is_whitespace() || next == '\u{feff}');
            if !self.rest.starts_with("//") {
                return self.rest.chars().next();
            }
            self.rest = self.rest.trim_start_matches(|next| next != '\n' && next != '\r');
        }
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        found
    }

    pub fn expect(&mut self, wanted: char) -> Result<(), Fault> {
        if self.eat(wanted) { Ok(()) } else { Err(self.missing(&format!("`{wanted}`"))) }
    }

    /// A name or a number.
    pub fn word(&mut self) -> Option<&'a str> {
        self.peek();
        let ends = |&(at, next): &(usize, char)| !is_word_character(next) || self.rest[at..].starts_with("//");
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.char_indices().find(ends).map_or(self.rest.len(), |end| end.0));
        (!word.is_empty()).then_some(word)
    }

    pub fn expect_word(&mut self, what: &str) -> Result<&'a str, Fault> {
        self.word().ok_or_else(|| self.missing(what))
    }

    /// Reads a word only if it is a keyword here: before `(`, it is the name of a key.
    pub fn keyword(&mut self, wanted: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.word().is_some_and(|word| word.eq_ignore_ascii_case(wanted)) && ahead.peek() != Some('(');
        if found {
            *self = ahead;
        }
        found
    }

    /// Strings joined by `+`, or a word.
    pub fn value(&mut self) -> Result<Option<String>, Fault> {
        if self.peek() != Some('"') {
            return Ok(self.word().map(str::to_owned));
        }
        let mut joined = self.string()?.to_owned();
        while self.eat('+') && self.peek() == Some('"') {
            joined += self.string()?;
        }
        Ok(Some(joined.replace("\r\n", "\n").replace("\\\"", "\"")))
    }

    /// The values that each follow a colon. Any may be empty.
    pub fn fields(&mut self) -> Result<Vec<String>, Fault> {
        let mut fields = Vec::new();
        while self.eat(':') {
            let mut ahead = self.clone();
            let is_next_key = ahead.keyword("input")
                || ahead.keyword("output")
                || ahead.word().is_some() && ahead.peek() == Some('(');
            fields.push(if is_next_key { None } else { self.value()? }.unwrap_or_default());
        }
        Ok(fields)
    }

    fn string(&mut self) -> Result<&'a str, Fault> {
        let (start, rest) = (self.offset(), &self.rest[1..]);
        // A backslash makes a quote part of the text, unless it is the end of a path such as `"sound\" :`.
        let closes = |&at: &usize| {
            let next = || rest[at + 1..].trim_start_matches([' ', '\t']).chars().next();
            !rest[..at].ends_with('\\') || next().is_none_or(|next| ":=+[])\r\n".contains(next))
        };
        let end = rest.match_indices('"').map(|(at, _)| at).find(closes);
        let end = end.ok_or_else(|| Fault::at(start, "this string is not closed"))?;
        self.rest = &rest[end + 1..];
        Ok(&rest[..end])
    }

    /// What is between the bracket that comes next and its match.
    pub fn bracketed(&mut self) -> Result<&'a str, Fault> {
        let start = self.offset();
        let mut depth = 0_usize;
        loop {
            let next = self.peek().ok_or_else(|| Fault::at(start, "this bracket is not closed"))?;
            match next {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                _ => {}
            }
            self.skip(next)?;
            if depth == 0 {
                return Ok(&self.text[start + 1..self.text.len() - self.rest.len() - 1]);
            }
        }
    }

    /// Passes over everything before the next `@`.
    pub fn skip_item(&mut self) -> Result<(), Fault> {
        while let Some(next) = self.peek().filter(|&next| next != '@') {
            self.skip(next)?;
        }
        Ok(())
    }

    fn skip(&mut self, next: char) -> Result<(), Fault> {
        match next {
            '"' => _ = self.string()?,
            _ => self.rest = &self.rest[next.len_utf8()..],
        }
        Ok(())
    }
}

/// Whether a name can hold this character without quotes.
fn is_word_character(character: char) -> bool {
    !character.is_whitespace() && !character.is_control() && !"()[]{}:=,\"@+\u{feff}".contains(character)
}
