//! The items of one FGD file, before bases are applied.

use glam::DVec3;

use super::scanner::{Fault, Scanner};
use crate::assets::IMAGE_EXTENSIONS;
use crate::definitions::{Choice, Connector, Definition, Property, PropertyKind};
use crate::text::parse;

const CLASS_KINDS: [&str; 8] =
    ["baseclass", "pointclass", "solidclass", "npcclass", "keyframeclass", "moveclass", "filterclass", "pathclass"];

/// One `@` item, and the offset of its `@`.
pub enum Item {
    Include(usize, String),
    Class(Box<Class>),
}

/// A class as it is written.
#[derive(Default)]
pub struct Class {
    /// The index of its file, and the offset of its `@` there.
    pub file: usize,
    pub offset: usize,
    pub is_base: bool,
    pub bases: Vec<String>,
    pub own: Definition,
}

/// The sound items, and a fault for each of the others.
pub fn items(text: &str) -> (Vec<Item>, Vec<Fault>) {
    let mut items = Vec::new();
    if read(Scanner::new(text, 0), &mut items).is_ok() {
        return (items, Vec::new());
    }
    // An open string or bracket would swallow what follows, so each item is now read alone.
    items.clear();
    let bounds: Vec<usize> = [0].into_iter().chain(item_starts(text)).chain([text.len()]).collect();
    let faults = bounds.windows(2).filter_map(|ends| read(Scanner::new(&text[..ends[1]], ends[0]), &mut items).err());
    let faults = faults.collect();
    (items, faults)
}

/// The offset of each `@` that begins a line or a class, whatever the quotes and brackets around it.
fn item_starts(text: &str) -> Vec<usize> {
    let (mut starts, mut offset) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let code = line.split_once("//").map_or(line, |(code, _)| code);
        let indent = code.len() - code.trim_start().len();
        let is_class = |word: &str| CLASS_KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(word));
        let begins_item = |&at: &usize| at == indent || Scanner::new(code, at + 1).word().is_some_and(is_class);
        starts.extend(code.match_indices('@').map(|(at, _)| at).filter(begins_item).map(|at| offset + at));
        offset += line.len();
    }
    starts
}

fn read(mut scanner: Scanner, items: &mut Vec<Item>) -> Result<(), Fault> {
    while scanner.peek().is_some() {
        let offset = scanner.offset();
        scanner.expect('@')?;
        let kind = scanner.expect_word("a word such as `PointClass`")?.to_ascii_lowercase();
        match kind.as_str() {
            "include" => {
                items.push(Item::Include(offset, scanner.value()?.ok_or_else(|| scanner.missing("a file name"))?));
            }
            kind if CLASS_KINDS.contains(&kind) => {
                let mut class = Class { offset, is_base: kind == "baseclass", ..Class::default() };
                class.own.solid = kind == "solidclass";
                heading(&mut scanner, &mut class)?;
                body(&mut scanner, &mut class.own)?;
                items.push(Item::Class(Box::new(class)));
            }
            "main" | "mapsize" | "materialexclusion" | "autovisgroup" | "gridnav" | "version" => scanner.skip_item()?,
            _ => return Err(Fault::at(offset, format!("`@{kind}` is no kind of class"))),
        }
    }
    Ok(())
}

fn heading(scanner: &mut Scanner, class: &mut Class) -> Result<(), Fault> {
    while !scanner.eat('=') {
        let offset = scanner.offset();
        let attribute = scanner.expect_word("`=`")?.to_ascii_lowercase();
        let arguments = if scanner.peek() == Some('(') { scanner.bracketed()? } else { "" };
        let misfit = |form| Fault::at(offset, format!("`{attribute}` takes {form}"));
        match attribute.as_str() {
            "base" => {
                let mut names = Scanner::new(arguments, 0);
                class.bases.extend(std::iter::from_fn(|| {
                    names.eat(',');
                    names.word().map(str::to_owned)
                }));
            }
            "size" => class.own.size = Some(size(arguments).ok_or_else(|| misfit("three or six numbers"))?),
            "color" => {
                let color = parse::color(&arguments.replace(',', " ")).ok_or_else(|| misfit("three numbers"))?;
                class.own.color = Some(color.to_array().map(|part| (part * 255.0).round() as u8));
            }
            "model" | "studio" | "studioprop" | "sprite" | "iconsprite" | "decal" => {
                class.own.model_hints.push(format!("{attribute}({arguments})").into());
            }
            _ => {}
        }
    }
    class.own.classname = scanner.expect_word("the name of the class")?.into();
    class.own.description = scanner.fields()?.into_iter().next().unwrap_or_default();
    Ok(())
}

/// Two corners, or the size of a centred box.
fn size(text: &str) -> Option<[[f64; 3]; 2]> {
    let text = text.replace(',', " ");
    let corners = parse::numbers::<6>(&text).map(|all| [DVec3::from_slice(&all), DVec3::from_slice(&all[3..])]);
    let [a, b] = corners.or_else(|| parse::vector(&text).map(|size| [size * -0.5, size * 0.5]))?;
    Some([a.min(b), a.max(b)].map(|quake| [quake.y, quake.z, quake.x]))
}

