//! Reads entity classes from the text `.fgd` files of Hammer and TrenchBroom.

mod inherit;
mod scanner;
mod syntax;

use rustc_hash::FxHashSet;

use super::Definition;
use crate::formats::{mishap, text};
use crate::host::{Host, paths};
use crate::limits;
use crate::report::{Kind, Place, Problem, Report};
use syntax::{Class, Item};

/// The classes of the FGD at a project path and of those it includes. With a fault in any of them there are none.
pub fn read(path: &str, host: &dyn Host, report: &mut Report) -> Vec<Definition> {
    let mut files = Files::default();
    let whole_file = |kind, cause| Problem::new(kind, path, Place::File, cause);
    let classes = files.load(host, paths::ROOT, path, &whole_file).and_then(|()| files.resolve());
    report.extend(files.warnings);
    classes.unwrap_or_else(|problem| {
        report.add(problem);
        Vec::new()
    })
}

/// The classes of an FGD that includes no other. `file` names it in errors.
///
/// ```
/// use tdm_core::definitions::{PropertyKind, fgd};
///
/// let classes = fgd::parse(r#"@PointClass = lamp [ power(integer) : "Power" : 300 ]"#, "game.fgd")?;
/// let power = classes[0].property("power").unwrap();
/// assert_eq!((&power.kind, power.default.as_str()), (&PropertyKind::Int, "300"));
/// # Ok::<(), tdm_core::report::Problem>(())
/// ```
pub fn parse(text: &str, file: &str) -> Result<Vec<Definition>, Problem> {
    let mut files = Files::default();
    files.add(None, file, text)?;
    files.resolve()
}

#[derive(Default)]
struct Files {
    /// The path and the text of each.
    sources: Vec<(String, String)>,
    seen: FxHashSet<String>,
    /// The paths of those whose includes are being read.
    open: Vec<String>,
    classes: Vec<Class>,
    warnings: Vec<Problem>,
}

impl Files {
    /// `blame` puts a problem at the place that names the file.
    fn load(
        &mut self,
        host: &dyn Host,
        folder: &str,
        reference: &str,
        blame: &dyn Fn(Kind, String) -> Problem,
    ) -> Result<(), Problem> {
        let path = paths::resolve(host, folder, reference)
            .ok_or_else(|| blame(Kind::RefusedPath, format!("\"{reference}\" is not inside the project")))?;
        let path = paths::find_ignoring_case(host, &path).unwrap_or(path);
        if self.open.contains(&path) {
            return Err(blame(Kind::BadFgd, format!("{path} includes itself")));
        }
        if self.open.len() > limits::FGD_DEPTH {
            return Err(blame(Kind::BadFgd, format!("includes are more than {} deep", limits::FGD_DEPTH)));
        }
        if !self.seen.insert(path.clone()) {
            return Ok(());
        }
        let bytes =
            host.read(&path).map_err(|error| blame(Kind::Unreadable, format!("{path} cannot be read: {error}")))?;
        let (text, warning) = text::decode_checked(&bytes, &path);
        self.add(Some(host), &path, &text).map(|()| self.warnings.extend(warning))
    }

    fn add(&mut self, host: Option<&dyn Host>, path: &str, text: &str) -> Result<(), Problem> {
        let file = self.sources.len();
        self.sources.push((path.into(), text.into()));
        self.open.push(path.into());
        let explain = |fault| match mishap::find(text, path) {
            Some(mishap) => Problem::new(Kind::BadFgd, path, mishap.place, mishap.cause),
            None => fault,
        };
        for item in syntax::items(text, path).map_err(explain)? {
            match item {
                Item::Class(class) => self.classes.push(Class { file, ..*class }),
                Item::Include(offset, reference) => {
                    let blame = |kind, cause| Problem::new(kind, path, Place::in_text(text, offset), cause);
                    let host = host.ok_or_else(|| blame(Kind::BadFgd, "this FGD cannot include another".into()))?;
                    self.load(host, paths::folder_of(path), &reference, &blame)?;
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    fn resolve(&self) -> Result<Vec<Definition>, Problem> {
        inherit::resolve(&self.classes).map_err(|(index, cause)| {
            let class = &self.classes[index];
            let (path, text) = &self.sources[class.file];
            Problem::new(Kind::BadFgd, path, Place::in_text(text, class.offset), cause)
        })
    }
}
