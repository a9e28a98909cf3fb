//! The models of Quake (MDL), Quake 2 and UFO:AI (MD2), and Quake 3 (MD3), which store every vertex of every frame.
//!
//! They stay in map units and in the games' axes: X is forward and Z is up.

mod clips;
mod md2;
mod md3;
mod mdl;
mod part;

use glam::Affine3A;

use crate::host::paths;
use crate::limits;
use crate::map::Text;

pub use clips::Clip;
pub use part::{Part, Skin};

pub const EXTENSIONS: [&str; 3] = ["md2", "md3", "mdl"];

/// It has at least one frame, and one part with a triangle.
#[derive(Debug, Default)]
pub struct Model {
    pub parts: Vec<Part>,
    pub frame_count: usize,
    pub clips: Vec<Clip>,
    pub tags: Vec<Tag>,
    /// For each value of a `frame` key, the frame to show and the clip to play. An MDL's group of frames has one number.
    pub numbered: Vec<(usize, Option<usize>)>,
}

/// A place where another model can be attached.
#[derive(Debug)]
pub struct Tag {
    pub name: Text,
    /// One for each frame.
    pub places: Vec<Affine3A>,
}

/// Whether a file of this name is such a model.
pub fn is_model(file: &str) -> bool {
    paths::has_extension(file, &EXTENSIONS)
}

impl Model {
    /// Reads any of the formats. An error is a phrase that says what is wrong with the file.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut model = match bytes.first_chunk() {
            Some(b"IDP3") => md3::parse(bytes),
            Some(b"IDPO") => mdl::parse(bytes),
            Some(b"IDST") => Err("it is a model of Half-Life or Source, and only Quake's MDL can be read".into()),
            _ => md2::parse(bytes),
        }?;
        model.parts.retain(|part| !part.triangles.is_empty());
        if model.parts.is_empty() || model.frame_count == 0 {
            return Err("it has no triangles".into());
        }
        clips::settle_names(&mut model.clips);
        Ok(model)
    }

    /// Takes the clips from the text of UFO:AI's `.anm` file. An error comes with its line.
    pub fn read_clips(&mut self, text: &str) -> Result<(), (u32, String)> {
        self.clips = clips::parse(text, self.frame_count)?;
        self.numbered.iter_mut().for_each(|(_, clip)| *clip = None);
        Ok(())
    }

    /// Takes the tags from UFO:AI's `.tag` file.
    pub fn read_tags(&mut self, bytes: &[u8]) -> Result<(), String> {
        md2::tags(bytes, self.frame_count).map(|tags| self.tags = tags)
    }

    /// A model whose frames have these names, from which its clips come.
    fn with_frames(parts: Vec<Part>, names: &[Text]) -> Self {
        let numbered = (0..names.len()).map(|frame| (frame, None)).collect();
        Self { parts, frame_count: names.len(), clips: clips::by_name(names, 0), tags: Vec::new(), numbered }
    }
}

fn check(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count > limit { Err(format!("it has {count} {what}, and the limit is {limit}")) } else { Ok(()) }
}

fn check_version(version: usize, expected: usize) -> Result<(), String> {
    if version == expected { Ok(()) } else { Err(format!("it is of version {version}, not {expected}")) }
}

fn check_size(vertices: usize, frames: usize, triangles: usize, skins: usize) -> Result<(), String> {
    check(frames, limits::MODEL_FRAMES, "frames")?;
    check(vertices.saturating_mul(frames.max(1)), limits::MODEL_VERTICES, "vertices in all its frames")?;
    check(triangles, limits::MODEL_TRIANGLES, "triangles")?;
    check(skins, limits::MODEL_SKINS, "skins")
}
