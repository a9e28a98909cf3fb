//! Baked levels of two sizes, in which a lamp and a brush are moved while the editor runs.

use xtask::project::Project;
use xtask::quake::{block, entity, room};

use super::Case;
use super::live::beside;
use super::measure::EDITOR_SCRIPT;

pub fn cases() -> [Case; 4] {
    [("400_brushes", 40, "0"), ("4000_brushes", 400, "0"), ("400_bouncing", 40, "2"), ("4000_bouncing", 400, "2")].map(
        |(name, rooms, bounce)| {
            let prepare = move |project: &Project, path: &str| {
                let (unlit, level) = (beside(path, "unlit.map"), |lamp, brush| level(rooms, bounce, lamp, brush));
                project.write(path, level(0, 0))?;
                project.write(&format!("{path}.lamp"), level(32, 0))?;
                project.write(&format!("{path}.brush"), level(0, 32))?;
                project.write(&unlit, level(0, 0))?;
                project.import_options(&unlit, &[r#"lighting/bake="off""#])?;
                project.copy("rust/xtask/scripts/time_relight.gd", &beside(path, EDITOR_SCRIPT))
            };
            Case {
                map: format!("relight/{name}/level.map"),
                prepare: Box::new(prepare),
                import_options: &[],
                rivals: None,
            }
        },
    )
}

/// Rooms of ten brushes and two lamps, in rows of twenty. In the middle one, a lamp and a crate are shifted.
fn level(rooms: i32, bounce: &str, lamp_shift: i32, brush_shift: i32) -> String {
    const SIDE: i32 = 384;
    const PARTS: [([i32; 3], [i32; 3]); 8] = [
        ([0, 0, 0], [SIDE, SIDE, 16]),
        ([0, 0, 176], [SIDE, SIDE, 192]),
        ([0, 0, 16], [144, 16, 176]),
        ([240, 0, 16], [SIDE, 16, 176]),
        ([0, 16, 16], [16, 80, 176]),
        ([0, 176, 16], [16, SIDE, 176]),
        ([144, 0, 128], [240, 16, 176]),
        ([272, 272, 16], [304, 304, 176]),
    ];
    let (mut brushes, mut lamps) = (room([0; 3], [20 * SIDE, rooms / 20 * SIDE, 192], "dev/grey"), String::new());
    for index in 0..rooms {
        let (at, is_edited) =
            (|[x, y, z]: [i32; 3]| [index % 20 * SIDE + x, index / 20 * SIDE + y, z], index == rooms / 2 + 10);
        let [lamp_shift, brush_shift] = [lamp_shift, brush_shift].map(|shift| shift * i32::from(is_edited));
        brushes.extend(PARTS.map(|(min, max)| block(at(min), at(max), "dev/grey")));
        brushes.extend(
            [[64 + brush_shift, 224], [256, 64]]
                .map(|[x, y]| block(at([x, y, 16]), at([x + 48, y + 48, 64]), "dev/orange")),
        );
        for [x, y, z] in [[128 + lamp_shift, 128, 144], [240, 320, 96]].map(at) {
            lamps += &entity("light", &[("origin", &format!("{x} {y} {z}"))], &[]);
        }
    }
    entity("worldspawn", &[("_bounce", bounce)], &brushes) + &lamps
}
