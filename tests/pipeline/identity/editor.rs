//! A map editor in small, which knows which entity is which and tells no one.

use std::collections::BTreeMap;

use tdm_core::identity::IdFile;
use tdm_core::map::NodeKind;

use crate::project::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thing {
    /// Who it really is. It is not written to the file.
    pub who: usize,
    pub keys: BTreeMap<String, String>,
    /// The lines of its brushes.
    pub brushes: Vec<String>,
}

impl Thing {
    pub fn new(who: usize, classname: &str, [x, y, z]: [i32; 3]) -> Self {
        Self { who, ..Self::default() }.with("classname", classname).with("origin", &format!("{x} {y} {z}"))
    }

    /// A cube of 64 units.
    pub fn block(who: usize, classname: &str, at: [i32; 3]) -> Self {
        let sides = [
            "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )",
            "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )",
            "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
            "( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 )",
            "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
            "( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 )",
        ];
        let sides = sides.map(|side| format!("{side} dev/grey 0 0 0 1 1"));
        let brushes = ["{".into()].into_iter().chain(sides).chain(["}".into()]).collect();
        let mut block = Self { who, brushes, ..Self::default() }.with("classname", classname);
        block.shift(at);
        block
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.keys.insert(key.into(), value.into());
        self
    }

    pub fn is_container(&self) -> bool {
        self.keys["classname"] == "func_group"
    }

    pub fn group(&self) -> Option<&String> {
        self.keys.get("_tb_group").or(self.keys.get("_tb_layer"))
    }

    pub fn shift(&mut self, by: [i32; 3]) {
        self.transform(|axis, at| at + f64::from(by[axis]));
    }

    /// Makes its brushes longer along X.
    pub fn stretch(&mut self, factor: f64) {
        let Some(first) = self.brushes.iter().find_map(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok())
        else {
            return;
        };
        self.transform(|axis, at| if axis == 0 { first + (at - first) * factor } else { at });
    }

    fn transform(&mut self, change: impl Fn(usize, f64) -> f64) {
        let changed = |point: &str| {
            let numbers = point.split_whitespace().enumerate().map(|(axis, at)| change(axis, at.parse().unwrap()));
            Vec::from_iter(numbers.map(|at| (at + 0.0).to_string())).join(" ")
        };
        if self.brushes.is_empty() || self.keys.contains_key("origin") {
            let origin = self.keys.entry("origin".into()).or_insert("0 0 0".into());
            *origin = changed(origin);
        }
        for line in self.brushes.iter_mut().filter(|line| line.starts_with('(')) {
            let parts = Vec::from_iter(line.splitn(4, ')'));
            let points = parts[..3].iter().map(|part| format!("( {} ) ", changed(part.trim().trim_start_matches('('))));
            *line = String::from_iter(points) + parts[3].trim();
        }
    }
}

/// The entities of a `.map`, without the world and its brushes, which have no bearing on theirs.
pub fn open(text: &str) -> Vec<Thing> {
    let (mut things, mut depth) = (Vec::<Thing>::new(), 0);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
        depth += i32::from(line == "{");
        match (depth, line.split('"').collect::<Vec<_>>().as_slice()) {
            (1, ["{"]) => things.push(Thing { who: things.len(), ..Thing::default() }),
            (1, ["", key, _, value, ..]) => _ = things.last_mut().unwrap().keys.insert((*key).into(), (*value).into()),
            (2, _) => things.last_mut().unwrap().brushes.push(line.into()),
            _ => {}
        }
        depth -= i32::from(line == "}");
    }
    things.retain(|thing| thing.keys["classname"] != "worldspawn");
    things.iter_mut().filter(|thing| thing.is_container()).for_each(|thing| thing.brushes.clear());
    things
}

pub fn text_of(things: &[Thing]) -> String {
    let entity = |thing: &Thing| {
        let keys = String::from_iter(thing.keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")));
        format!("{{\n{keys}{}\n}}\n", thing.brushes.join("\n"))
    };
    things.iter().map(entity).chain([entity(&Thing::default().with("classname", "worldspawn"))]).collect()
}

/// The id of each entity by who it is, and the id file after this save.
pub fn save(things: &[Thing], id_file: Option<&str>) -> (BTreeMap<usize, u64>, String) {
    let (mut map, mut report) = (read_map("level.map", text_of(things).as_bytes()), Report::default());
    let mut file = id_file.map(|text| IdFile::parse(text.as_bytes(), "level.map.ids", &mut report)).unwrap_or_default();
    assert!(!report.has_errors(), "{:?}", report.problems());
    file.identify(&mut map);
    let mut ids = Vec::new();
    for layer in &map.layers {
        layer.walk(&mut |node| ids.extend(matches!(node.kind, NodeKind::Entity(_)).then_some((node.line, node.id))));
    }
    ids.sort();
    let whos = things.iter().filter(|thing| !thing.is_container()).map(|thing| thing.who);
    assert_eq!(whos.clone().count(), ids.len());
    (whos.zip(ids.into_iter().map(|(_, id)| id)).collect(), file.to_text())
}
