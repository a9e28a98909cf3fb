use crate::harness::*;

#[test]
fn floors() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["stone"])?;
    project.json("level.tdm", &map([cuboid(2, [-64, -32, -64], [64, 0, 64], "stone")]))?;
    project.check("floors")
}
