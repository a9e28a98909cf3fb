//! Fans, and walls that come, go or break.

use super::{Dialect, FRAME, Keys, Mover, decimal, on};

pub fn rotating(mover: &Mover) -> (Keys, Keys) {
    if mover.dialect == Dialect::UfoAi {
        // Its `angle` picks pitch, yaw or roll.
        let axis = match mover.number("angle", 0.0) as i32 {
            0 => "x",
            2 => "z",
            _ => "y",
        };
        return (vec![("axis", Some(axis.into()))], vec![("speed", Some(decimal(mover.number("speed", 50.0))))]);
    }
    let is_quake3 = mover.dialect == Dialect::Quake3;
    let speed = mover.number("speed", 100.0) * if mover.has(2) && !is_quake3 { -1.0 } else { 1.0 };
    let added = vec![
        ("axis", mover.axis([4, 8])),
        ("start_active", (!is_quake3 && !mover.has(1)).then(|| "0".into())),
        mover.passable(64),
    ];
    let mut replaced = mover.harm(if mover.dialect == Dialect::HalfLife { 0.0 } else { 2.0 }, FRAME);
    replaced.push(("speed", Some(decimal(speed))));
    (added, replaced)
}

pub fn wall(mover: &Mover) -> (Keys, Keys) {
    let is_switched = mover.dialect == Dialect::Quake2 && mover.has(1 | 2 | 4);
    let (is_there, on_trigger) = match () {
        _ if mover.context.leaves_out(mover.entity) || mover.entity.is("func_episodegate") => (false, "nothing"),
        _ if mover.entity.is("func_wall_toggle") => (!mover.has(1), "toggle"),
        _ if is_switched => (mover.has(4), if mover.has(2 | 4) { "toggle" } else { "appear" }),
        _ => (true, "nothing"),
    };
    let added = vec![
        ("start_on", (!is_there).then(|| "0".into())),
        ("on_trigger", Some(on_trigger.into())),
        // Quake 2 kills what is in its place.
        ("dmg", is_switched.then(|| "100000".into())),
    ];
    (added, Vec::new())
}

pub fn breakable(mover: &Mover) -> (Keys, Keys) {
    (vec![("only_trigger", on(mover.dialect == Dialect::HalfLife && mover.has(1)))], Vec::new())
}
