//! The rules that maps take from the Quake compilers.

use tdm_core::glam::dvec3;
use tdm_core::map::Map;
use tdm_core::options::Options;
use tdm_core::report::Kind;

use crate::support::*;

fn ids(map: &Map) -> Vec<u64> {
    nodes(map).iter().map(|node| node.id).collect()
}

#[test]
fn the_last_of_a_repeated_key_counts_but_the_first_gives_the_id() {
    let map = |[a, b, c, d]: [&str; 4]| {
        let lamps = [format!("origin=1 2 3{a}"), format!("targetname=a{b}"), format!("origin=1 2 3|x=5{c}{d}")];
        let text = world("") + &lamps.map(|keys| entity("light", &keys, "")).concat();
        read_with(&(text + &entity("light", "targetname=b", "")), &Options::default())
    };
    let (repeated, report) = map(["|origin=4 5 6", "|targetname=b", "|classname=info_null", "|x=5"]);
    let [moved, renamed, changed, _] = entities(&repeated)[..] else { panic!() };
    assert_eq!(moved.origin, dvec3(5.0, 6.0, 4.0));
    assert_eq!([&renamed.properties["targetname"], &changed.classname], ["b", "info_null"]);
    assert_eq!(Vec::from_iter(report.problems().iter().map(|note| note.kind)), [Kind::RepeatedKey; 3]);
    assert_eq!(ids(&repeated), ids(&map([""; 4]).0));
}

#[test]
fn a_repeated_classname_can_make_or_unmake_an_entity() {
    let map = |group, wall| {
        let blocks = [("func_group", group), ("func_wall", wall), ("func_wall", "")];
        read_with(&blocks.map(|(class, keys)| entity(class, keys, &stone(0.0))).concat(), &Options::default()).0
    };
    let (plain, swapped) = (map("", ""), map("classname=func_wall", "classname=func_group"));
    assert_eq!((entities(&swapped).len(), ids(&swapped).len()), (2, 6));
    assert_eq!(ids(&swapped)[4..], ids(&plain)[4..]);
    assert!(!ids(&plain).contains(&ids(&swapped)[1]));
}

#[test]
fn an_origin_with_decimal_commas_is_read_and_keeps_the_id_of_an_unreadable_one() {
    let [commas, none] = ["origin=1,5 2,000 -3,25", ""].map(|keys| read(&entity("light", keys, "")));
    assert_eq!((entities(&commas)[0].origin, ids(&commas)), (dvec3(2.0, -3.25, 1.5), ids(&none)));
}

#[test]
fn omitted_brushes_are_left_out_and_no_id_changes() {
    let map = |keys| {
        let omitting = entity("func_group", keys, &stone(0.0)) + &entity("func_detail", keys, &stone(128.0));
        read(&(omitting + &world(&stone(0.0))))
    };
    let (whole, omitted) = (map("_omitbrushes=0"), map("_omitbrushes=1"));
    assert_eq!((shapes(&whole).len(), shapes(&omitted).len()), (3, 1));
    assert_eq!(entities(&omitted)[0].origin, dvec3(32.0, 32.0, 160.0));
    assert_eq!(ids(&omitted), [0, 2, 4].map(|index| ids(&whole)[index]));
}
