//! The manual's tutorial, and the TrenchBroom configuration that its reader works with.

use std::fs;

use anyhow::Context;
use tdm_core::assets::classes::fgd;
use tdm_core::formats;
use tdm_core::map::{Entity, NodeKind};
use tdm_core::report::Report;
use xtask::quake::{self, block};
use xtask::{files, manual};

use crate::harness::*;

/// A box of 1 by 1 by 2 metres that lies ahead of its origin, and one that is hidden.
const CRATE: &str = r#"[gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
size = Vector3(1, 1, 2)
[node name="Crate" type="Node3D"]
[node name="Box" type="MeshInstance3D" parent="."]
position = Vector3(0, 0, -1)
mesh = SubResource("1")
[node name="Spare" type="MeshInstance3D" parent="."]
visible = false
mesh = SubResource("1")
"#;

/// The entities of the maps that a page links to, without the keys that TrenchBroom writes by itself.
fn entities_of(page: &str) -> Result<Vec<Entity>> {
    let mut entities = Vec::new();
    for name in page.split("](project/").skip(1).filter_map(|link| link.split(')').next()) {
        if name.ends_with(".map") {
            let bytes = fs::read(files::repository().join(manual::PROJECT).join(name))?;
            let mut map = formats::read(&bytes, name, &mut Report::default())?;
            entities.push(Entity { classname: "worldspawn".into(), properties: map.properties, ..Entity::default() });
            entities.extend(map.layers.remove(0).children.into_iter().filter_map(|node| match node.kind {
                NodeKind::Entity(entity) => Some(*entity),
                _ => None,
            }));
        }
    }
    for entity in &mut entities {
        entity.properties.retain(|key, _| !["origin", "mapversion", "tdm_dialect"].contains(&key.as_str()));
    }
    entities.retain(|entity| !entity.properties.is_empty());
    Ok(entities)
}

fn tutorial_pages() -> Result<Vec<String>> {
    let pages = manual::pages()?.into_iter().filter(|page| page.parent().is_some_and(|it| it.ends_with("tutorial")));
    pages.map(|page| Ok(fs::read_to_string(page)?)).collect()
}

#[test]
fn the_tutorials_tables_give_the_keys_of_its_maps() -> Result<()> {
    let mut checked = 0;
    for page in tutorial_pages()? {
        let rows = Vec::from_iter(page.lines().filter(|line| line.starts_with("   | `")).map(|line| {
            let cells = Vec::from_iter(line.split('|').map(|cell| Vec::from_iter(cell.split('`').skip(1).step_by(2))));
            (cells[1][0].into(), cells[2].chunks(2).map(|pair| (pair[0].into(), pair[1].into())).collect())
        }));
        let entities = Vec::from_iter(entities_of(&page)?.into_iter().map(|it| (it.classname, it.properties)));
        rows.iter().for_each(|row| assert!(entities.contains(row), "no map has {row:?}"));
        for entity @ (class, keys) in &entities {
            // Later pages take the first room's start and lamp for granted.
            let is_familiar = class == "info_player_start" || class == "light" && !keys.contains_key("targetname");
            assert!(is_familiar || rows.contains(entity), "no table has {entity:?}");
        }
        checked += rows.len();
    }
    assert!(checked > 0);
    Ok(())
}

/// Five seconds of silence.
fn wav() -> Vec<u8> {
    let numbers = |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let format = numbers(&[16, 1 | 1 << 16, 8000, 16_000, 2 | 16 << 16]);
    [b"RIFF", &numbers(&[80_036])[..], b"WAVEfmt ", &format, b"data", &numbers(&[80_000]), &[0; 80_000]].concat()
}

/// What the tutorial leaves out: models, rendering keys, a physics material, and the other ways to wire.
fn yard() -> String {
    let point = |class, keys: &[(&str, &str)]| quake::entity(class, keys, &[]);
    let world = [block([0, 0, -16], [64, 64, 0], "ice"), block([64, 0, -16], [128, 64, 0], "dev/grey")];
    let drawn = [("cast_shadow", "off"), ("render_layers", "2"), ("gi_mode", "dynamic"), ("node_groups", "loot")];
    let timer = [("start_on", "0"), ("once", "1"), ("interval", "2")];
    [
        "// Game: Tutorial\n".into(),
        quake::entity("worldspawn", &[], &world),
        point("prop_model", &[&drawn[..], &[("targetname", "prop"), ("model", "props/crate.tscn")]].concat()),
        point("item_crate", &[&drawn[..], &[("targetname", "crate")]].concat()),
        point("logic_relay", &[("targetname", "relay"), ("target", "say*"), ("killtarget", "crate"), ("delay", "1")]),
        point("game_text", &[("targetname", "say_text")]),
        point("env_sound", &[("targetname", "say_sound"), ("sound", "sounds/click.wav")]),
        point("item_horn", &[("targetname", "say_horn"), ("target", "count"), ("OnWent", "count,add,10")]),
        point("logic_counter", &[("targetname", "count"), ("max", "99")]),
        point("logic_counter", &[("targetname", "presses"), ("max", "2"), ("target", "countdown")]),
        point("logic_timer", &[&timer[..], &[("targetname", "countdown"), ("target", "say_horn")]].concat()),
    ]
    .concat()
}

#[test]
fn the_tutorial_plays_and_uses_only_what_the_installed_configuration_offers() -> Result<()> {
    let project = TestProject::new()?;
    project.setting("application/config/name", r#""Tutorial""#)?;
    manual::copy_project(&project)?;
    // The tutorial's click would be over before the test has looked.
    project.write("sounds/click.wav", wav())?;
    project.write("maps/yard.map", yard())?;
    project.textures(&["ice"])?;
    project.write(
        "textures/ice_physics.tres",
        "[gd_resource type=\"PhysicsMaterial\" format=3]\n[resource]\nfriction = 0.1\n",
    )?;
    project.write("props/crate.tscn", CRATE)?;
    project.write("entities/item_crate.tscn", CRATE)?;
    project.write("entities/noisy.gd", "extends Node3D\nsignal first\nsignal blew\nfunc hush(): pass\n")?;
    let horn = "extends \"noisy.gd\"\nconst TDM_MAIN_OUTPUT = \"blew\"\nconst TDM_MAIN_INPUT = \"blow\"\n\
                func polish(): pass\nfunc blow():\n\tblew.emit()\n\tTdmIo.fire(self, \"went\")\n";
    project.write("entities/item_horn.gd", horn)?;
    project.import()?.expect(&[])?;
    project.run_in_editor("trenchbroom_editor", Display::Headless)?.expect(&[])?;

    let installed = project.path("../trenchbroom/games/Tutorial (TDM Importer)/entities.fgd");
    let classes = fgd::parse(&fs::read_to_string(installed)?, "entities.fgd")?;
    let class = |name: &str| classes.iter().find(|class| class.classname == name);
    for entity in entities_of(&tutorial_pages()?.concat())? {
        let class = class(&entity.classname).context(entity.classname)?;
        entity.properties.keys().for_each(|key| assert!(class.property(key).is_some(), "{} {key}", class.classname));
    }
    assert!(class("noisy").is_none() && class("item_horn").is_some());
    assert!(class("item_crate").context("no crate")?.model_hints[0].contains("models/entities/item_crate.tscn.glb"));
    assert!(class("item_coin").context("no coin")?.model_hints[0].contains("item_coin.tscn.glb"));
    project.run_fast("trenchbroom")?.expect(&[])
}
