use std::collections::{BTreeMap, BTreeSet};

use tdm_core::map::{Node, NodeKind};
use tdm_core::options::Options;
use tdm_core::report::Kind;

use crate::support::*;

fn outline(nodes: &[Node]) -> String {
    let one = |node: &Node| match &node.kind {
        NodeKind::Layer(layer) if layer.omit_from_export => format!("-{}({})", layer.name, outline(&node.children)),
        NodeKind::Layer(layer) => format!("{}({})", layer.name, outline(&node.children)),
        NodeKind::Group(group) => format!("{}#{}({})", group.name, node.id, outline(&node.children)),
        NodeKind::Entity(entity) => format!("{}({})", entity.classname, outline(&node.children)),
        _ => "brush".into(),
    };
    nodes.iter().map(one).collect::<Vec<_>>().join(" ")
}

fn group(id: usize, parent: &str) -> String {
    entity("func_group", &format!("_tb_type=_tb_group|_tb_name=g|_tb_id={id}|{parent}"), "")
}

#[test]
fn layers_and_groups_nest_in_any_order() {
    let text = [
        world(&stone(0.0)),
        entity("func_detail", "_tb_group=3", &stone(64.0)),
        group(3, "_tb_group=2"),
        group(2, "_tb_layer=1"),
        entity("func_group", "", &stone(128.0)),
        entity("func_group", "_tb_type=_tb_layer|_tb_name=B|_tb_id=1|_tb_layer_sort_index=1", &stone(192.0)),
        entity(
            "func_group",
            "_tb_type=_tb_layer|_tb_name=A|_tb_id=4|_tb_layer_sort_index=0|_tb_layer_omit_from_export=1",
            "",
        ),
        entity("light", "_tb_group=99", ""),
    ];
    assert_eq!(
        outline(&read(&text.concat()).layers),
        "Default Layer(brush brush light()) -A() B(brush g#2(g#3(func_detail(brush))))"
    );
}

#[test]
fn cycles_and_endless_nesting_lose_nothing() {
    let chain: String = (3..500).map(|id| group(id, &format!("_tb_group={}", id + 1))).collect();
    let (map, report) = read_with(&(group(1, "_tb_group=2") + &group(2, "_tb_group=1") + &chain), &Options::default());
    assert!(report.has(Kind::BadNode));
    assert_eq!(nodes(&map).len(), 500);
}

/// Scenes in users' projects depend on these.
#[test]
fn ids_never_change() {
    let lamps = entity("light", "targetname=lamp|origin=9 9 9", "") + &entity("Light", "origin=1 -2 3|light=7", "");
    let ids: Vec<_> = read(&(world(&stone(0.0)) + &lamps)).layers[0].children.iter().map(|node| node.id).collect();
    assert_eq!(ids, [656848839089, 511938292646, 727819042353]);
}

#[test]
fn clashes_are_settled_whatever_the_order() {
    let mut lamps: Vec<_> =
        (0..9).map(|n| entity("light", &format!("targetname=a|n={n}|origin={} 0 0", n / 3), "")).collect();
    let ids = |lamps: &[String]| -> BTreeMap<_, _> {
        let map = read(&lamps.concat());
        entities(&map)
            .iter()
            .zip(&map.layers[0].children)
            .map(|(lamp, node)| (lamp.properties["n"].clone(), node.id))
            .collect()
    };
    let before = ids(&lamps);
    assert_eq!(before.values().filter(|&&id| id < 1 << 40).collect::<BTreeSet<_>>().len(), 9);
    lamps.reverse();
    assert_eq!(ids(&lamps), before);
}
