//! The shader code for the stages of a script. Its numbers are uniforms, so that scripts of one shape share a shader.

use std::fmt::Write;

use glam::Vec4;

use super::layers::Draft;
use crate::map::Script;
use crate::map::script::{Alpha, AlphaTest, Factor, Move, Source, Stage, Wave};
use crate::scene::Value;

/// Adds the function `stages` to `draft`. Each stage comes with its texture, or with an array of its frames.
pub fn write(draft: &mut Draft, script: &Script, textures: Vec<Value>) {
    let (mut sampling, mut blending) = (String::new(), String::new());
    for (index, (stage, texture)) in script.stages.iter().zip(textures).enumerate() {
        let mut writer = Writer { draft, name: format!("stage_{}", index + 1), uniforms: 0 };
        sampling += &writer.texel(stage, texture);
        let (name, cuts) = (writer.name, index == 0 && script.is_cut_out());
        let passes = match stage.test {
            None => "true".into(),
            Some(AlphaTest::AboveZero) => format!("{name}.a > 0.0"),
            Some(AlphaTest::BelowHalf) => format!("{name}.a < 0.5"),
            Some(AlphaTest::FromHalf) => format!("{name}.a >= 0.5"),
        };
        if cuts {
            _ = writeln!(sampling, "\tseen[3].x = float({passes});");
        }
        let [own, below] = if cuts { Factor::REPLACE } else { stage.blend }.map(factor);
        let light = if stage.is_lit { " * light" } else { "" };
        _ = writeln!(blending, "\t\tcolor = {name}.rgb{light};\n\t\talpha = {name}.a;");
        _ = writeln!(blending, "\t\tif ({passes}) below = min(color * {own} + below * {below}, 1.0);");
    }
    draft.define("STAGES");
    _ = write!(
        draft.code,
        "mat4 stages(vec2 plain, vec2 mirrored, vec3 place, vec4 own, vec3 behind) {{\n\
         \tmat4 seen = mat4(1.0);\n\tseen[3].x = own.a;\n\tvec2 uv;\n{sampling}\
         \tfor (int i = 0; i < 3; i++) {{\n\
         \t\tfloat light = i == 0 ? 0.0 : 1.0;\n\t\tvec3 below = i == 2 ? vec3(0.0) : behind;\n\
         \t\tvec3 color;\n\t\tfloat alpha;\n{blending}\t\tseen[i] = vec4(below, 1.0);\n\t}}\n\treturn seen;\n}}\n"
    );
}

fn factor(factor: Factor) -> &'static str {
    match factor {
        Factor::Zero => "0.0",
        Factor::One => "1.0",
        Factor::Color => "color",
        Factor::InverseColor => "(1.0 - color)",
        Factor::Alpha => "alpha",
        Factor::InverseAlpha => "(1.0 - alpha)",
        Factor::Below => "below",
        Factor::InverseBelow => "(1.0 - below)",
    }
}

struct Writer<'a> {
    draft: &'a mut Draft,
    /// That of the stage's variable, with which those of its uniforms start.
    name: String,
    uniforms: usize,
}

impl Writer<'_> {
    /// The lines that give the stage's variable its colour and alpha.
    fn texel(&mut self, stage: &Stage, texture: Value) -> String {
        let mut lines = format!("\tuv = {};\n", if stage.is_mirrored { "mirrored" } else { "plain" });
        for &step in &stage.moves {
            _ = writeln!(lines, "\tuv = {};", self.moved(step));
        }
        let sample = match &stage.source {
            Source::White => "vec4(1.0)".into(),
            Source::Own => "own".into(),
            Source::Images { paths, rate, is_clamped } => {
                let kind = if paths.len() > 1 { "sampler2DArray" } else { "sampler2D" };
                let (name, repeat) = (&self.name, if *is_clamped { "disable" } else { "enable" });
                let sampler = format!("{name}_texture");
                _ = writeln!(self.draft.code, "uniform {kind} {sampler} : FILTER, repeat_{repeat};");
                self.draft.set(&*sampler, texture);
                match paths.len() {
                    1 => format!("texture({sampler}, uv)"),
                    count => {
                        let rate = self.uniform("float", "frame_rate", *rate);
                        format!("texture({sampler}, vec3(uv, frame_at({rate}, {count})))")
                    }
                }
            }
        };
        let (constant, varying) = match stage.alpha {
            Alpha::Constant(alpha) => (alpha, "1.0".into()),
            Alpha::Wave(wave) => (1.0, self.wave("alpha_wave", wave)),
            Alpha::Heights(heights) => (1.0, format!("risen(place, {})", self.uniform("vec2", "heights", heights))),
        };
        let tint = self.uniform("vec4", "tint", Vec4::from((stage.color, constant)));
        let wave = stage.color_wave.map_or("1.0".into(), |wave| self.wave("color_wave", wave));
        lines + &format!("\tvec4 {} = {sample} * {tint} * clamp(vec4(vec3({wave}), {varying}), 0.0, 1.0);\n", self.name)
    }

    fn moved(&mut self, step: Move) -> String {
        match step {
            Move::Scroll(speed) => format!("uv + fract({} * TIME)", self.uniform("vec2", "scroll", speed)),
            Move::Scale(scale) => format!("uv * {}", self.uniform("vec2", "scale", scale)),
            Move::Rotate(speed) => format!("rotated(uv, {})", self.uniform("float", "rotation", speed)),
            Move::Stretch(wave) => format!("stretched(uv, {})", self.wave("stretch", wave)),
            Move::Turbulence(wave) => format!("turbulent(uv, place, {})", self.uniform("vec4", "turbulence", wave)),
            Move::Transform(matrix, offset) => {
                let (matrix, offset) = (self.uniform("vec4", "matrix", matrix), self.uniform("vec2", "offset", offset));
                format!("mat2({matrix}.xy, {matrix}.zw) * uv + {offset}")
            }
        }
    }

    fn wave(&mut self, purpose: &str, wave: Wave) -> String {
        format!("wave_{}({})", wave.shape, self.uniform("vec4", purpose, wave.numbers))
    }

    /// Declares and sets a uniform, and gives its name.
    fn uniform(&mut self, kind: &str, purpose: &str, value: impl Into<Value>) -> String {
        self.uniforms += 1;
        let name = format!("{}_{purpose}_{}", self.name, self.uniforms);
        _ = writeln!(self.draft.code, "uniform {kind} {name};");
        self.draft.set(&*name, value);
        name
    }
}
