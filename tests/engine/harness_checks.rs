//! The harness itself: a test that is wrong in any way must not pass.

use crate::harness::*;

#[test]
fn faulty_tests_fail() -> Result<()> {
    let project = TestProject::new()?;
    project.import()?.expect(&[])?;
    let log = project.run("harness_faults", Display::Headless).unwrap_err().to_string();
    let verdicts = |verdict| log.lines().filter_map(|line| line.strip_prefix(verdict)).collect::<Vec<_>>();
    assert_eq!(verdicts("passed "), ["test_sound"], "{log}");
    assert_eq!(verdicts("FAILED ").len(), 7, "{log}");

    project.write("tests/unparsable.gd", "func (")?;
    assert!(project.run("unparsable", Display::Headless).unwrap_err().to_string().contains("FAILED"));
    Ok(())
}

#[test]
fn both_renderers_draw() -> Result<()> {
    let project = TestProject::new()?;
    project.import()?.expect(&[])?;
    for renderer in [Renderer::Compatibility, Renderer::ForwardPlus] {
        project.run("harness_drawing", Display::Window(renderer))?.expect(&[])?;
    }
    Ok(())
}
