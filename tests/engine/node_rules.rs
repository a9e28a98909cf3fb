//! The rules of the `.tdm` node tree that show in a scene. Each map is the subject of the tests that spawn it.

use crate::harness::*;

#[test]
fn nodes() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["wall"])?;
    let block = |id, x| cuboid(id, [x, 0, 0], [x + 32, 32, 32], "wall");
    let brush_entity = |id, name, brush| {
        with(entity(id, "func_detail", [0; 3], json!({"targetname": name})), json!({"children": [brush]}))
    };

    let unseen = json!({"hidden": true, "locked": true});
    let secret =
        group(2, "secret", [with(block(3, 0), unseen.clone()), with(light(4, "lamp", [0; 3]), unseen.clone())]);
    let omitted = layer(5, "Notes", [block(6, 64), light(7, "note", [0; 3])]);
    let layers = [
        with(layer(1, "Default", [with(secret, unseen.clone())]), unseen),
        with(omitted, json!({"omit_from_export": true})),
    ];
    project.json("visibility.tdm", &with(map([]), json!({"layers": layers})))?;

    let labelled = |node, label| with(node, json!({"label": label}));
    let names = [
        labelled(terrain(2), "north cliffs"),
        terrain(3),
        labelled(block(4, 0), "labelled"),
        labelled(light(5, "lamp", [0; 3]), "labelled"),
        labelled(entity(6, "light", [0; 3], json!({})), "labelled"),
        labelled(group(7, "props", [light(8, "inner", [0; 3])]), "labelled"),
        with(light(9, "graphed", [32, 0, 0]), json!({"graph": [500, 600]})),
        with(light(10, "misgraphed", [32, 0, 0]), json!({"graph": "left"})),
    ];
    project.json("names.tdm", &map(names))?;

    let ids = [(5, "first"), (5, "duplicate"), (0, "zero"), (7, "last")];
    project.json("ids.tdm", &map(ids.map(|(id, name)| light(id, name, [0; 3]))))?;

    let moved = json!({"link_id": 9, "transform": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 320, 320, 320, 1]});
    let misplaced = json!({"origin": [320, 320, 320], "angles": [0, 45, 0], "properties": {
        "targetname": "slab", "origin": "64 64 64", "angles": "0 30 0",
    }});
    let output = json!({"output": "switched", "target": "lamp", "input": "toggle"});
    let outputs = [output.clone(), with(output, json!({"parameter": "7", "delay": 0.5, "times": 2}))];
    let placement = [
        with(light(9, "wired", [0; 3]), json!({"outputs": outputs})),
        block(2, 0),
        with(group(3, "linked", [block(4, 64), light(5, "lamp", [32, 64, 96])]), moved),
        with(brush_entity(6, "slab", cuboid(7, [128, 0, 0], [256, 32, 64], "wall")), misplaced),
        entity(8, "light", [0; 3], json!({"targetname": "typed", "travel": "0 168 0", "light_energy": "2"})),
    ];
    project.json("placement.tdm", &map(placement))?;

    let turned = [
        ("light", json!({})),
        ("info_player_start", json!({"angles": "10 20 30"})),
        ("info_player_start", json!({"mangle": "10 20 30"})),
        ("info_player_start", json!({"angle": "90"})),
        ("light", json!({"mangle": "10 20 30"})),
        ("light_spot", json!({"mangle": "10 20 30"})),
        ("info_player_start", json!({"angle": "-1"})),
        ("info_player_start", json!({"angle": "-2"})),
    ];
    let turn = |((class, keys), id)| with(entity(id, class, [0; 3], keys), json!({"angles": [30, 45, 0]}));
    project.json("angles.tdm", &map(turned.into_iter().zip(2..).map(turn)))?;

    project.check("node_rules")
}

#[test]
fn instances() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["wall"])?;
    let fixed = |id, path, fixup| with(instance(id, path, [0; 3]), json!({"fixup": fixup}));

    let layers = [
        layer(1, "Pillar", [cuboid(2, [0; 3], [32, 64, 16], "wall")]),
        layer(3, "Lights", [light(4, "lamp", [32, 64, 0])]),
        with(layer(5, "Notes", [light(6, "note", [0; 3])]), json!({"omit_from_export": true})),
    ];
    let worldspawn = json!({"fog_density": "0.5", "message": "from the prefab"});
    project.json("prefabs/pillar.tdm", &with(map([]), json!({"layers": layers, "properties": worldspawn})))?;
    let turned = with(instance(2, "prefabs/pillar.tdm", [200, 0, -64]), json!({"angles": [0, 90, 0]}));
    project.json("placed.tdm", &map([turned]))?;

    let keys = json!({"targetname": "door", "target": "door", "destination": "door", "call_target": "door", "message": "door"});
    let outputs = ["door", "!self", "@doors", "/root/Game"]
        .map(|target| json!({"output": "switched", "target": target, "input": "toggle"}));
    let wired = with(entity(2, "light", [0; 3], keys), json!({"outputs": outputs}));
    let exempt = json!({"target": "!self", "destination": "@doors", "call_target": "/root/Game"});
    project.json("prefabs/inner.tdm", &map([wired, entity(3, "light", [0; 3], exempt)]))?;
    project.json("prefabs/outer.tdm", &map([light(2, "lamp", [0; 3]), fixed(3, "inner.tdm", "b")]))?;
    let copies = [(2, "prefabs/outer.tdm", "a"), (3, "prefabs/outer.tdm", "c"), (4, "prefabs/inner.tdm", "p1")];
    project.json("nested.tdm", &map(copies.map(|(id, path, fixup)| fixed(id, path, fixup))))?;

    project.json("cycle.tdm", &map([entity(2, "light", [0; 3], json!({})), instance(3, "cycle.tdm", [32, 0, 0])]))?;

    // A little over 500,000 values, so four copies fit.
    let heavy = with(entity(2, "light", [0; 3], json!({})), json!({"label": "x".repeat(4_000_000)}));
    project.json("prefabs/heavy.tdm", &map([heavy]))?;
    let copies = (2..8).map(|id| instance(id, "prefabs/heavy.tdm", [0; 3]));
    project.json("budget.tdm", &map(copies.chain([light(8, "own", [0; 3])])))?;

    project.import()?.expect(&["ERROR*cycle.tdm*nest less deeply", "ERROR*budget.tdm*fewer or smaller instances"])?;
    project.run("instance_rules", Display::Headless)?.expect(&[])
}

/// One flat cell.
fn terrain(id: u64) -> Value {
    json!({
        "id": id, "type": "terrain", "origin": [0, 0, 0], "resolution": [2, 2], "cell_size": 32,
        "heights": "AAAAAAAAAAAAAAAAAAAAAA==", "layers": [{"material": "wall"}],
    })
}
