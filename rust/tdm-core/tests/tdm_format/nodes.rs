//! What nodes read as, alike in both encodings, and what a bad one costs.

use glam::{DVec2, DVec3};
use serde_json::{Value as Json, json};
use tdm_core::map::{Collision, NodeKind, Projection, Role};
use tdm_core::report::{Kind, Place};

use crate::support::*;

fn kind_of(node: Json) -> NodeKind {
    let (mut map, report) = read_both(&map_of(json!([node])));
    assert_eq!(report.problems(), []);
    map.layers.remove(0).children.remove(0).kind
}

#[test]
fn absent_keys_take_their_defaults() {
    let NodeKind::Brush(solid) = kind_of(with(brush(2), "faces", json!([{"indices": [0, 1, 2]}]))) else { panic!() };
    assert_eq!((solid.shape.faces[0].material.as_str(), solid.shape.faces[0].uv), ("", Projection::default()));
    assert_eq!(solid.cut, None);

    let output = json!({"output": "a", "target": "b", "input": "c"});
    let NodeKind::Entity(entity) = kind_of(json!({"type": "entity", "classname": "x", "outputs": [output]})) else {
        panic!()
    };
    assert_eq!((entity.origin, entity.outputs[0].delay, entity.outputs[0].times), (DVec3::ZERO, 0.0, -1));

    for (kind, expected) in [("props", (Collision::Convex, true, 0.0)), ("foliage", (Collision::None, false, 2400.0))] {
        let NodeKind::Scatter(set) = kind_of(json!({"type": "scatter", "kind": kind, "items": []})) else { panic!() };
        assert_eq!(((set.collision, set.cast_shadows, set.visibility_range), set.chunk_size), (expected, 2048.0));
    }

    let terrain = json!({"type": "terrain", "origin": [0, 0, 0], "resolution": [2, 2], "cell_size": 1,
        "heights": "AAAAAAAAgD8AAABAAABAQA==", "layers": [{"material": "a"}]});
    let NodeKind::Terrain(terrain) = kind_of(terrain) else { panic!() };
    assert_eq!((terrain.chunk_cells, terrain.layers[0].tile, terrain.layers[0].detile_sharpen), (32, 256.0, 0.5));
    assert_eq!(terrain.heights, [0.0, 1.0, 2.0, 3.0]);

    let (map, report) = read_both(&json!({"format": "trenchdot-map", "layers": [{"id": 4, "type": "layer"}]}));
    assert_eq!((tree(&map).as_str(), report.problems()), ("4", &[][..]));
}

#[test]
fn each_face_gets_the_traits_of_its_material() {
    let faces =
        ["wall", "special/clip", "special/clip", "special/sky"].map(|name| json!({"indices": [], "material": name}));
    let NodeKind::Brush(solid) = kind_of(with(brush(2), "faces", json!(faces))) else { panic!() };
    let roles: Vec<_> = solid.shape.faces.iter().map(|face| face.traits.role).collect();
    assert_eq!(roles, [Role::Drawn, Role::Hidden, Role::Hidden, Role::Sky]);
}

fn rewritten(value: &Json, change: &impl Fn(Json) -> Json) -> Json {
    change(match value {
        Json::Array(items) => items.iter().map(|item| rewritten(item, change)).collect(),
        Json::Object(members) => members.iter().map(|(key, member)| (key.clone(), rewritten(member, change))).collect(),
        other => other.clone(),
    })
}

#[test]
fn neither_number_spelling_nor_key_order_matters() {
    let as_float = |value: Json| value.as_f64().map_or(value, |number| json!(number));
    let as_int = |value: Json| value.as_f64().filter(|number| number.fract() == 0.0).map_or(value, |n| json!(n as i64));
    let reversed = |value: Json| match value {
        Json::Object(members) => members.into_iter().rev().collect(),
        other => other,
    };
    let full = full_map();
    for other in [rewritten(&full, &as_float), rewritten(&full, &as_int), rewritten(&full, &reversed)] {
        assert_eq!(read_both(&other).0, read_clean(full.to_string()));
    }
    assert_eq!(read_clean(full.to_string().replace("children", "\\u0063hildren")), read_clean(full.to_string()));
}

#[test]
fn properties_written_as_numbers_or_bools_are_text() {
    let properties = json!({"a": 1, "b": 1.0, "c": 0.5, "d": true, "e": null});
    let source = map_of(json!([{"id": 2, "type": "entity", "classname": "x", "properties": properties}]));
    let (map, _) = read_both(&with(source, "properties", properties));
    let NodeKind::Entity(entity) = &map.layers[0].children[0].kind else { panic!() };
    assert_eq!(entity.properties.values().collect::<Vec<_>>(), ["1", "1", "0.5", "true"]);
    assert_eq!(map.properties, entity.properties);
}

