//! Reading FGD files.

use std::fs;

use tdm_core::assets::classes::fgd;
use tdm_core::definitions::{Definition, PropertyKind};
use tdm_core::host::Folder;
use tdm_core::report::{Kind, Place, Report};
use xtask::files::corpus;

fn read(files: &[(&str, &[u8])]) -> (Vec<Definition>, Report) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let file = folder.path().join("project").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }
    let mut report = Report::default();
    (fgd::read(&format!("res://{}", files[0].0), &Folder::new(folder.path().join("project")), &mut report), report)
}

const LAMP: &str = r#"// "a comment
@mapsize(-4096, 4096)
@BaseClass color(0 128 255) = Lamp [
    power(integer) : "Power" : 300
    spawnflags(Flags) = [ 1 : "Off" : 1  4 : "Hums" : 1 ]
    input TurnOn(void) : "Lights it"
]
@pointclass base(Lamp) size(-1 -2 -3, 4 5 6) halfgridsnap model({{ a -> { "path": ":x).mdl" } }}) = lamp : "One " + "lamp
here" [
    power(float) readonly : "Power" : "1.5" : "In watts"
    spawnflags(flags) = [ 2 : "Red" : 1 : "help"  1 : "Dark" : 0 ]
    style(choices) : : -1 = [ -1 : "None" 0 : "Steady" ]
    tone(choices) : "Tone" : "warm" = [ "warm" : "Warm" ]
    input(target_destination) : "Feeds it" :
    tint(color255) : "Tint" :
    output OnDim(float)
]
@SolidClass = Wall []
"#;

#[test]
fn a_class_has_its_own_keys_over_those_of_its_bases() {
    let [lamp, wall] = &fgd::parse(LAMP, "a.fgd").unwrap()[..] else { panic!("a base is no class") };
    assert_eq!((&*wall.classname, wall.solid, lamp.solid), ("Wall", true, false));
    assert_eq!(lamp.description, "One lamp\nhere");
    assert_eq!((lamp.size, lamp.color), (Some([[-2.0, -3.0, -1.0], [5.0, 6.0, 4.0]]), Some([0, 128, 255])));
    let keys: Vec<_> = lamp.properties.iter().map(|key| (&*key.name, &*key.default)).collect();
    assert_eq!(
        keys,
        [("power", "1.5"), ("spawnflags", "6"), ("style", "-1"), ("tone", "warm"), ("input", ""), ("tint", "")]
    );
    let kind = |name| &lamp.property(name).unwrap().kind;
    assert_eq!((kind("power"), kind("tint")), (&PropertyKind::Float, &PropertyKind::Color));
    assert!(matches!(kind("style"), PropertyKind::Choices { numeric: true, options } if options.len() == 2));
    assert!(matches!(kind("tone"), PropertyKind::Choices { numeric: false, .. }));
    let PropertyKind::Flags(flags) = kind("spawnflags") else { panic!("they are flags") };
    assert_eq!(flags.iter().map(|flag| &*flag.label).collect::<Vec<_>>(), ["Dark", "Red", "Hums"]);
    assert!(lamp.names_a_target("input"));
    assert_eq!((&*lamp.inputs[0].name, lamp.inputs[0].parameters.len()), ("TurnOn", 0));
    assert_eq!((&*lamp.outputs[0].name, &*lamp.outputs[0].parameters[0].1), ("OnDim", "float"));
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let windows = format!("\u{feff}{}", LAMP.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &wide] {
        assert_eq!(read(&[("a.fgd", bytes)]).0, fgd::parse(LAMP, "a.fgd").unwrap());
    }
}

#[test]
fn a_backslash_escapes_a_quote_but_may_end_a_path() {
    let text = r#"@PointClass = a [ say(string) : "Say \"a\" or \"b\"" : "\"a\"" at(string) : "At" : "sound\" ]"#;
    let class = &fgd::parse(text, "a.fgd").unwrap()[0];
    assert_eq!(["say", "at"].map(|key| &*class.property(key).unwrap().default), ["\"a\"", "sound\\"]);
}

#[test]
fn a_fault_has_its_line_and_column() {
    for (text, place, cause) in [
        ("@PointClass = a [\n  key string ]", (2, 7), "`(` is missing"),
        ("@PointClass = a : \"open []", (1, 19), "this string is not closed"),
        ("@PointClass model({ = a []", (1, 18), "this bracket is not closed"),
        ("@PiontClass = a []", (1, 1), "`@piontclass` is no kind of class"),
        ("\n@PointClass base(B) = a []", (2, 1), "`a` has the unknown base `B`"),
        ("@BaseClass base(B) = A []\n@BaseClass base(A) = B []", (1, 1), "`A` is a base of itself"),
    ] {
        let problem = fgd::parse(text, "a.fgd").unwrap_err();
        let Place::Text { line, column, .. } = problem.place else { panic!("{problem}") };
        assert_eq!(((line, column), &*problem.cause), (place, cause));
    }
}

