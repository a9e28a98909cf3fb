//! The animations of a game's model.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::format_smolstr;

use super::GameModel;
use super::meshes::shape_name;
use crate::formats::model::{Clip, Tag};
use crate::map::Text;
use crate::scene::{Object, Value};

/// A track's type, the path that it changes, and its keys: each a time, an easing and a value.
type Track = (&'static str, Text, Vec<f32>);

impl GameModel {
    /// The `AnimationLibrary` of its clips, for a player whose parent has the blended mesh and a child for each tag.
    pub fn library(&self) -> Value {
        let animation = |clip: &Clip| {
            let tags = (0..self.data.tags.len()).flat_map(|index| {
                self.tag_tracks(&self.data.tags[index], clip, &tag_node_name(&self.data.tags, index))
            });
            animation(clip, self.shape_tracks(clip).chain(tags))
        };
        self.library.get_or_init(|| library(self.data.clips.iter().map(animation))).clone()
    }

    /// The `AnimationLibrary` of one clip that moves the node at `path` as it moves a tag.
    pub fn library_for_tag(&self, tag: &Tag, clip: &Clip, path: &str) -> Value {
        library([animation(clip, self.tag_tracks(tag, clip, path))])
    }

    /// Each shape fades in over the frame before its own, and out over the one after.
    fn shape_tracks(&self, clip: &Clip) -> impl Iterator<Item = Track> {
        let shapes = &self.shapes()[clip.frames.clone()];
        let mut steps: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        for (step, &shape) in shapes.iter().enumerate().filter(|(_, shape)| **shape > 0) {
            steps.entry(shape).or_default().extend([shapes.len() - 1, 0, 1].map(|by| (step + by) % shapes.len()));
        }
        steps.into_iter().map(move |(shape, steps)| {
            let key = |step: usize| [step as f32 / clip.rate, 1.0, f32::from(shapes[step] == shape)];
            ("blend_shape", format_smolstr!(".:{}", shape_name(shape)), steps.into_iter().flat_map(key).collect())
        })
    }

    fn tag_tracks(&self, tag: &Tag, clip: &Clip, path: &str) -> [Track; 2] {
        let (mut positions, mut rotations) = (Vec::new(), Vec::new());
        for (step, frame) in clip.frames.clone().enumerate() {
            let (_, rotation, position) = self.tag_place(tag, frame).to_scale_rotation_translation();
            let start = [step as f32 / clip.rate, 1.0];
            positions.extend(start.into_iter().chain(position.to_array()));
            rotations.extend(start.into_iter().chain(rotation.normalize().to_array()));
        }
        [("position_3d", path.into(), positions), ("rotation_3d", path.into(), rotations)]
    }
}

/// The name of a tag's node, which starts with `tag_` and is unlike that of the others.
pub fn tag_node_name(tags: &[Tag], index: usize) -> Text {
    let plain = |tag: &Tag| tag.name.trim_start_matches("tag_").replace(|letter: char| !letter.is_alphanumeric(), "_");
    let name = plain(&tags[index]);
    match tags[..index].iter().any(|tag| plain(tag) == name) {
        true => format_smolstr!("tag_{name}-{index}"),
        false => format_smolstr!("tag_{name}"),
    }
}

fn animation(clip: &Clip, tracks: impl IntoIterator<Item = Track>) -> (Text, Value) {
    const LOOP_LINEAR: i32 = 1;
    let length = clip.frames.len() as f32 / clip.rate;
    let mut animation = Object::new("Animation").with("length", length).with("loop_mode", LOOP_LINEAR);
    for (index, (kind, path, keys)) in tracks.into_iter().enumerate() {
        let fields = [("type", kind.into()), ("path", Value::NodePath(path)), ("keys", Value::Floats(keys))];
        animation.properties.extend(fields.map(|(field, value)| (format_smolstr!("tracks/{index}/{field}"), value)));
    }
    (clip.name.clone(), animation.into())
}

fn library(animations: impl IntoIterator<Item = (Text, Value)>) -> Value {
    Object::new("AnimationLibrary").with("_data", Value::dictionary(animations)).into()
}
