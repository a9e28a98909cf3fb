//! The manual's list of classes, as Markdown.

use super::{Choice, Connector, Definition, PropertyKind};

const INTRODUCTION: &str = "# Entity reference

This page is generated from the stock definitions: see [Development](development.md#generated-files).
[Entities](entities.md) has the keys that every class takes, and how to add a class of your own.
";

/// A page with an index and a section for each class, which are sorted by name.
pub fn markdown(classes: &[Definition]) -> String {
    let mut page = format!("{INTRODUCTION}\n| Group | Classes |\n| --- | --- |\n");
    for group in classes.chunk_by(|a, b| a.group() == b.group()) {
        let links = joined(group, |class| format!("[{0}](#{0})", class.classname));
        page += &format!("| {} | {links} |\n", group[0].group());
    }
    classes.iter().fold(page, |page, class| page + &section(class))
}

fn section(class: &Definition) -> String {
    let shape = if class.solid { "Brush" } else { "Point" };
    let node = if class.node_class.is_empty() { String::new() } else { format!(", `{}`", class.node_class) };
    let summary = format!("{shape} entity{node}. {}", class.description);
    let mut text = format!("\n## {}\n\n{}\n", class.classname, summary.trim_end());
    let mains = [("input", class.main_input()), ("output", class.main_output())];
    let mains = mains.into_iter().filter_map(|(role, name)| Some(format!("Its main {role} is `{}`.", name?)));
    if let Some(sentences) = mains.reduce(|first, second| format!("{first} {second}")) {
        text += &format!("\n{sentences}\n");
    }
    if !class.properties.is_empty() {
        text += "\n| Key | Type | Default | Meaning |\n| --- | --- | --- | --- |\n";
    }
    for key in &class.properties {
        let names = match class.with_z_up(key).name {
            other if other != key.name => format!("`{}`, or `{other}` with Z up", key.name),
            _ => code(&key.name),
        };
        text += &row(&[&names, &type_name(&key.kind), &code(&key.default), &key.description]);
    }
    for (title, connectors) in [("Input", &class.inputs), ("Output", &class.outputs)] {
        if !connectors.is_empty() {
            text += &format!("\n| {title} | Meaning |\n| --- | --- |\n");
        }
        text.extend(connectors.iter().map(|connector| row(&[&code(&signature(connector)), &connector.description])));
    }
    text
}

fn signature(Connector { name, parameters, .. }: &Connector) -> String {
    match parameters.is_empty() {
        true => name.to_string(),
        false => format!("{name}({})", joined(parameters, |(name, kind)| format!("{name}: {kind}"))),
    }
}

fn type_name(kind: &PropertyKind) -> String {
    let option = |Choice { label, value }: &Choice| match label.eq_ignore_ascii_case(value) {
        true => code(value),
        false => format!("{} ({label})", code(value)),
    };
    match kind {
        PropertyKind::Text => "text".into(),
        PropertyKind::Bool => "bool".into(),
        PropertyKind::Int => "int".into(),
        PropertyKind::Float => "float".into(),
        PropertyKind::Vector { size, whole } => format!("{size} {}", if *whole { "ints" } else { "floats" }),
        PropertyKind::Color => "colour".into(),
        PropertyKind::Choices { options, .. } => joined(options, option),
        PropertyKind::Flags(flags) => format!("sum of {}", joined(flags, option)),
        PropertyKind::TargetSource => "name".into(),
        PropertyKind::TargetDestination => "target".into(),
        PropertyKind::Resource { class, .. } => class.as_ref().map_or("file".into(), |class| format!("{class} file")),
        PropertyKind::NodePath => "node path".into(),
        PropertyKind::List(item) => format!("list of {}", type_name(item)),
    }
}

fn joined<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(", ")
}

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{text}`") }
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|").replace('\n', " ")).collect();
    format!("| {} |\n", cells.join(" | "))
}