#[test]
fn a_bad_class_or_include_costs_only_itself() {
    let (first, last) = ("@PointClass = first [ a(integer) : \"A\" : 1 ]", "@SolidClass = last : \"L\" [ z(float) ]");
    let sound = fgd::parse(&format!("{first}\n{last}"), "a.fgd").unwrap();
    for bad in [
        "@PointClass = bad [ key string ]",
        "@PointClass = bad : \"open []",
        "@PointClass = bad [ key(string)",
        "@PointClass model({ = bad []",
        "@PointClass size(1 2) = bad [] // @PointClass = commented []",
        "@PiontClass = bad []",
        "@BaseClass base(Gone) = bad []",
        "@include \"gone.fgd\"",
        "stray words",
    ] {
        for line_end in ["\n", "\r\n"] {
            let (classes, report) = read(&[("a.fgd", [first, bad, last].join(line_end).as_bytes())]);
            assert_eq!(classes, sound, "{bad}");
            let [problem] = report.problems() else { panic!("{bad}: {report:?}") };
            assert!(matches!(problem.place, Place::Text { line: 2 | 3, .. }) && report.has_errors(), "{problem}");
        }
    }
}

#[test]
fn a_class_keeps_all_that_a_bad_base_would_not_have_given_it() {
    let text = "@BaseClass = Good [ g(integer) ] @BaseClass = Broken [ b ] @BaseClass base(Loop) = Round [ r(float) ]
        @BaseClass base(Round) = Loop [] @PointClass base(Gone, Good, Broken, Round) = heir [ own(string) ]";
    let (classes, report) = read(&[("a.fgd", text.as_bytes())]);
    assert_eq!(Vec::from_iter(classes[0].properties.iter().map(|key| &*key.name)), ["g", "r", "own"]);
    assert_eq!((classes.len(), report.problems().len()), (1, 4), "{report:?}");
}

#[test]
fn a_cut_file_never_gives_half_a_class() {
    let whole = fgd::parse(LAMP, "a.fgd").unwrap();
    for end in 0..LAMP.len() {
        assert!(whole.starts_with(&fgd::parse(&LAMP[..end], "a.fgd").unwrap_or_default()));
    }
}

#[test]
fn endless_inheritance_is_refused() {
    let chain: String = (0..100_000).map(|n| format!("@BaseClass base(c{}) = c{n} []\n", n + 1)).collect();
    assert!(fgd::parse(&chain, "a.fgd").unwrap_err().cause.contains("more than 64 bases deep"));
}

#[test]
fn includes_are_relative_and_read_once() {
    let (classes, report) = read(&[
        ("defs/game.fgd", b"@include \"Sub\\Base.fgd\" @include \"sub/base.fgd\" @PointClass base(named) = a []"),
        ("defs/sub/base.fgd", b"@BaseClass = Named [ targetname(target_source) ] @SolidClass = b []"),
    ]);
    assert_eq!((classes.len(), report.problems()), (2, &[][..]));
    assert!(classes[1].names_a_target("targetname"));
}

#[test]
fn an_include_cannot_loop_or_leave_the_project() {
    for (include, kind) in
        [("b.fgd", Kind::BadFgd), ("../outside.fgd", Kind::RefusedPath), ("no.fgd", Kind::Unreadable)]
    {
        let text = format!("@include \"{include}\"");
        let (classes, report) = read(&[
            ("a.fgd", text.as_bytes()),
            ("b.fgd", b"@include \"A.fgd\""),
            ("../outside.fgd", b"@SolidClass = b []"),
        ]);
        assert!(classes.is_empty() && report.has(kind), "{report:?}");
    }
}

#[test]
fn the_core_classes_parse() {
    assert_eq!(
        fgd::parse(include_str!("../../rust/tdm-core/src/assets/classes/core.fgd"), "core.fgd").unwrap().len(),
        14
    );
}

#[test]
fn the_corpus_parses() {
    for name in ["Quake", "Quake2", "HalfLife"] {
        let Some(file) = corpus(&format!("map/trenchbroom/{name}.fgd")) else { return };
        let bytes = fs::read(file).unwrap();
        let (classes, report) = read(&[("a.fgd", &bytes)]);
        assert_eq!(report.problems(), []);
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        let headings =
            text.lines().filter(|line| ["@point", "@solid"].iter().any(|kind| line.trim().starts_with(kind)));
        assert_eq!(classes.len(), headings.count(), "{name}");
        let door = classes.iter().find(|class| class.classname == "func_door").unwrap();
        assert!(door.solid && door.names_a_target("targetname"), "{name}");
    }
}
