//! Faulty maps: each fault is reported once and costs only itself.

use crate::harness::*;

fn level() -> Value {
    map([cuboid(2, [0; 3], [32; 3], "wall"), light(3, "lamp", [0; 3])])
}

#[test]
fn each_fault_is_reported_and_costs_only_itself() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["wall"])?;
    project.write("syntax.tdm", "{\n  \"format\": \"trenchdot-map\",\n  \"layers\": [oops]\n}\n")?;
    project.write("empty.tdm", "")?;
    project.json("foreign.tdm", &json!({"format": "spreadsheet", "layers": []}))?;
    project.json("too_new.tdm", &with(level(), json!({"version": 3})))?;

    let mut bad_brush = cuboid(7, [64, 0, 0], [96, 32, 32], "wall");
    bad_brush["faces"][0]["indices"][0] = json!(99);
    project.json("bad_brush.tdm", &map([cuboid(2, [0; 3], [32; 3], "wall"), bad_brush]))?;
    project.json("no_prefab.tdm", &map([instance(8, "gone.tdm", [0; 3]), light(3, "lamp", [0; 3])]))?;

    // Enough brushes for several chunks, of which the cut damages the last.
    let row = map((0..200).map(|n| cuboid(n as u64 + 2, [n * 64, 0, 0], [n * 64 + 32, 32, 32], "wall")));
    let whole = binary(row.to_string().as_bytes())?;
    project.write("cut_off.tdm", &whole[..whole.len() - 200])?;

    let text = serde_json::to_string_pretty(&level())?.replace('\n', "\r\n");
    project.write("Saved On Windows.TDM", format!("\u{feff}{text}"))?;

    let log = project.import()?;
    assert!(log.complaints().any(|line| line.contains("cut_off.tdm")), "{log}");
    log.without("WARNING*cut_off.tdm").expect(&[
        "ERROR*syntax.tdm:3:*oops",
        "ERROR*empty.tdm",
        "ERROR*foreign.tdm*spreadsheet",
        "ERROR*too_new.tdm*version 3",
        "WARNING*bad_brush.tdm, node 7",
        "ERROR*no_prefab.tdm, node 8*gone.tdm",
    ])?;
    project.run("bad_input", Display::Headless)?.expect(&[])
}

#[test]
fn a_bad_save_keeps_the_last_good_scene() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["wall"])?;
    project.json("level.tdm", &level())?;
    project.write("binary.bin", binary(level().to_string().as_bytes())?)?;
    project.import()?.expect(&[])?;
    let log = project.run_in_editor("bad_saves", Display::Headless)?;
    let [empty, cut_off, kept] =
        ["ERROR*level.tdm*empty", "ERROR*level.tdm:", "ERROR*level.tdm*last good scene is kept"];
    log.without("WARNING*level.tdm").expect(&[kept, kept, kept, empty, cut_off])
}
