//! The file beside a map that shows TrenchDot what was added to it in Godot.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::host::{Host, Lookup, paths};
use crate::report::{Kind, Place, Problem};
use crate::text::{self, file_faults};

const FORMAT: &str = "trenchdot-overlay";
/// The name of the overlays that we write, which tells them from those of TrenchDot's own addon.
const OURS: &str = "Added in Godot";

/// One box that the map editor draws.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub class: String,
    /// In the map's units and axes.
    pub min: [f64; 3],
    pub max: [f64; 3],
    /// The names by which the map's outputs reach it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targetnames: Vec<String>,
    /// The `targetname` of the entity that carries it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub anchor: String,
}

#[derive(Serialize, Deserialize)]
struct Overlay {
    /// The project path of the scene that holds the items.
    #[serde(default)]
    source: String,
    #[serde(default)]
    name: String,
    /// Those of another writer are kept as they are.
    #[serde(default)]
    items: Vec<Value>,
}

/// The whole file.
#[derive(Default, Serialize, Deserialize)]
pub struct Overlays {
    format: String,
    /// GDScript writes it as `1.0` once it has read the file.
    version: Value,
    #[serde(default)]
    map: String,
    #[serde(default)]
    units_per_meter: f64,
    #[serde(default)]
    overlays: Vec<Overlay>,
}

/// The project path of the file for the map at `map`.
pub fn path_of(map: &str) -> String {
    format!("{}{}.overlay.json", paths::folder_of(map), paths::stem(map))
}

/// The names that the overlays of the map at `map` answer to. A build depends on these, and not on the boxes.
pub(crate) fn targetnames(map: &str, host: &dyn Host) -> Result<BTreeSet<String>, Problem> {
    Lookup::OverlayNames(map.into()).answer(host, || {
        let unusable = |cause| {
            Problem::new(Kind::BadOverlay, &path_of(map), Place::File, format!("not a usable overlay: {cause}"))
        };
        let overlays = Overlays::read(map, host).map_err(unusable)?.overlays;
        let items = overlays.into_iter().flat_map(|overlay| overlay.items);
        Ok(items.filter_map(|item| Item::deserialize(item).ok()).flat_map(|item| item.targetnames).collect())
    })
}

impl Overlays {
    /// Those of the map at `map`, which has none if the file is absent. An error says why the file is unusable.
    pub fn read(map: &str, host: &dyn Host) -> Result<Self, String> {
        let bytes = match host.read(&path_of(map)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|error| error.to_string())?,
        };
        let text = text::decode(&bytes);
        let file: Self = serde_json::from_str(&text)
            .map_err(|error| file_faults::find(&text, map).map_or(error.to_string(), |problem| problem.cause))?;
        match (file.format.as_str(), file.version.as_f64()) {
            (FORMAT | "godottrench-overlay", Some(1.0)) => Ok(file),
            _ => Err(format!("it is not version 1 of the format {FORMAT}")),
        }
    }

    /// Whether we have written the scene at `source` into it.
    pub fn lists(&self, source: &str) -> bool {
        self.overlays.iter().any(|overlay| overlay.source == source && overlay.name == OURS)
    }

    /// The file's text with `items` as all that the scene at `source` adds. Scenes that are gone are dropped.
    pub fn restate(mut self, map: &str, units_per_meter: f64, source: &str, items: &[Item], host: &dyn Host) -> String {
        let exists = |scene: &str| paths::find_ignoring_case(host, scene).is_some();
        self.overlays.retain(|overlay| overlay.source != source && (overlay.name != OURS || exists(&overlay.source)));
        // A scene that is saved again must give the same text.
        let rounded = |corner: [f64; 3]| corner.map(|units| (units * 100.0).round() / 100.0 + 0.0);
        let finite = items.iter().filter(|item| item.min.iter().chain(&item.max).all(|units| units.is_finite()));
        let items = finite.map(|item| Item { min: rounded(item.min), max: rounded(item.max), ..item.clone() });
        let items = items.map(|item| serde_json::json!(item)).collect();
        self.overlays.push(Overlay { source: source.into(), name: OURS.into(), items });
        self.overlays.sort_by(|a, b| a.source.cmp(&b.source));
        let file = Self { format: FORMAT.into(), version: 1.into(), map: map.into(), units_per_meter, ..self };
        serde_json::to_string_pretty(&file).expect("it is plain data") + "\n"
    }
}
