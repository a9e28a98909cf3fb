//! Which frames of a model make an animation.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use crate::limits;
use crate::map::Text;
use crate::text::{numbered_lines, parse};

/// The frames a second of Quake and Quake 2.
const USUAL_RATE: f32 = 10.0;

/// Frames that are played in turn. There is at least one.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    /// Letters, digits and `_`, and unlike that of the model's other clips.
    pub name: Text,
    pub frames: Range<usize>,
    /// Frames a second.
    pub rate: f32,
}

impl Clip {
    pub(super) fn new(name: &str, frames: Range<usize>, rate: f32) -> Self {
        let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let rate = if (0.001..=1000.0).contains(&rate) { rate } else { USUAL_RATE };
        Self { name: if name.is_empty() { "frames".into() } else { name.into() }, frames, rate }
    }
}

/// The name of a frame without its number.
pub(super) fn stem(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(['_', ' ', '.', '-'])
}

/// A clip for each run such as `walk1`, `walk2`. The names start at the frame `first`.
pub(super) fn by_name(names: &[Text], mut first: usize) -> Vec<Clip> {
    let number = |name: &str| name.rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse::<u32>().ok();
    let runs = names.chunk_by(|a, b| a == b || stem(a) == stem(b) && number(a).map(|a| a.wrapping_add(1)) == number(b));
    let clip = |run: &[Text]| {
        first += run.len();
        (run.len() > 1).then(|| Clip::new(stem(&run[0]), first - run.len()..first, USUAL_RATE))
    };
    runs.filter_map(clip).collect()
}

/// Numbers the clips that repeat a name.
pub(super) fn settle_names(clips: &mut [Clip]) {
    let mut uses: FxHashMap<Text, usize> = FxHashMap::default();
    for clip in clips {
        while let Some(count) = uses.get_mut(&clip.name) {
            *count += 1;
            clip.name = format_smolstr!("{}_{count}", clip.name);
        }
        uses.insert(clip.name.clone(), 1);
    }
}

/// The clips of an `.anm` file: on each line a name, the first and the last frame, and the frames a second.
pub(super) fn parse(text: &str, frame_count: usize) -> Result<Vec<Clip>, (u32, String)> {
    let (mut clips, mut total) = (Vec::new(), 0);
    for (number, line) in numbered_lines(text) {
        let mut words = line.split("//").next().unwrap_or_default().split_whitespace();
        let Some(name) = words.next() else { continue };
        let [Some(first), Some(last), Some(rate)] = [(); 3].map(|()| words.next().and_then(parse::number)) else {
            return Err((number, "expected a name, a first frame, a last frame and a rate".into()));
        };
        // The game only warns of frames that the model lacks.
        let [first, last] = [first, last.max(first)].map(|frame| (frame as usize).min(frame_count - 1));
        total += last + 1 - first;
        super::check(total, limits::MODEL_CLIP_FRAMES, "frames in its animations").map_err(|cause| (number, cause))?;
        clips.push(Clip::new(name.trim_matches('"'), first..last + 1, rate as f32));
    }
    settle_names(&mut clips);
    Ok(clips)
}
