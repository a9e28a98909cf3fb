//! The text files in which games describe materials: Quake 3's `.shader`, UFO:AI's `.mat` and Half-Life's `.rad`.

mod quake3;
pub mod rad;
mod syntax;
mod ufo;

use std::borrow::Cow;

use crate::host::paths;
use crate::map::{Script, Scripts};
use crate::report::{Kind, Place, Problem, Report};
use crate::{limits, text};

/// Adds the scripts of `file` whose [`Script::key`] is wanted and not in `found` yet.
///
/// A damaged script is left out, and reported only if it is wanted.
pub fn read(bytes: &[u8], file: &str, is_wanted: impl Fn(&str) -> bool, found: &mut Scripts, report: &mut Report) {
    let Some(text) = text_of(bytes, file, report) else { return };
    let is_ufo = paths::has_extension(file, &["mat"]);
    syntax::for_each_block(&text, is_ufo, |block| {
        let key = Script::key(block.name);
        if !is_wanted(&key) || found.contains_key(&key) {
            return;
        }
        if let Some(fault) = block.fault {
            let cause = format!("the script of \"{}\" is left out: {fault}", block.name);
            return report.add(Problem::new(Kind::BadScript, file, Place::Line(block.line), cause));
        }
        let mut script = Script { file: file.into(), line: block.line, ..Script::default() };
        (if is_ufo { ufo::read } else { quake3::read })(block.words(), &mut script);
        script.omitted.sort();
        script.omitted.dedup();
        found.insert(key, script);
    });
}

fn text_of<'a>(bytes: &'a [u8], file: &str, report: &mut Report) -> Option<Cow<'a, str>> {
    let (place, cause) = if bytes.len() > limits::SCRIPT_BYTES {
        (Place::File, format!("the file is larger than {} MiB, so it is not read", limits::SCRIPT_BYTES >> 20))
    } else {
        let text = text::decode(bytes);
        let Some((place, cause)) = text::file_faults::left_by_git(&text) else { return Some(text) };
        (place, cause.into())
    };
    report.add(Problem::new(Kind::BadScript, file, place, cause));
    None
}

/// Adds a stage, unless that passes a limit.
fn push_stage(script: &mut Script, stage: crate::map::script::Stage) {
    if script.stages.len() == limits::SCRIPT_STAGES {
        script.unsupported = Some(format!("it has more than {} stages", limits::SCRIPT_STAGES).into());
    } else if stage.moves.len() > limits::STAGE_MOVES {
        script.unsupported = Some(format!("a stage moves in more than {} ways", limits::STAGE_MOVES).into());
    } else {
        script.stages.push(stage);
    }
}
