//! The configurations for TrenchDot and TrenchBroom.

use std::fs;

use serde_json::{Value, json};
use tdm_core::assets::classes::{Catalog, fgd};
use tdm_core::definitions::{Definition, PropertyKind};
use tdm_core::editors::{self, Game, Scope, TRENCHBROOM_CONFIG, TRENCHBROOM_FGD, TRENCHDOT};
use tdm_core::host::Folder;
use tdm_core::map::Text;
use tdm_core::options::Options;
use tdm_core::report::{Kind, Report};
use xtask::files::corpus;

struct Project(Folder, tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(Folder::new(folder.path()), folder)
    }

    fn write(&self, classes: &[Definition], scope: Scope) -> (Vec<&'static str>, Report) {
        let options = Options { texture_folder: "res://art/walls/".into(), ..Options::default() };
        let mut report = Report::default();
        (Game::new("A \"game\"", classes.to_vec(), &options, &self.0).write(&self.0, scope, &mut report), report)
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.0.locate(path)).unwrap()
    }

    fn put(&self, path: &str, text: &str) {
        xtask::files::write(&self.0.locate(path), text).unwrap();
    }

    fn read_back(&self) -> Vec<Definition> {
        fgd::parse(&self.text(TRENCHBROOM_FGD), "entities.fgd").unwrap()
    }
}

fn bell() -> Vec<Definition> {
    let text = r#"@PointClass size(-1 -2 -3, 4 5 6) color(255 0 16) = item_bell : "A bell." [
        pitch(float) : "Pitch" : "1.5"
        loud(bool) : : 1
        spawnflags(flags) = [ 1 : "Cracked" : 0  4 : "Gilded" : 1 ]
        input ring(float)
        output rang(void)
    ]"#;
    fgd::parse(text, "bell.fgd").unwrap()
}

#[test]
fn trenchdot_gets_the_fields_that_it_reads() {
    let project = Project::new();
    project.write(&bell(), Scope::All);
    let config: Value = serde_json::from_str(&project.text(TRENCHDOT)).unwrap();
    assert_eq!((&config["format"], &config["version"]), (&json!("trenchdot-game"), &json!(1)));
    assert_eq!([&config["textures"]["base_dir"], &config["textures"]["material_dir"]], ["res://art/walls"; 2]);
    let mut bell = config["entities"][0].clone();
    bell["properties"][0].as_object_mut().unwrap().remove("description");
    bell["properties"][4].as_object_mut().unwrap().remove("description");
    let built_in = bell["inputs"].as_array_mut().unwrap().split_off(1);
    assert_eq!(
        built_in.iter().map(|input| &input["name"]).collect::<Vec<_>>(),
        ["kill", "show", "hide", "enable", "disable", "toggle"]
    );
    let expected = json!({
        "classname": "item_bell", "type": "point", "description": "A bell.", "group": "item", "color": "#ff0010",
        "size": [[-2.0, -3.0, -1.0], [5.0, 6.0, 4.0]],
        "properties": [
            {"name": "targetname", "type": "target_source"},
            {"name": "pitch", "type": "float", "default": "1.5", "description": "Pitch"},
            {"name": "loud", "type": "bool", "default": "1"},
            {"name": "spawnflags", "type": "flags", "default": "4", "options": [["Cracked", "1"], ["Gilded", "4"]], "default_flags": [4]},
            {"name": "node_groups", "type": "string"},
            {"name": "parentname", "type": "target_destination", "description": "The entity that it moves with."},
        ],
        "inputs": [{"name": "ring", "parameter": "value", "type": "float"}],
        "outputs": [{"name": "rang"}],
    });
    assert_eq!(bell, expected);
}

#[test]
fn trenchbroom_gets_the_texture_folder_and_is_hidden_from_godot() {
    let project = Project::new();
    project.write(&bell(), Scope::All);
    let config: Value = serde_json::from_str(project.text(TRENCHBROOM_CONFIG).split_once('\n').unwrap().1).unwrap();
    assert_eq!([&config["name"], &config["materials"]["root"]], ["A \"game\"", "art/walls"]);
    let folder = project.1.path().join("trenchbroom_game");
    assert!(folder.join(config["entities"]["definitions"][0].as_str().unwrap()).exists());
    assert!(folder.join(".gdignore").exists());
}

