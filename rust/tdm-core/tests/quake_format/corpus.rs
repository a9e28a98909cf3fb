use std::collections::HashSet;
use std::fs;

use tdm_core::formats;
use tdm_core::map::NodeKind;
use tdm_core::report::Report;

use crate::conversion::check_converts;
use crate::support::*;

#[test]
fn real_maps_have_their_listed_counts_and_closed_brushes_and_convert() {
    let Some(folder) = xtask::files::corpus("map") else { return };
    let sources = fs::read_to_string(folder.join("SOURCES.md")).unwrap();
    let rows =
        sources.lines().map(|line| line.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|cells| cells.get(1).is_some_and(|name| name.ends_with(".map"))).collect();
    assert!(!rows.is_empty());
    for cells in rows {
        let (name, mut report) = (cells[1], Report::default());
        println!("{name}");
        let map = formats::read(&fs::read(folder.join(name)).unwrap(), name, &mut report).unwrap();
        assert!(report.passes(true), "{:?}", report.problems());
        let dialect = match cells[2] {
            "UFO:AI" => "ufoai",
            listed if listed.starts_with("Quake 3") => "quake3",
            listed if listed.starts_with("Quake 2") => "quake2",
            listed if listed.contains("Half-Life") => "half_life",
            _ => "quake",
        };
        assert_eq!(report.reading.as_ref().unwrap().dialect, dialect);
        let [entities, brushes, patches] = [4, 5, 7].map(|column| cells[column].parse::<u64>().unwrap());
        let counts = ["source_entities", "source_brushes", "source_patches"].map(|count| report.counts[count]);
        assert_eq!((counts, shapes(&map).len() as u64), ([entities, brushes, patches], brushes + patches));
        let mut ids = HashSet::new();
        for node in nodes(&map) {
            assert!(ids.insert(node.id) && node.id < 1 << 40);
            if let NodeKind::Brush(brush) = &node.kind {
                assert_eq!(open_edges(&brush.shape), [], "line {:?}", node.line);
            }
        }
        check_converts(&map);
    }
}
