//! The keywords of Quake 3's shader scripts, and those of its compiler.

use glam::{Vec2, Vec3, Vec4};
use smol_str::format_smolstr;

use super::syntax::Words;
use crate::limits;
use crate::map::script::{Alpha, AlphaTest, Cull, Move, Parms, ScriptSun, Source, Stage, Wave};
use crate::map::{Script, Text};

pub fn read(mut words: Words, script: &mut Script) {
    while let Some(keyword) = words.keyword() {
        match &*keyword {
            "{" => stage(&mut words, script).into_iter().for_each(|stage| super::push_stage(script, stage)),
            "surfaceparm" => script.parms |= parms(&words.choice()),
            "cull" => {
                script.cull = match &*words.choice() {
                    "none" | "disable" | "twosided" => Cull::Neither,
                    "back" | "backside" | "backsided" => Cull::Front,
                    _ => Cull::Back,
                }
            }
            "polygonoffset" => script.is_pulled = true,
            "qer_editorimage" => script.editor_image = words.argument().map(Text::from),
            "q3map_lightimage" => script.light.image = words.argument().map(Text::from),
            "q3map_lightrgb" => script.light.color = Some(Vec3::from(words.numbers()).max(Vec3::ZERO)),
            "q3map_surfacelight" => script.light.of_surface = words.number().max(0.0),
            "q3map_skylight" => script.light.of_sky = words.number().max(0.0),
            "q3map_sun" | "q3map_sunext" | "sun" if script.light.suns.len() < limits::SCRIPT_SUNS => {
                let [red, green, blue, strength, bearing, elevation] = words.numbers();
                let color = Vec3::new(red, green, blue).max(Vec3::ZERO).normalize_or_zero();
                script.light.suns.push(ScriptSun { color, strength, bearing, elevation });
                script.parms |= Parms::SKY;
            }
            "skyparms" => {
                script.sky_box =
                    words.argument().filter(|name| !matches!(*name, "-" | "full" | "half")).map(Text::from);
                script.cloud_height = Some(words.number()).filter(|height| *height > 0.0);
                script.parms |= Parms::SKY;
            }
            "fogparms" => {
                let [red, green, blue, depth] = words.numbers();
                script.fog = Some((Vec3::new(red, green, blue).clamp(Vec3::ZERO, Vec3::ONE), depth.max(1.0)));
            }
            "deformvertexes" | "portal" | "q3map_alphamod" | "q3map_tcgen" => {
                script.omitted.push(keyword.into());
                words.skip_line();
            }
            _ => words.skip_line(),
        }
    }
}

fn parms(name: &str) -> Parms {
    match name {
        // Each of these takes the solidity from its brush.
        "areaportal" | "clusterportal" | "donotenter" | "nodrop" | "monsterclip" | "botclip" | "hint" => {
            Parms::NONSOLID
        }
        _ => Parms::from_name(&name.to_ascii_uppercase()).unwrap_or_default(),
    }
}

/// None for a stage that has no image.
fn stage(words: &mut Words, script: &mut Script) -> Option<Stage> {
    let (mut stage, mut source) = (Stage::new(Source::White), None);
    while let Some(keyword) = words.keyword().filter(|keyword| keyword != "}") {
        let start = words.clone();
        if stage_keyword(&keyword, words, &mut stage, &mut source, &mut script.omitted).is_none() {
            let first = start.clone().choice();
            script.unsupported.get_or_insert_with(|| format_smolstr!("`{keyword} {first}` is not supported"));
            words.skip_line();
        }
    }
    Some(Stage { source: source?, ..stage })
}

/// None for what cannot be drawn.
fn stage_keyword(
    keyword: &str,
    words: &mut Words,
    stage: &mut Stage,
    source: &mut Option<Source>,
    omitted: &mut Vec<Text>,
) -> Option<()> {
    match keyword {
        "map" | "clampmap" => {
            let name = words.argument()?;
            stage.is_lit |= name.eq_ignore_ascii_case("$lightmap");
            *source = Some(match name.starts_with(['$', '*']) {
                true => Source::White,
                false => Source::Images { paths: vec![name.into()], rate: 0.0, is_clamped: keyword == "clampmap" },
            });
        }
        "animmap" | "clampanimmap" => {
            let rate = words.number().max(0.0);
            let paths = Vec::from_iter(std::iter::from_fn(|| words.argument()).take(limits::FRAMES).map(Text::from));
            *source = (!paths.is_empty()).then_some(Source::Images { paths, rate, is_clamped: keyword != "animmap" });
        }
        "videomap" => return None,
        "blendfunc" => stage.blend = words.blend()?,
        "depthwrite" => stage.writes_depth = true,
        "alphafunc" => {
            stage.test = Some(match &*words.choice() {
                "gt0" => AlphaTest::AboveZero,
                "lt128" => AlphaTest::BelowHalf,
                "ge128" => AlphaTest::FromHalf,
                _ => return None,
            })
        }
        "rgbgen" => match &*words.choice() {
            "wave" => stage.color_wave = Some(wave(words)?),
            "const" => stage.color = Vec3::from(words.numbers()).clamp(Vec3::ZERO, Vec3::ONE),
            "vertex" | "exactvertex" | "lightingdiffuse" => stage.is_lit = true,
            // In full light, this is black.
            "oneminusvertex" => {
                stage.color = Vec3::ZERO;
                omitted.push("oneminusvertex".into());
            }
            "identity" | "identitylighting" | "entity" => {}
            _ => return None,
        },
        "alphagen" => match &*words.choice() {
            "wave" => stage.alpha = Alpha::Wave(wave(words)?),
            "const" => stage.alpha = Alpha::Constant(words.number().clamp(0.0, 1.0)),
            // Away from a highlight, this is 0.
            "lightingspecular" => {
                stage.alpha = Alpha::Constant(0.0);
                omitted.push("lightingspecular".into());
            }
            "identity" | "vertex" | "entity" | "portal" => {}
            _ => return None,
        },
        "tcgen" | "texgen" => match &*words.choice() {
            "environment" => stage.is_mirrored = true,
            "base" | "texture" | "lightmap" => {}
            _ => return None,
        },
        "tcmod" => stage.moves.push(match &*words.choice() {
            "scroll" => Move::Scroll(Vec2::from(words.numbers())),
            "scale" => Move::Scale(Vec2::from(words.numbers())),
            "rotate" => Move::Rotate(words.number()),
            "stretch" => Move::Stretch(wave(words)?),
            "turb" => Move::Turbulence(Vec4::from(words.numbers())),
            "transform" => Move::Transform(Vec4::from(words.numbers()), Vec2::from(words.numbers())),
            _ => return None,
        }),
        ")" => {}
        _ => words.skip_line(),
    }
    Some(())
}

fn wave(words: &mut Words) -> Option<Wave> {
    let name = words.choice();
    Some(Wave { shape: Wave::SHAPES.into_iter().find(|shape| *shape == name)?, numbers: Vec4::from(words.numbers()) })
}
