//! What it costs to keep the ids of 20,000 entities in a `.map` that is edited before each import.

use std::fmt::Write;

use super::Case;

const ENTITIES: i32 = 20_000;
const COLUMNS: i32 = 100;
const SPACING: i32 = 128;

pub fn cases() -> [Case; 3] {
    let case = |name: &str, shift: fn(i32) -> i32| Case {
        map: format!("ids/{name}.map"),
        prepare: Box::new(move |project, path| {
            project.write(&format!("{path}.edited"), entities(shift))?;
            project.write(path, entities(|_| 0))
        }),
        import_options: &[r#"lighting/bake="off""#],
        rivals: None,
    };
    [
        case("one_moved", |index| if index == 777 { 8 } else { 0 }),
        case("row_shifted", |index| if index / COLUMNS == 50 { 2 * SPACING } else { 0 }),
        case("all_moved", |_| 24),
    ]
}

/// Named relays and identical lamps by turns, on a grid, each moved along its row by `shift` of its index.
fn entities(shift: fn(i32) -> i32) -> String {
    (0..ENTITIES).fold("{\n\"classname\" \"worldspawn\"\n}\n".into(), |mut text, index| {
        let keys = match index % 2 {
            0 => format!("\"classname\" \"trigger_relay\"\n\"targetname\" \"relay{index}\""),
            _ => "\"classname\" \"light\"\n\"light\" \"200\"".into(),
        };
        let (x, y) = (index % COLUMNS * SPACING + shift(index), index / COLUMNS * SPACING);
        let _ = write!(text, "{{\n{keys}\n\"origin\" \"{x} {y} 0\"\n}}\n");
        text
    })
}
