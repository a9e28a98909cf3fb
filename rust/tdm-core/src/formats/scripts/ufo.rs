//! The keywords of UFO:AI's material files.

use glam::{Vec2, Vec3, Vec4};
use smol_str::format_smolstr;

use super::syntax::Words;
use crate::limits;
use crate::map::script::{Alpha, Factor, Move, Relief, Source, Stage, Wave};
use crate::map::{Script, Text};

/// The game gives each corner of a dirty face a random alpha. This is their mean.
const MEAN_DIRT: f32 = 0.41;

pub fn read(mut words: Words, script: &mut Script) {
    let mut relief = Relief::default();
    script.stages.push(Stage { is_lit: true, ..Stage::new(Source::Own) });
    while let Some(keyword) = words.keyword() {
        match &*keyword {
            "{" => match stage(&mut words) {
                Ok(stage) => stage.into_iter().for_each(|stage| super::push_stage(script, stage)),
                Err(keyword) => script.omitted.push(keyword),
            },
            "material" => _ = words.argument(),
            "bump" => relief.bump = Some(words.number().max(0.0)),
            "hardness" => relief.hardness = Some(words.number().max(0.0)),
            "specular" => relief.specular = Some(words.number().max(0.0)),
            "glowscale" => relief.glow_scale = Some(words.number().max(0.0)),
            "normalmap" => relief.normal_map = texture(&mut words),
            "glowmap" => relief.glow_map = texture(&mut words),
            _ => words.skip_line(),
        }
    }
    script.relief = Some(relief);
}

fn texture(words: &mut Words) -> Option<Text> {
    words.argument().map(|name| format_smolstr!("textures/{name}"))
}

/// None for a stage that has no image. An error is the keyword for whose sake it is left out.
fn stage(words: &mut Words) -> Result<Option<Stage>, Text> {
    let mut stage = Stage { blend: Factor::BLEND, ..Stage::new(Source::White) };
    let (mut image, mut frames, mut refused) = (None, None, None);
    let (mut scroll, mut scale, mut turns, mut pulse, mut duty) = (Vec2::ZERO, Vec2::ONE, 0.0, None, 1.0);
    while let Some(keyword) = words.keyword().filter(|keyword| keyword != "}") {
        match &*keyword {
            "texture" => image = texture(words),
            "envmap" => {
                let name = words.argument().unwrap_or_default();
                let prefix = if name.parse::<u8>().is_ok() { "envmap_" } else { "" };
                (image, stage.is_mirrored) = (Some(format_smolstr!("pics/envmaps/{prefix}{name}")), true);
            }
            "blend" => match words.blend() {
                Some(blend) => stage.blend = blend,
                None => refused = Some(keyword),
            },
            "color" => stage.color = Vec3::from(words.numbers()).clamp(Vec3::ZERO, Vec3::ONE),
            "lightmap" => stage.is_lit = true,
            "pulse" => pulse = Some(words.number()),
            "dutycycle" => duty = words.number().clamp(0.001, 1.0),
            "rotate" => turns = words.number(),
            "scroll.s" => scroll.x = words.number(),
            "scroll.t" => scroll.y = words.number(),
            "scale.s" => scale.x = words.number(),
            "scale.t" => scale.y = words.number(),
            "terrain" => (stage.alpha, stage.is_lit) = (Alpha::Heights(Vec2::from(words.numbers())), true),
            "dirtmap" => {
                (stage.alpha, stage.is_lit) = (Alpha::Constant(words.number().clamp(0.0, 1.0) * MEAN_DIRT), true)
            }
            "anim" | "anima" | "animb" | "animr" | "animf" => frames = Some((words.numbers::<2>(), keyword == "animb")),
            "flare" | "tape" | "stretch" => refused = Some(keyword),
            _ => words.skip_line(),
        }
    }
    if let Some(keyword) = refused {
        return Err(keyword.into());
    }
    let Some(image) = image else { return Ok(None) };
    let (paths, rate) = match frames.zip(image.strip_suffix('0')) {
        Some((([count, rate], is_backwards), stem)) => {
            let count = (count as usize).clamp(1, limits::FRAMES);
            let number = |step| if is_backwards { count - 1 - step } else { step };
            ((0..count).map(|step| format_smolstr!("{stem}{}", number(step))).collect(), rate.max(0.0))
        }
        None => (vec![image], 0.0),
    };
    stage.source = Source::Images { paths, rate, is_clamped: false };
    if let Some(frequency) = pulse {
        stage.alpha = Alpha::Wave(Wave { shape: "pulse", numbers: Vec4::new(0.0, 1.0, duty, frequency) });
    }
    stage.moves.extend((scroll != Vec2::ZERO).then_some(Move::Scroll(scroll)));
    stage.moves.extend((scale != Vec2::ONE).then_some(Move::Scale(scale)));
    stage.moves.extend((turns != 0.0).then_some(Move::Rotate(-360.0 * turns)));
    Ok(Some(stage))
}
