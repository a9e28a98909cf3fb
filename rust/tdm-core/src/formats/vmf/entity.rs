//! An entity's keys and connections, and what Hammer's instances make of them.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smol_str::{StrExt, format_smolstr};

use super::outline::Block;
use crate::definitions::common::{NODE_GROUPS, PARENT};
use crate::definitions::connections;
use crate::formats::quake::to_godot;
use crate::formats::quake::tree::UNTURNED;
use crate::host::paths;
use crate::map::{Entity, INSTANCE_CLASS, Output, Properties, Text, split_relayed};
use crate::report::Kind;
use crate::text::parse;

/// The class that lists which connections may cross the border of an instance. Here all may.
const PROXY_CLASS: &str = "func_instance_io_proxy";
/// The class that declares the variables of an instance.
const PARAMETERS_CLASS: &str = "func_instance_parms";

impl Block {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn is(&self, classname: &str) -> bool {
        self.text("classname").is_some_and(|own| own.eq_ignore_ascii_case(classname))
    }

    /// Whether it has done its work once the map is read.
    pub fn is_for_the_compiler(&self) -> bool {
        self.is(PROXY_CLASS) || self.is(PARAMETERS_CLASS)
    }

    /// The usual values of the variables that it declares, each as `$name value`.
    pub fn defaults(&self) -> impl Iterator<Item = Text> {
        let declared = self.keys.iter().filter(|(key, _)| key.starts_with("parm") && self.is(PARAMETERS_CLASS));
        declared.filter_map(|(_, text)| {
            let (name, rest) = text.trim().split_once(' ')?;
            let (_kind, value) = rest.trim_start().split_once(' ')?;
            Some(format_smolstr!("{name} {value}"))
        })
    }
}

/// What the entities of a map need to know of each other, by their names in lower case.
pub struct Names(FxHashMap<Text, Named>);

struct Named {
    spelled: Text,
    /// In the file's axes.
    origin: Option<DVec3>,
    is_proxy: bool,
    /// The `fixup_style` of an instance.
    style: Option<i64>,
}

impl Names {
    pub fn of(blocks: &[Block]) -> Self {
        let named = |block: &Block| {
            let name = block.text("targetname").filter(|_| !block.filing.is_hidden)?;
            let style = block.text("fixup_style").and_then(parse::integer).unwrap_or(0);
            let named = Named {
                spelled: name.into(),
                origin: block.text("origin").and_then(parse::vector),
                is_proxy: block.is(PROXY_CLASS),
                style: block.is(INSTANCE_CLASS).then_some(style),
            };
            Some((name.to_lowercase_smolstr(), named))
        };
        Self(blocks.iter().rev().filter_map(named).collect())
    }

    fn get(&self, name: &str) -> Option<&Named> {
        self.0.get(&name.trim().to_lowercase_smolstr())
    }

    /// Where the entity with this name is, in the file's axes.
    pub fn origin(&self, name: &str) -> Option<DVec3> {
        self.get(name)?.origin
    }

    /// None for a connection that only declares an output of the instance that this map is.
    fn direct(&self, mut output: Output) -> Option<Output> {
        match (self.get(&output.target), split_relayed(&output.input)) {
            (Some(Named { is_proxy: true, .. }), _) => return None,
            (Some(Named { spelled, style: Some(style), .. }), Some((inner, input))) => {
                output.target = match style {
                    _ if *style == 2 || inner.starts_with('@') => inner.into(),
                    1 => format_smolstr!("{inner}-{spelled}"),
                    _ => format_smolstr!("{spelled}-{inner}"),
                };
                output.input = input.into();
            }
            (None, _) if output.target.eq_ignore_ascii_case("player") => output.target = "!player".into(),
            _ if output.target.starts_with('!') => output.target = output.target.to_ascii_lowercase_smolstr(),
            _ => {}
        }
        Some(output)
    }
}

/// To the game, 0 times is no limit either.
pub fn timed(output: Output, timing: &[Text; 2]) -> Result<Output, String> {
    let output = connections::timed(output, timing)?;
    Ok(Output { times: if output.times == 0 { -1 } else { output.times }, ..output })
}

pub fn left_out(output: &str, cause: &str) -> String {
    format!("the connection of `{output}` is left out: {cause}")
}

/// The entity of a block that has the id `id`, with no translation yet.
pub fn build(block: Block, id: u64, names: &Names, complain: &mut dyn FnMut(Kind, u32, &str)) -> Entity {
    let mut outputs = Vec::new();
    for (output, value, line) in &block.connections {
        let read = connections::split(output, value, |text| text.into()).and_then(|(output, timing)| {
            match timing.iter().any(|text| text.contains('$')) {
                true => Ok(Output { open_timing: Some(timing.into()), ..output }),
                false => timed(output, &timing),
            }
        });
        match read {
            Ok(output) => outputs.extend(names.direct(output)),
            Err(cause) => complain(Kind::BadValue, *line, &left_out(output, &cause)),
        }
    }
    let is_point = block.solids.is_empty();
    let origin = block.text("origin").filter(|_| is_point).map_or(Some(DVec3::ZERO), parse::vector);
    let origin = origin.unwrap_or_else(|| {
        complain(Kind::BadValue, block.filing.line, "`origin` is not three numbers, so 0 0 0 is used");
        DVec3::ZERO
    });
    let (is_instance, mut properties) = (block.is(INSTANCE_CLASS), block.keys);
    let classname = properties.remove("classname").map_or_else(Text::default, |name| name.trim().into());
    // After a comma comes a place on the parent's model.
    if let Some(parent) = properties.get_mut(PARENT) {
        *parent = parent.split(',').next().unwrap_or_default().into();
    }
    // The game does not heed the letter case of a name, and the stock classes do.
    for key in ["target", PARENT] {
        if let Some(target) = properties.get_mut(key)
            && let Some(named) = names.get(target)
        {
            *target = named.spelled.clone();
        }
    }
    // A name such as `@door` is known in all instances, as a group is here.
    if let Some(group) = properties.get("targetname").and_then(|name| name.trim().strip_prefix('@')).map(Text::from) {
        let groups = properties.entry(NODE_GROUPS.into()).or_default();
        *groups = if groups.trim().is_empty() { group } else { format_smolstr!("{groups}, {group}") };
    }
    if is_instance {
        complete_instance(&mut properties, id);
    }
    let angles = if is_point { UNTURNED } else { DVec3::ZERO };
    Entity { classname, origin: to_godot(origin), angles, properties, outputs, ..Entity::default() }
}

/// Adds what the compiler takes for granted.
fn complete_instance(keys: &mut Properties, id: u64) {
    keys.entry("fixup_style".into()).or_insert("0".into());
    if keys.get("targetname").is_none_or(|name| name.trim().is_empty()) {
        // The compiler counts these, so that adding one renames the others.
        keys.entry("fixup".into()).or_insert_with(|| format_smolstr!("InstanceAuto{id}"));
    }
    if let Some(file) =
        keys.get_mut("file").filter(|file| !file.trim().is_empty() && !paths::file_name(file).contains('.'))
    {
        *file = format_smolstr!("{}.vmf", file.trim());
    }
}
