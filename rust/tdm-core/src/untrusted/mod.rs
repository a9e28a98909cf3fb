//! Building a map from outside the game, in pieces that a running game can make a few at a time.

mod overlay;
mod split;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::host::{Host, paths};
use crate::options::Options;
use crate::pipeline::{self, Built};
use crate::{cancel, import};
use overlay::{Origin, Overlay};

use crate::map::Text;
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Image, Node, Resource, Rewriter, Value};
pub use overlay::Encoding;

/// Decodes an image file, which takes the engine.
pub type Decode<'a> = &'a dyn Fn(&[u8], Encoding) -> Option<Image>;

/// One map to load.
pub struct Request {
    pub file: PathBuf,
    /// The folder that its prefabs, images and WADs come from. By default it is the map's own.
    pub root: Option<PathBuf>,
    /// The files of the game, other than images, that the map may name, or folders of them.
    pub allowed: Vec<String>,
    /// The options, or why they cannot be read, which is then reported.
    pub options: Result<Options, String>,
}

/// A scene taken apart.
#[derive(Debug, Default)]
pub struct Pieces {
    /// The files of the game that it uses.
    pub files: BTreeSet<Text>,
    /// Its own resources, each after those it holds.
    pub resources: Vec<Value>,
    /// Its nodes without their children, each with the index of its parent. The root is first, and names itself.
    pub nodes: Vec<(usize, Node)>,
}

impl Request {
    /// Builds the map. There are no pieces if that fails, and the report says why.
    pub fn run(&self, game: &dyn Host, decode: Decode) -> (Option<Pieces>, Report) {
        let mut report = Report::default();
        let pieces = self.pieces(game, decode, &mut report).map_err(|problem| report.add(problem)).ok().flatten();
        (pieces, report)
    }

    fn pieces(&self, game: &dyn Host, decode: Decode, report: &mut Report) -> Result<Option<Pieces>, Problem> {
        let name = self.file.to_string_lossy();
        let refuse = |kind, cause: String| Problem::new(kind, &name, Place::File, cause);
        let options = self.options.as_ref().map_err(|cause| refuse(Kind::BadOption, cause.clone()))?;
        let root = self.root.as_deref().or(self.file.parent()).unwrap_or(Path::new(""));
        let overlay = Overlay::new(root, game, &self.allowed)
            .map_err(|error| refuse(Kind::Unreadable, format!("{} cannot be opened: {error}", root.display())))?;
        let path = (overlay.path_of(&self.file))
            .ok_or_else(|| refuse(Kind::RefusedPath, format!("it is not in the root folder {}", root.display())))?;

        let Built { scene, report: mut found, .. } =
            import::guarded(&path, || pipeline::build_file(&path, &overlay, options));
        let pieces = scene.map(|scene| take_apart(scene.root, &overlay, decode, &mut found));
        report.extend(found.problems().iter().map(|problem| {
            let on_disk = problem.file.strip_prefix(paths::ROOT).map(|inside| root.join(inside));
            let on_disk = on_disk.filter(|file| problem.file == path || file.is_file());
            Problem { file: on_disk.map_or(problem.file.clone(), |file| file.display().to_string()), ..problem.clone() }
        }));
        (report.counts, report.stages) = (found.counts, found.stages);
        Ok(pieces.map(|mut pieces| {
            pieces.nodes[0].1.object.set("trusted", false).set("report", crate::emit::report_value(report));
            pieces
        }))
    }
}

fn take_apart(root: Node, overlay: &Overlay, decode: Decode, report: &mut Report) -> Pieces {
    let mut pieces = Pieces::default();
    let mut pending = vec![(0, root)];
    while let Some((parent, mut node)) = pending.pop() {
        cancel::check();
        let children = std::mem::take(&mut node.children).into_iter().flat_map(split::collision);
        pending.extend(children.rev().map(|child| (pieces.nodes.len(), child)));
        pieces.files.extend(node.instance.clone());
        pieces.nodes.push((parent, node));
    }
    let mut textures = HashMap::new();
    let mut rewriter = Rewriter::new(|resource| {
        cancel::check();
        let own = match &resource {
            Resource::File { class, path } => match overlay.origin(path) {
                Origin::Game(path) => {
                    pieces.files.insert(path.into());
                    return Value::file(class, path);
                }
                Origin::Mod => {
                    textures.entry(path.clone()).or_insert_with(|| texture(path, overlay, decode, report)).clone()
                }
            },
            _ => Value::Resource(Arc::new(resource)),
        };
        pieces.resources.push(own.clone());
        own
    });
    pieces.nodes.iter_mut().for_each(|(_, node)| rewriter.object(&mut node.object));
    pieces
}

/// It is stored in the scene and has no path, so nothing else in the game can come upon it.
fn texture(path: &str, overlay: &Overlay, decode: Decode, report: &mut Report) -> Value {
    let image =
        overlay.image(path).and_then(|(bytes, encoding, _)| decode(&bytes, encoding).ok_or("it is damaged".into()));
    image.map(Image::into_texture).unwrap_or_else(|cause| {
        report.add(Problem::new(Kind::BadImage, path, Place::File, format!("not a usable image: {cause}")));
        Value::Nil
    })
}
