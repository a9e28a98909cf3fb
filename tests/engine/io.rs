//! Connections in a running game, what a map is refused, and the stock logic.

use crate::harness::*;

const WITHHELD: &str = "is refused: a map may use only what a script declares";
const UNTRUSTED: &str = "is refused: this map is untrusted*TdmMap.reaches_outside";

fn project() -> Result<TestProject> {
    let project = TestProject::new()?;
    project.copy("tests/godot/io", "tests/io")?;
    Ok(project)
}

fn run(script: &str) -> Result<Log> {
    let project = project()?;
    project.import()?.expect(&[])?;
    project.run_fast(script)
}

#[test]
fn rules() -> Result<()> {
    run("io_rules")?.expect(&[
        r#"probe "lost" (id 1): the target "nobody" matches nothing"#,
        r#"probe "lost" (id 1) has no input "dance""#,
        r#""many" does not fit the int that "mixed" takes"#,
        r#"zero-delay loop: logic_relay "ping" (id 2) -> logic_relay "pong" (id 3) -> logic_relay "ping" (id 2)."#,
        "zero-delay loop: logic_call*-> logic_call",
        r#"zero-delay chain that takes more than 100000 steps: logic_relay "link0""#,
        r#"probe "flood"*an output is dropped"#,
    ])
}

#[test]
fn refusals() -> Result<()> {
    let withheld = ["call", "PropagateCall", "_hidden", "set", "FREE"].map(|input| ("it", input, WITHHELD));
    let sealed = ["source", "expression"].map(|input| ("logic_script", input, WITHHELD));
    let outside = ["@player", "!player", "@guests", "/root/*/Outsider"].map(|target| ("mod", target, UNTRUSTED));
    let activator = ["ping", "kill"].map(|input| ("trap", input, UNTRUSTED));
    let refusals = [&withheld[..], &sealed, &outside, &activator].concat();
    let lines: Vec<String> =
        refusals.iter().map(|(entity, what, why)| format!(r#""{entity}" (id 1): *"{what}"*{why}"#)).collect();
    let setting = r#""logic_script" (id 1): its code is refused: the project setting tdm/allow_map_scripts is off"#;
    let others = [
        setting,
        setting,
        "its code is refused: an untrusted map never runs code",
        "does not fit the Material",
        "does not fit the Texture2D",
        "@guests*does not fit the Node",
        r#"Outsider" matches nothing"#,
    ];
    run("io_safety")?.expect(&lines.iter().map(String::as_str).chain(others).collect::<Vec<_>>())
}

#[test]
fn logic() -> Result<()> {
    let log = run("io_logic")?;
    assert_eq!(log.lines_after(r#"logic_debug "logic_debug" (id 1) -> "#).count(), 3, "trace_all prints each input");
    log.expect(&["logic_script*its expression is faulty"])
}

#[test]
fn imported() -> Result<()> {
    let project = TestProject::new()?;
    project.copy("tests/godot/io/hooked.gd", "entities/hooked.gd")?;
    let outputs = json!({"outputs": [{"output": "triggered", "target": "lamp", "input": "toggle", "times": 1}]});
    let entities = [
        with(entity(2, "logic_relay", [0; 3], json!({"targetname": "relay"})), outputs),
        entity(3, "light", [0; 3], json!({"targetname": "lamp", "start_on": "0"})),
        entity(4, "hooked", [0; 3], json!({"targetname": "old", "power": "3"})),
    ];
    project.json("wired.tdm", &map(entities))?;
    project.write(
        "inherited.tscn",
        "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" path=\"res://wired.tdm\" id=\"1\"]\n\n\
         [node name=\"wired\" instance=ExtResource(\"1\")]\n\n[node name=\"old\" parent=\"Default\"]\npower = 9\n",
    )?;
    project.check("io_imported")?;
    project.run_in_editor("io_editor", Display::Headless)?.expect(&[])
}
