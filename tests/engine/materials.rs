//! How a face's material name finds its material and its size.

use crate::harness::*;

#[test]
fn materials_on_a_cold_import() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["painted", "pbr", "pbr_normal", "pbr_roughness", "pbr_metallic", "pbr_emission", "pbr_ao"])?;
    project.png("textures/Stone Walls/Wide.PNG", [128, 32], [255, 0, 0, 255])?;
    project.png("textures/albedo.png", [16, 256], [0, 255, 0, 255])?;
    project.write(
        "textures/painted.tres",
        r#"[gd_resource type="StandardMaterial3D" format=3]
[ext_resource type="Texture2D" path="res://textures/albedo.png" id="1"]
[resource]
albedo_texture = ExtResource("1")
"#,
    )?;
    let materials = ["painted", "pbr", "stone walls/WIDE", "absent", "absent"];
    let boxes =
        materials.iter().zip(0..).map(|(name, n)| cuboid(n as u64 + 2, [0, 0, n * 128], [64, 64, n * 128 + 64], name));
    project.json("level.tdm", &map(boxes))?;

    project.import()?.expect(&["WARNING*level.tdm*absent"])?;
    project.run("materials", Display::Window(Renderer::Compatibility))?.expect(&[])
}
