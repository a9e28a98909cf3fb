//! What only the editor shows of ordinary files: that it imports them whatever they and their folders are called.

use crate::harness::*;

#[test]
fn maps_import_under_any_name() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["стена из камня"])?;
    let wall = cuboid(2, [0; 3], [32; 3], "стена из камня");
    project.json("地図 2/части/Стена 1.GTM", &map([wall]))?;
    let lamp = entity(3, "lampe", [0; 3], json!({"targetname": "大きい 灯"}));
    let level = map([instance(2, r"части\Стена 1.GTM", [0; 3]), lamp]);
    project.write("地図 2/Уровень 1.TDM", binary(level.to_string().as_bytes())?)?;

    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let planes = [
        "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )",
        "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
        "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )",
        "( 32 0 0 ) ( 0 0 32 ) ( 0 32 0 )",
    ];
    let brush = planes.map(|plane| format!("{plane} \"стена из камня\" 0 0 0 1 1\n")).concat();
    let lamp = "{\n\"classname\" \"lampe\"\n\"targetname\" \"大きい 灯\"\n}\n";
    let text = format!("{{\n\"classname\" \"worldspawn\"\n{{\n{brush}}}\n}}\n{lamp}");
    project.write("地図 2/Уровень 2.MAP", utf16(&text))?;
    project.write("Κλάσεις/My Game.FGD", utf16("@PointClass = lampe [\npower(integer) : \"Power\" : 5.0\n]\n"))?;
    project.setting("tdm/fgd_files", r#"PackedStringArray("res://Κλάσεις/My Game.FGD")"#)?;
    project.check("ordinary_files")
}
