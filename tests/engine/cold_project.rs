//! A project that Godot has never opened, with only the addon and a map copied in.

use crate::harness::*;

fn project() -> Result<TestProject> {
    let project = TestProject::new()?;
    // Several images, because Godot then imports them on several threads.
    project.textures(&["floor", "spare1", "spare2", "spare3"])?;
    project.json("level.tdm", &map([cuboid(2, [-64, -32, -64], [64, 0, 64], "floor"), light(42, "lamp", [0; 3])]))?;
    Ok(project)
}

#[test]
fn opening_the_headless_editor_once_imports_the_map() -> Result<()> {
    let project = project()?;
    project.godot(Display::Headless, &["--editor", "--quit"], &[])?.expect(&[])?;
    project.run("cold_project", Display::Headless)?.expect(&[])
}

#[test]
fn opening_the_editor_in_a_window_once_imports_the_map() -> Result<()> {
    project()?.run_in_editor("cold_project", Display::Window(Renderer::Compatibility))?.expect(&[])
}

#[test]
fn an_exported_game_reads_the_ids() -> Result<()> {
    let project = project()?;
    project.import()?.expect(&[])?;
    project.run_exported("cold_project", Display::Headless)?.map_or(Ok(()), |log| log.expect(&[]))
}
