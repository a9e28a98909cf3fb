//! The JSON encoding.

mod outline;
mod print;

use std::borrow::Cow;
use std::marker::PhantomData;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::{DeserializeSeed, IgnoredAny};

use super::stored::{Form, Source, Stored, assemble};
use super::{Value, check_head};
use crate::cancel::Cancellable;
use crate::formats::too_many_nodes;
use crate::limits;
use crate::map::Text;
use crate::report::{Kind, Place, Problem, Report};
use crate::text::file_faults;
use outline::{Fault, Span, outline};
pub use print::print;

/// Nodes that one thread parses in a row.
const NODES_PER_TASK: usize = 32;

/// The text of one value.
struct Json<'de>(&'de str);

impl<'de> Source<'de> for Json<'de> {
    const BINARY: bool = false;

    fn read<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, String> {
        let mut parser = serde_json::Deserializer::from_str(self.0);
        let value = seed.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
        // In valid JSON, this is the parser's word for an array that is longer than its type.
        value.map_err(|error| cause_of(&error).replace("trailing characters", "too many items"))
    }
}

pub fn load<N: Form>(text: &str, file: &str, report: &mut Report) -> Result<Stored<N>, Problem> {
    let outline = outline(text).map_err(|fault| match fault {
        Fault::Syntax => diagnose(text, file, 0, "this is not valid JSON".into()),
        Fault::TooMany => too_many_nodes(file),
        Fault::TooDeep(offset) => {
            let cause = format!("nodes are nested more than {} deep", limits::NODE_DEPTH);
            Problem::new(Kind::OverLimit, file, Place::in_text(text, offset), cause)
        }
    })?;

    let (mut members, mut lightmap) = (Vec::new(), None);
    for (key, span) in &outline.members {
        let mut member = || -> Result<(Text, Value), String> {
            let key: Text = Json(&text[key.clone()]).read(PhantomData)?;
            let Some(mut source) = span.clone().map(|span| Json(&text[span])) else { return Ok((key, Value::Null)) };
            if key == "lightmap" {
                lightmap = Some(N::lightmap(&mut source)?);
                return Ok((key, Value::Null));
            }
            Ok((key, source.read(PhantomData)?))
        };
        members.push(member().map_err(|cause| diagnose(text, file, key.start, cause))?);
    }
    let head = Value::Object(members);
    check_head(&head, file)?;
    // A merge that kept both sides leaves these, and to pick one would drop a part of the map without a word.
    let mut seen = FxHashSet::default();
    let mut keys = head.members().iter().zip(&outline.members).map(|((key, _), (place, _))| (key, place.start));
    if let Some((key, offset)) = keys.find(|&(key, _)| !seen.insert(key)) {
        let cause = format!("the map has a second `{:.60}`", key.as_str());
        return Err(Problem::new(Kind::Syntax, file, Place::in_text(text, offset), cause));
    }
    if outline.members.iter().all(|(_, span)| span.is_some()) {
        return Err(Problem::new(Kind::Syntax, file, Place::File, "the map has no list of `layers`"));
    }

    let tasks: Vec<_> =
        outline.nodes.par_chunks(NODES_PER_TASK).cancellable().map(|spans| nodes::<N>(text, spans, file)).collect();
    let mut lists = Vec::with_capacity(tasks.len());
    for task in tasks {
        let (nodes, problems) = task.map_err(|(offset, cause)| diagnose(text, file, offset, cause))?;
        report.extend(problems);
        lists.push(nodes);
    }
    let layers = assemble(lists.into_iter().flatten(), &outline.parents);
    Ok(Stored { head, layers, lightmap, unknown_chunks: Vec::new() })
}

type Parsed<N> = (Vec<Option<N>>, Vec<Problem>);

/// Parses nodes without their children. An error has the offset of the node.
fn nodes<N: Form>(text: &str, spans: &[Span], file: &str) -> Result<Parsed<N>, (usize, String)> {
    let (mut nodes, mut problems) = (Vec::with_capacity(spans.len()), Vec::new());
    for Span { whole, children } in spans {
        let own: Cow<str> = match children.is_empty() {
            true => text[whole.clone()].into(),
            false => [&text[whole.start..children.start], &text[children.end..whole.end]].concat().into(),
        };
        let entry = N::node(&mut Json(&own), file, &mut problems).map_err(|cause| (whole.start, cause))?;
        if entry.stray_children {
            let cause = "`children` is not one list of nodes, and is ignored";
            problems.push(Problem::new(Kind::BadNode, file, Place::Node(entry.id), cause));
        }
        nodes.push(entry.node);
    }
    Ok((nodes, problems))
}

/// Says why text could not be read. If it is valid JSON after all, `cause` is what went wrong at `offset`.
fn diagnose(text: &str, file: &str, offset: usize, cause: String) -> Problem {
    let whole_file = |kind, cause| Problem::new(kind, file, Place::File, cause);
    let at = |offset, cause: String| Problem::new(Kind::Syntax, file, Place::in_text(text, offset), cause);
    if let Some(problem) = file_faults::find(text, file) {
        return problem;
    }
    if !text.trim_start().starts_with('{') {
        return whole_file(Kind::ForeignFormat, "this is not a map: it is neither a JSON object nor a binary map");
    }
    match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => at(offset, cause),
        Err(error) if error.is_eof() => at(text.trim_end().len(), "the file is cut off".into()),
        Err(error) => {
            let line_start: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
            at((line_start + error.column()).saturating_sub(1), cause_of(&error))
        }
    }
}

/// The parser's message without the position that it ends in.
fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}