fn body(scanner: &mut Scanner, class: &mut Definition) -> Result<(), Fault> {
    scanner.expect('[')?;
    while !scanner.eat(']') {
        if scanner.keyword("input") {
            class.inputs.push(connector(scanner)?);
        } else if scanner.keyword("output") {
            class.outputs.push(connector(scanner)?);
        } else {
            class.properties.push(property(scanner)?);
        }
    }
    Ok(())
}

/// `name(type)`, with the type in lower case.
fn declaration<'a>(scanner: &mut Scanner<'a>) -> Result<(&'a str, String), Fault> {
    let name = scanner.expect_word("a key or `]`")?;
    scanner.expect('(')?;
    let kind = scanner.expect_word("a type")?.to_ascii_lowercase();
    scanner.expect(')')?;
    Ok((name, kind))
}

fn connector(scanner: &mut Scanner) -> Result<Connector, Fault> {
    let (name, kind) = declaration(scanner)?;
    let parameter = match plain_kind(&kind, "") {
        _ if kind == "void" => None,
        PropertyKind::Bool => Some("bool"),
        PropertyKind::Int => Some("int"),
        PropertyKind::Float => Some("float"),
        PropertyKind::Color => Some("color"),
        PropertyKind::Vector { size: 3, .. } => Some("vector3"),
        PropertyKind::TargetDestination => Some("node"),
        _ => Some("string"),
    };
    Ok(Connector {
        name: name.into(),
        description: scanner.fields()?.into_iter().next().unwrap_or_default(),
        parameters: parameter.map(|kind| ("value".into(), kind.into())).into_iter().collect(),
    })
}

fn property(scanner: &mut Scanner) -> Result<Property, Fault> {
    let (name, kind) = declaration(scanner)?;
    while scanner.keyword("readonly") || scanner.keyword("report") {}
    let mut fields = scanner.fields()?.into_iter();
    let [label, mut default, help] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    let (options, preset) = options(scanner, kind == "flags")?;
    let kind = match kind.as_str() {
        "flags" => {
            default = parse::integer(&default).filter(|_| preset == 0).unwrap_or(preset).to_string();
            PropertyKind::Flags(options)
        }
        "choices" => {
            let values = options
                .iter()
                .map(|option| &*option.value)
                .chain([&*default].into_iter().filter(|text| !text.is_empty()));
            let numeric = values.into_iter().all(|value| parse::integer(value).is_some());
            PropertyKind::Choices { options, numeric }
        }
        other => plain_kind(other, &default),
    };
    let description = if label.is_empty() || help.is_empty() { label + &help } else { format!("{label}: {help}") };
    Ok(Property { name: name.into(), kind, default: default.into(), description, ..Property::default() })
}

/// The list after `=`, and the sum of the flags in it that start set.
fn options(scanner: &mut Scanner, are_flags: bool) -> Result<(Vec<Choice>, i64), Fault> {
    let (mut options, mut preset) = (Vec::new(), 0);
    if scanner.eat('=') {
        scanner.expect('[')?;
        while !scanner.eat(']') {
            let offset = scanner.offset();
            let value = scanner.value()?.ok_or_else(|| scanner.missing("an option or `]`"))?;
            let fields = scanner.fields()?;
            let label = fields.first().ok_or_else(|| scanner.missing("`:`"))?;
            if are_flags {
                let bit = parse::integer(&value).ok_or_else(|| Fault::at(offset, "a flag is a whole number"))?;
                if fields.get(1).and_then(|set| parse::boolean(set)) == Some(true) {
                    preset |= bit;
                }
            }
            options.push(Choice { label: label.into(), value: value.into() });
        }
    }
    Ok((options, preset))
}

fn plain_kind(name: &str, default: &str) -> PropertyKind {
    match name {
        "integer" | "int" => PropertyKind::Int,
        "float" => PropertyKind::Float,
        "bool" | "boolean" => PropertyKind::Bool,
        // Half-Life's lights put their brightness after the colour, and a Color would lose it.
        "color" | "color1" | "color255" if parse::numbers::<4>(default).is_none() => PropertyKind::Color,
        "vector2" => PropertyKind::Vector { size: 2, whole: false },
        "vector" | "vector3" => PropertyKind::Vector { size: 3, whole: false },
        "vector4" => PropertyKind::Vector { size: 4, whole: false },
        "target_source" => PropertyKind::TargetSource,
        "target_destination" => PropertyKind::TargetDestination,
        "image" => {
            let extensions = IMAGE_EXTENSIONS.into_iter().chain(["hdr", "exr"]).map(Into::into).collect();
            PropertyKind::Resource { class: None, extensions }
        }
        _ => PropertyKind::Text,
    }
}
