//! Platforms, trains and their corners.

use glam::DVec3;

use super::{
    Context, Dialect, FRAME, Keys, Mover, SourceEntity, Translation, decimal, on, stock, unless_set, vector, wiring,
};

/// It is drawn at the top. It waits at the bottom unless it has a name, and in Quake 3 even then.
pub fn platform(mover: &Mover) -> (Keys, Keys) {
    let (is_quake3, is_named) = (mover.dialect == Dialect::Quake3, mover.entity.text("targetname").is_some());
    let height = mover.number("height", mover.size().y - mover.amount("lip", 8.0));
    let added = vec![
        ("travel", Some(vector(DVec3::NEG_Y * height))),
        ("start_at_end", on(is_quake3 || !is_named)),
        ("lift", on(true)),
        ("touch", (is_quake3 && is_named).then(|| "0".into())),
    ];
    let (speed, damage) =
        if matches!(mover.dialect, Dialect::Quake2 | Dialect::Quake3) { (200.0, 2.0) } else { (150.0, 1.0) };
    let mut replaced = [mover.pace(speed, Some(3.0)), mover.harm(damage, FRAME)].concat();
    replaced.push(("wait", is_quake3.then(|| "1".into())));
    (added, replaced)
}

pub fn train(mover: &Mover) -> (Keys, Keys) {
    let pivot = mover.context.layout.origin(mover.entity).unwrap_or(mover.bounds.center());
    // The point of it that the game puts on a corner.
    let anchor = match mover.dialect {
        Dialect::Quake3 => pivot,
        Dialect::HalfLife => mover.bounds.center(),
        _ => mover.bounds.min - mover.padding(),
    };
    let runs = mover.dialect == Dialect::Quake3 || (mover.dialect == Dialect::Quake2 && mover.has(1));
    let added = vec![
        ("corner_offset", Some(vector(pivot - anchor))),
        ("start_at_target", on(true)),
        ("loop", Some("0".into())),
        ("start_active", mover.entity.text("targetname").filter(|_| !runs).map(|_| "0".into())),
        mover.passable(8),
    ];
    let harm = match mover.dialect {
        Dialect::Quake2 | Dialect::Quake3 if mover.has(4) => vec![("dmg", Some("0".into()))],
        Dialect::Quake2 => mover.harm(100.0, 0.5),
        _ => mover.harm(2.0, 0.5),
    };
    (added, [mover.pace(100.0, None), harm].concat())
}

/// A corner's speed is in units per second, in the games that have one.
pub fn corner(entity: &SourceEntity, context: &Context) -> Option<Translation> {
    let options = context.options;
    let (teleports, fired) = match options.dialect {
        Dialect::Quake => return None,
        Dialect::Quake2 => (1, "pathtarget"),
        Dialect::HalfLife => (2, "message"),
        _ => (0, "pathtarget"),
    };
    let keys = [
        ("speed", entity.number("speed").map(|speed| decimal(speed / options.units_per_meter))),
        ("teleport", on(entity.spawnflags() & teleports != 0)),
    ];
    Some(Translation {
        properties: unless_set(keys, &Default::default()),
        outputs: Vec::from_iter(wiring::by_key("reached", fired, entity)),
        ..stock("path_corner")
    })
}
