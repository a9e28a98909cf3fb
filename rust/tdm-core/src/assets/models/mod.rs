//! A game's model with the files that belong to it, as Godot's meshes and animations.

mod animations;
mod meshes;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::finder::Finder;
use crate::formats::model::Model;
use crate::host::{Host, paths};
use crate::map::Text;
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::Value;
use crate::{limits, text};

pub use animations::tag_node_name;

/// The name of the importer that makes a scene of each model file.
pub const IMPORTER: &str = "tdm.model";

/// In Godot it is in metres and faces -Z, as an entity does.
pub struct GameModel {
    pub path: String,
    pub data: Model,
    /// For each of Quake 3's `.skin` files, the image of each part by its lower-case name.
    skin_files: Vec<FxHashMap<String, Text>>,
    units_per_meter: f32,
    /// For each frame, the first one with the same shape.
    shapes: OnceLock<Vec<usize>>,
    library: OnceLock<Value>,
}

impl GameModel {
    /// Reads the model at a project path. A fault in a file beside it goes to `report`, and costs only that file.
    pub fn read(path: &str, host: &dyn Host, units_per_meter: f64, report: &mut Report) -> Result<Self, Problem> {
        let fault = |file: &str, place, cause| Problem::new(Kind::BadModel, file, place, cause);
        let data = host.read(path).map_err(|error| error.to_string()).and_then(|bytes| Model::parse(&bytes));
        let mut data = data.map_err(|cause| fault(path, Place::File, format!("not a usable model: {cause}")))?;
        let beside = |suffix: &str, extension: &str| {
            let name = format!("{}{suffix}", paths::stem(path));
            let file = Finder::new(host).file(paths::folder_of(path), &name, &[extension])?;
            host.read(&file).ok().map(|bytes| (file, bytes))
        };
        let mut text_of = |(file, bytes): &(String, Vec<u8>)| {
            let text = text::decode(bytes).into_owned();
            let Some((place, cause)) = text::file_faults::left_by_git(&text) else { return Some(text) };
            report.add(fault(file, place, cause.into()));
            None
        };
        let mut skin_files = Vec::new();
        if paths::has_extension(path, &["md3"]) {
            let first = beside("_0", "skin").or_else(|| beside("_default", "skin")).unwrap_or_default();
            let others = (1..limits::MODEL_SKINS).map_while(|number| beside(&format!("_{number}"), "skin"));
            let texts = [first].into_iter().chain(others).map(|file| text_of(&file).unwrap_or_default());
            skin_files.extend(texts.map(|text| skin_file(&text)));
        } else {
            if let Some(file) = beside("", "anm")
                && let Some(Err((line, cause))) = text_of(&file).map(|text| data.read_clips(&text))
            {
                report.add(fault(&file.0, Place::Line(line), format!("its animations are left out: {cause}")));
            }
            if let Some((file, bytes)) = beside("", "tag")
                && let Err(cause) = data.read_tags(&bytes)
            {
                report.add(fault(&file, Place::File, format!("its tags are left out: {cause}")));
            }
        }
        let (units_per_meter, (shapes, library)) = (units_per_meter as f32, Default::default());
        Ok(Self { path: path.into(), data, skin_files, units_per_meter, shapes, library })
    }

    /// At least one.
    pub fn skin_count(&self) -> usize {
        self.data.parts.iter().map(|part| part.skins.len()).fold(self.skin_files.len().max(1), usize::max)
    }

    /// The image that a `.skin` file gives the part of this name.
    pub fn skin_from_file(&self, skin: usize, part: &str) -> Option<&Text> {
        self.skin_files.get(skin)?.get(&part.to_lowercase())
    }

    /// The vertices and triangles of one frame.
    pub fn size(&self) -> usize {
        self.data.parts.iter().map(|part| part.uvs.len() + part.triangles.len()).sum()
    }

    /// For each frame, the first one with the same shape. Many still props repeat one frame.
    pub fn shapes(&self) -> &[usize] {
        self.shapes.get_or_init(|| {
            let mut firsts = FxHashMap::default();
            let shape = |frame| Vec::from_iter(self.data.parts.iter().map(|part| part.shape(frame)));
            (0..self.data.frame_count).map(|frame| *firsts.entry(shape(frame)).or_insert(frame)).collect()
        })
    }

    /// The frames that need a blend shape: those unlike all before them, apart from the first.
    pub fn blended_frames(&self) -> Vec<usize> {
        (1..self.data.frame_count).filter(|&frame| self.shapes()[frame] == frame).collect()
    }

    /// Whether it has clips, and any vertex or tag that they could move.
    pub fn moves(&self) -> bool {
        let has_moving_tag = self.data.tags.iter().any(|tag| tag.places.iter().any(|place| *place != tag.places[0]));
        !self.data.clips.is_empty() && (has_moving_tag || self.shapes().iter().any(|&shape| shape > 0))
    }
}

/// Each line that counts holds a part's name, a comma and an image.
fn skin_file(text: &str) -> FxHashMap<String, Text> {
    let pairs = text.split(['\n', '\r']).filter_map(|line| line.split("//").next()?.split_once(','));
    pairs.map(|(part, image)| (part.trim().to_lowercase(), image.trim().trim_matches('"').into())).collect()
}
