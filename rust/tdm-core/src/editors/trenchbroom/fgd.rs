//! The FGD that TrenchBroom reads.

use super::{keys, models};
use crate::definitions::common::SPOT_LIGHT;
use crate::definitions::{Choice, Connector, Definition, Property, PropertyKind};
use crate::editors::{ADVICE, Game, MARKER, TRENCHBROOM_FGD};
use crate::report::{Kind, Place, Problem, Report};

pub fn fgd(game: &Game, report: &mut Report) -> String {
    // Names cannot be quoted.
    let mut fits = |name: &str| {
        let fits = name.chars().all(|character| character.is_alphanumeric() || "_-.#".contains(character));
        if !fits {
            let cause = format!("\"{name}\" is left out, because an FGD cannot hold that name");
            report.add(Problem::new(Kind::UnfitName, TRENCHBROOM_FGD, Place::File, cause));
        }
        fits
    };
    let mut text = format!("// {MARKER}, {ADVICE}\n");
    for class in game.classes.iter().chain(&turnable_spot(&game.classes)) {
        if fits(&class.classname) {
            let keys: String = keys::of(class).iter().filter(|key| fits(&key.name)).map(property).collect();
            let (bases, model) = models::attributes(class, game);
            text += &format!("\n{bases}{}\n[\n{keys}]\n", heading(class, &model));
        }
    }
    text
}

/// `light_spot` under the name by which the rotate tool can aim it.
fn turnable_spot(classes: &[Definition]) -> Option<Definition> {
    let find = |name| classes.iter().find(|class| class.classname.eq_ignore_ascii_case(name));
    let spot = find("light_spot").filter(|spot| !spot.node_class.is_empty() && find(SPOT_LIGHT).is_none())?;
    let description = format!("{} It is a light_spot that the rotate tool can aim.", spot.description);
    Some(Definition { classname: SPOT_LIGHT.into(), description, ..spot.clone() })
}

/// TrenchBroom does not turn an entity whose box is off its upright axis. That of an FGD's own class stays as it is.
fn turnable_box(class: &Definition) -> Option<[[f64; 3]; 2]> {
    let [mut low, mut high] = class.size.filter(|_| !class.solid)?;
    for axis in [0, 2].into_iter().filter(|_| !class.node_class.is_empty()) {
        high[axis] = high[axis].abs().max(low[axis].abs());
        low[axis] = -high[axis];
    }
    Some([low, high])
}

/// FGDs have no escapes that every editor reads alike.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace('\\', "/").replace(char::is_control, " "))
}

fn heading(class: &Definition, model: &str) -> String {
    let mut heading = String::from(if class.solid { "@SolidClass" } else { "@PointClass" });
    if let Some(corners) = turnable_box(class) {
        let [low, high] = corners.map(|[x, y, z]| format!("{z} {x} {y}"));
        heading += &format!(" size({low}, {high})");
    }
    if let Some([red, green, blue]) = class.color {
        heading += &format!(" color({red} {green} {blue})");
    }
    // TrenchBroom cannot list them in a connection's value.
    let mention = |title: &str, all: &[Connector]| {
        let names: Vec<&str> = all.iter().map(|connector| connector.name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!(" {title}: {}.", names.join(", ")) }
    };
    let main = class.main_input().map(|input| format!(" A target that names it calls {input}.")).unwrap_or_default();
    let description =
        [&*class.description, &main, &mention("Inputs", &class.inputs), &mention("Outputs", &class.outputs)];
    format!("{heading}{model} = {} : {}", class.classname, quoted(description.concat().trim()))
}

fn property(key: &Property) -> String {
    let value = |text: &str| text.parse::<i32>().ok().map(|number| number.to_string()).filter(|bare| bare == text);
    let list = |options: &[Choice], tail: &dyn Fn(&Choice) -> &'static str| {
        let line = |option: &Choice| {
            let value = value(&option.value).unwrap_or_else(|| quoted(&option.value));
            format!("\t\t{value} : {}{}\n", quoted(&option.label), tail(option))
        };
        format!(" =\n\t[\n{}\t]", options.iter().map(line).collect::<String>())
    };
    let yes_or_no =
        [("No", "0"), ("Yes", "1")].map(|(label, value)| Choice { label: label.into(), value: value.into() });
    let (kind, options) = match &key.kind {
        PropertyKind::Flags(flags) => {
            let preset = |flag: &Choice| if key.preset_bit(flag).is_some() { " : 1" } else { " : 0" };
            // TrenchBroom's flags are those of a signed 32-bit number.
            let flags: Vec<Choice> = flags.iter().filter(|flag| value(&flag.value).is_some()).cloned().collect();
            return format!("\t{}(flags){}\n", key.name, list(&flags, &preset));
        }
        PropertyKind::Bool => ("choices", Some(&yes_or_no[..])),
        PropertyKind::Choices { options, .. } => ("choices", Some(&options[..])),
        PropertyKind::Int => ("integer", None),
        PropertyKind::Float => ("float", None),
        PropertyKind::Color => ("color255", None),
        PropertyKind::Vector { size: 2, .. } => ("vector2", None),
        PropertyKind::Vector { size: 3, .. } => ("vector", None),
        PropertyKind::Vector { .. } => ("vector4", None),
        PropertyKind::TargetSource => ("target_source", None),
        PropertyKind::TargetDestination => ("target_destination", None),
        PropertyKind::Text | PropertyKind::Resource { .. } | PropertyKind::NodePath | PropertyKind::List(_) => {
            ("string", None)
        }
    };
    let default = match kind {
        _ if key.default.is_empty() => None,
        "integer" => value(&key.default),
        "choices" => value(&key.default).or_else(|| Some(quoted(&key.default))),
        _ => Some(quoted(&key.default)),
    };
    let default = default.map(|default| format!(" : {default}")).unwrap_or_default();
    let options = options.map(|options| list(options, &|_| "")).unwrap_or_default();
    format!("\t{}({kind}) : {}{default}{options}\n", key.name, quoted(&key.description))
}