#[test]
fn a_project_named_after_another_game_is_told_apart_from_it() {
    let project = Project::new();
    Game::new("Quake", Vec::new(), &Options::default(), &project.0).write(
        &project.0,
        Scope::All,
        &mut Report::default(),
    );
    assert!(project.text(TRENCHBROOM_CONFIG).contains(r#""name": "Quake (Godot)""#));
}

#[test]
fn only_bodies_get_collision_keys_and_only_what_is_drawn_rendering_keys() {
    let project = Project::new();
    let class = |name: &str, node: &str, solid| Definition {
        classname: name.into(),
        node_class: node.into(),
        solid,
        ..Default::default()
    };
    project.write(
        &[class("worldspawn", "StaticBody3D", true), class("a", "Node3D", true), class("b", "Area3D", false)],
        Scope::All,
    );
    let keys = |class: &Definition| class.properties.iter().map(|key| &*key.name).collect::<Vec<_>>().join(" ");
    assert_eq!(
        project.read_back().iter().map(keys).collect::<Vec<_>>(),
        [
            "collision collision_layer collision_mask cast_shadow render_layers gi_mode",
            "targetname cast_shadow render_layers gi_mode node_groups parentname",
            "targetname collision_layer collision_mask node_groups parentname angles"
        ]
    );
}

#[test]
fn real_classes_survive_the_trip_through_our_fgd() {
    for name in ["Quake", "Quake2", "HalfLife"] {
        let Some(folder) = corpus("map/trenchbroom") else { return };
        let classes = fgd::read(&format!("res://{name}.fgd"), &Folder::new(folder), &mut Report::default());
        let project = Project::new();
        project.write(&classes, Scope::All);
        let again = project.read_back();
        assert!(classes.len() >= 100 && again.len() == classes.len());
        for (class, again) in classes.iter().zip(&again) {
            assert_eq!((&class.classname, class.solid, class.color), (&again.classname, again.solid, again.color));
            assert!(class.solid || class.size == again.size);
            let is_lost = |hint: &&Text| !again.model_hints.contains(hint) && !hint.ends_with("()");
            assert!(class.solid || class.model_hints.iter().find(is_lost).is_none(), "{class:?}");
            for key in &class.properties {
                let twin = again.property(&key.name).unwrap();
                assert_eq!(key.kind, twin.kind, "{}", class.classname);
                let is_misfit = key.kind == PropertyKind::Int && key.default.parse::<i32>().is_err();
                assert!(key.default == twin.default || is_misfit, "{key:?} became {twin:?}");
            }
        }
    }
}

#[test]
fn text_stays_text() {
    const NASTY: &str = "x\" []\n@SolidClass = extra [] // \\";
    let mut classes = bell();
    classes[0].description = NASTY.into();
    (classes[0].properties[0].description, classes[0].properties[0].default) = (NASTY.into(), NASTY.into());
    classes[0].properties[1].name = NASTY.into();
    classes.push(Definition { classname: "my bell".into(), ..Default::default() });
    let project = Project::new();
    let (_, report) = project.write(&classes, Scope::All);
    assert_eq!(report.problems().iter().map(|problem| problem.kind).collect::<Vec<_>>(), [Kind::UnfitName; 2]);
    let [bell] = &project.read_back()[..] else { panic!("there is one class") };
    assert_eq!(bell.property("pitch").unwrap().default, "x' [] @SolidClass = extra [] // /");
    assert_eq!(serde_json::from_str::<Value>(&project.text(TRENCHDOT)).unwrap()["entities"][0]["description"], NASTY);
}

#[test]
fn files_are_kept_current_only_once_they_exist_and_only_on_change() {
    let project = Project::new();
    assert!(project.write(&bell(), Scope::Ours).0.is_empty());
    assert_eq!(project.write(&bell(), Scope::All).0, [TRENCHDOT, TRENCHBROOM_CONFIG, TRENCHBROOM_FGD]);
    project.put(TRENCHDOT, &format!("\u{feff}{}", project.text(TRENCHDOT).replace('\n', "\r\n")));
    assert!(project.write(&bell(), Scope::All).0.is_empty());
    assert_eq!(project.write(&[], Scope::Ours).0, [TRENCHDOT, TRENCHBROOM_FGD]);
}

#[test]
fn a_file_that_is_not_ours_is_left_alone() {
    let project = Project::new();
    project.put(TRENCHDOT, "{}");
    project.put(TRENCHBROOM_FGD, "");
    let (changed, report) = project.write(&bell(), Scope::All);
    assert_eq!(changed, [TRENCHBROOM_CONFIG]);
    let refused: Vec<_> = report.problems().iter().map(|problem| (problem.kind, &*problem.file)).collect();
    assert_eq!(refused, [(Kind::NotOurs, TRENCHDOT), (Kind::NotOurs, TRENCHBROOM_FGD)]);
    assert!(project.write(&bell(), Scope::Ours).1.problems().is_empty());
    assert_eq!([project.text(TRENCHDOT), project.text(TRENCHBROOM_FGD)], ["{}", ""]);
    assert!(!project.1.path().join("trenchbroom_game/.gdignore").exists());
}

#[test]
fn the_stamp_follows_definitions_and_nothing_else() {
    let project = Project::new();
    let stamp = || editors::stamp(&project.0, "res://entities");
    assert_eq!(stamp(), None);
    project.write(&bell(), Scope::All);
    for (path, counts) in [
        ("maps/a.tdm", false),
        ("ui/menu.tscn", false),
        ("entities/a.tscn", true),
        ("lib/base.gd", true),
        ("b.FGD", true),
    ] {
        let before = stamp();
        project.put(path, "new");
        assert_eq!(stamp() != before, counts, "{path}");
    }
}

fn offered(project: &Project) -> Vec<Definition> {
    let options = Options { fgd_files: vec!["res://game.fgd".into()], ..Options::default() };
    project.write(&Catalog::new(&project.0, &options, &mut Report::default()).all(&mut Report::default()), Scope::All);
    project.read_back()
}

#[test]
fn trenchbroom_is_offered_links_outputs_and_directions_with_z_up() {
    let project = Project::new();
    let own = r#"@BaseClass model("base.glb") = Shown []
        @PointClass base(Shown) model({{ spawnflags & 1 -> "big.glb" }}) = logic_counter [ max(flags) = [ 4 : "Four" ] ]"#;
    project.put("res://game.fgd", own);
    let classes = offered(&project);
    let class = |name: &str| classes.iter().find(|class| class.classname == name).unwrap();
    let key = |name, key| class(name).property(key).unwrap_or_else(|| panic!("{name} has no {key}"));
    for name in ["target", "killtarget"] {
        assert_eq!(key("logic_timer", name).kind, PropertyKind::TargetDestination);
    }
    assert!(key("logic_counter", "OnHitMax").description.starts_with("The count has come up to max."));
    assert_eq!([&key("logic_branch", "OnTrue").default, &key("logic_branch", "delay").default], ["", "0"]);
    assert_eq!([&key("func_door", "travel_xyz").default, &key("func_rotating", "axis_xyz").default], ["0 0 64", "z"]);
    assert!(class("func_door").property("travel").is_none() && class("func_geo").property("target").is_none());
    assert_eq!([&key("spot_light", "angles").default, &key("prop_model", "angles").default], ["0 0 0"; 2]);
    assert_eq!(
        class("logic_counter").model_hints,
        [r#"model({{ spawnflags & 1 -> "big.glb" }})"#, r#"model("base.glb")"#]
    );
    assert!(matches!(&key("logic_counter", "max").kind, PropertyKind::Flags(flags) if flags[0].label == "Four"));
    assert!(
        project.text(TRENCHBROOM_CONFIG).contains(r#""scale": 32"#)
            && !project.text(TRENCHDOT).contains("func_instance")
    );
}

#[test]
fn trenchbroom_gets_a_palette_and_new_maps_that_are_ours() {
    let project = Project::new();
    let asset = |name: &str| fs::read(project.0.locate(&format!("res://trenchbroom_game/assets/{name}"))).unwrap();
    project.write(&[], Scope::All);
    assert_eq!(asset("tdm_palette.lmp").len(), 768);
    assert!(asset("art/walls/special/trigger.png").starts_with(b"\x89PNG"));
    for name in ["tdm_valve.map", "tdm_standard.map"] {
        let (new_map, mut report) =
            ([&b"// Game: Mine\n// Format: Quake3\n"[..], &asset(name)].concat(), Report::default());
        let map = tdm_core::formats::read(&new_map, name, &mut report).unwrap();
        assert_eq!((map.layers[0].children.len(), report.reading.unwrap().dialect), (1, "godot"));
    }

    project.put("res://gfx/palette.lmp", &"abc".repeat(256));
    let project = Project(Folder::new(project.1.path()), project.1);
    project.write(&[], Scope::Ours);
    assert_eq!(project.text("res://trenchbroom_game/assets/tdm_palette.lmp"), "abc".repeat(256));
}

#[test]
fn an_installation_keeps_the_users_preferences_and_folders() {
    let (project, user) = (Project::new(), Project::new());
    let install = |name, scope| {
        let (game, mut report) = (Game::new(name, bell(), &Options::default(), &project.0), Report::default());
        game.write(&project.0, Scope::All, &mut report);
        let folder = game.install(&project.0, user.1.path(), scope, &mut report);
        let name = folder.map(|folder| folder.file_name().unwrap().to_string_lossy().into_owned());
        (name, Vec::from_iter(report.problems().iter().map(|problem| problem.kind)))
    };
    assert_eq!(install("Mine", Scope::Ours), (None, vec![]));
    user.put("res://games/Taken (TDM Importer)/GameConfig.cfg", "theirs");
    assert_eq!(install("Taken", Scope::All), (None, vec![Kind::NotOurs]));

    let folder = Some("___Mine (TDM Importer)".to_owned());
    user.put("res://Preferences.json", "{ cut off");
    assert_eq!(install("../Mine", Scope::All), (folder.clone(), vec![Kind::GamePathNotSet]));
    assert_eq!(user.text("res://Preferences.json"), "{ cut off");

    user.put("res://Preferences.json", r#"{"Editor/Grid": 4}"#);
    assert_eq!(install("Renamed", Scope::Ours), (folder, vec![]));
    assert!(user.text("res://games/___Mine (TDM Importer)/GameConfig.cfg").contains("Renamed"));
    let preferences: Value = serde_json::from_str(&user.text("res://Preferences.json")).unwrap();
    assert_eq!(preferences, json!({"Editor/Grid": 4, "Games/Renamed/Path": project.1.path()}));
}