#[test]
fn keys_of_other_types_and_bad_editor_state_are_ignored() {
    let odd = json!({"name": 5, "origin": "x", "label": " ", "graph": [1], "hidden": "no"});
    let node = odd.as_object().unwrap().iter().fold(brush(2), |node, (key, value)| with(node, key, value.clone()));
    assert_eq!(read_both(&map_of(json!([node]))).0, read_clean(map_of(json!([brush(2)])).to_string()));
}

#[test]
fn a_bad_node_costs_only_itself() {
    for (node, kind, cause) in [
        (with(brush(3), "vertices", json!("x")), Kind::BadBrush, "in `vertices`"),
        (with(brush(3), "vertices", json!([[1, 2, 3, 4]])), Kind::BadBrush, "too many items"),
        (with(brush(3), "faces", json!([{"indices": [0, -1, 2]}])), Kind::BadBrush, "-1"),
        (with(brush(3), "faces", json!([{"indices": [0, 1.5, 2]}])), Kind::BadBrush, "1.5"),
        (json!({"faces": 1, "type": "brush", "id": 3}), Kind::BadBrush, "in `faces`"),
        (json!({"id": 3, "type": "terrain", "heights": "?"}), Kind::BadTerrain, "base64"),
        (json!({"id": 3, "type": "entity", "children": [brush(7)]}), Kind::BadNode, "missing field `classname`"),
        (json!({"id": 3, "type": "scatter", "items": [], "kind": "tree"}), Kind::BadNode, "`tree`"),
        (json!({"id": 3}), Kind::BadNode, "`type`"),
        (json!({"id": 3, "type": "portal", "origin": 1, "children": [brush(7)]}), Kind::UnknownNode, "`portal`"),
    ] {
        let (map, report) = read_both(&map_of(json!([brush(2), node, brush(4)])));
        let [problem] = report.problems() else { panic!("{report:?}") };
        assert_eq!((tree(&map).as_str(), problem.kind, &problem.place), ("1(2 4)", kind, &Place::Node(3)));
        assert!(problem.cause.contains(cause), "{problem}");
    }
    assert_eq!(tree(&read_both(&map_of(json!([null, 5, [], brush(4)]))).0), "1(4)");
}

#[test]
fn a_layer_or_group_with_a_bad_key_keeps_its_children_and_other_keys() {
    let mut source = map_of(json!([with(with(group(2), "transform", json!(3)), "children", json!([brush(3)]))]));
    source["layers"][0]["name"] = json!([]);
    source["layers"][0]["omit_from_export"] = json!(true);
    let (map, report) = read_both(&source);
    assert_eq!((tree(&map).as_str(), kinds(&report)), ("1(2(3))", vec![Kind::BadNode; 2]));
    assert_eq!(map.exported_layers().count(), 0);
}

#[test]
fn only_layers_are_read_at_the_top() {
    let (map, report) = read_both(&json!({"format": "trenchdot-map", "layers": [brush(2), layer(1)]}));
    assert_eq!((tree(&map).as_str(), kinds(&report)), ("1", vec![Kind::BadNode]));
}

#[test]
fn a_bad_lightmap_costs_only_the_lightmap() {
    for lightmap in [json!({"light": 3}), json!({"version": 2}), json!("x")] {
        let (map, report) = read_both(&with(map_of(json!([brush(2)])), "lightmap", lightmap));
        assert_eq!((tree(&map).as_str(), map.lightmap, kinds(&report)), ("1(2)", None, vec![Kind::BadLightmap]));
    }
}

#[test]
fn texture_sizes_are_clamped_or_ignored() {
    let textures = json!({"a": {"size": [0.5, 1e9]}, "b": {"size": [0, 64]}, "c": 7});
    let (map, report) = read_both(&with(map_of(json!([])), "textures", textures));
    assert_eq!(
        map.textures.values().map(|settings| settings.size).collect::<Vec<_>>(),
        [Some(DVec2::new(1.0, 65536.0))]
    );
    assert_eq!(kinds(&report), [Kind::BadValue]);
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let text = document(full_map().to_string()).to_json();
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\n\t {text}\n\n").into_bytes(),
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        assert_eq!(read_clean(bytes), read_clean(&text));
    }
}
