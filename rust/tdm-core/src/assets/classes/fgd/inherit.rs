//! Gives each class what its bases declare.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::Class;
use crate::definitions::{Definition, Property, PropertyKind};
use crate::limits;
use crate::map::Text;
use crate::text::parse;

/// The index of a class, and what is wrong with it.
pub type Fault = (usize, String);

/// The point and solid classes with their bases applied. Of two with one name, the later counts.
/// A class goes without a base that it cannot have. Past a limit there are no classes.
pub fn resolve(classes: &[Class]) -> (Vec<Definition>, Vec<Fault>) {
    let mut resolver = Resolver { classes, done: vec![None; classes.len()], ..Resolver::default() };
    for (index, class) in classes.iter().enumerate() {
        let name = &class.own.classname;
        resolver.by_name.entry(name.to_string()).or_default().push(index);
        resolver.by_lower_name.entry(name.to_lowercase()).or_default().push(index);
    }
    if let Err(refusal) = (0..classes.len()).try_for_each(|index| resolver.visit(index)) {
        return (Vec::new(), vec![refusal]);
    }
    let mut definitions = Vec::new();
    let placeable = resolver.done.into_iter().flatten().zip(classes).filter(|(_, class)| !class.is_base);
    overlay(&mut definitions, placeable.map(|(done, _)| done), |class| class.classname.to_lowercase().into(), replace);
    (definitions, resolver.faults)
}

#[derive(Default)]
struct Resolver<'a> {
    classes: &'a [Class],
    by_name: FxHashMap<String, Vec<usize>>,
    by_lower_name: FxHashMap<String, Vec<usize>>,
    done: Vec<Option<Definition>>,
    /// The classes whose bases are being resolved.
    open: Vec<usize>,
    inherited_bytes: usize,
    faults: Vec<Fault>,
}

impl Resolver<'_> {
    /// The nearest other class of that name, looking back first: `light` is often based on `Light`.
    fn find(&self, name: &str, user: usize) -> Option<usize> {
        [self.by_name.get(name), self.by_lower_name.get(&name.to_lowercase())].into_iter().flatten().find_map(|all| {
            let (before, after) = all.split_at(all.partition_point(|&index| index < user));
            before.last().or(after.iter().find(|&&index| index != user)).copied()
        })
    }

    fn visit(&mut self, index: usize) -> Result<(), Fault> {
        if self.done[index].is_some() {
            return Ok(());
        }
        let class = &self.classes[index];
        let fault = |cause: String| (index, format!("`{}` {cause}", class.own.classname));
        if self.open.contains(&index) {
            self.faults.push(fault("is a base of itself".into()));
            return Ok(());
        }
        if self.open.len() > limits::FGD_DEPTH {
            return Err(fault(format!("is more than {} bases deep", limits::FGD_DEPTH)));
        }
        self.open.push(index);
        let mut merged = Definition::default();
        for name in &class.bases {
            let Some(base) = self.find(name, index) else {
                self.faults.push(fault(format!("has the unknown base `{name}`")));
                continue;
            };
            self.visit(base)?;
            let Some(base) = &self.done[base] else { continue };
            self.inherited_bytes += bytes(base) + bytes(&merged);
            if self.inherited_bytes > limits::FGD_INHERITED_BYTES {
                return Err(fault(format!("takes what is inherited past {} MiB", limits::FGD_INHERITED_BYTES >> 20)));
            }
            merge(&mut merged, base);
        }
        merge(&mut merged, &class.own);
        let Definition { classname, description, solid, .. } = &class.own;
        (merged.classname, merged.description, merged.solid) = (classname.clone(), description.clone(), *solid);
        self.open.pop();
        self.done[index] = Some(merged);
        Ok(())
    }
}

/// About how much memory a copy of a class takes.
fn bytes(class: &Definition) -> usize {
    let options = |kind: &PropertyKind| match kind {
        PropertyKind::Choices { options, .. } | PropertyKind::Flags(options) => size_of_val(&options[..]),
        _ => 0,
    };
    let keys = class.properties.iter().map(|key| size_of_val(key) + key.description.len() + options(&key.kind));
    let connectors = class.inputs.iter().chain(&class.outputs).map(|one| size_of_val(one) + one.description.len());
    keys.chain(connectors).sum::<usize>() + size_of_val(&class.model_hints[..])
}

fn merge(below: &mut Definition, above: &Definition) {
    below.size = above.size.or(below.size);
    below.color = above.color.or(below.color);
    below.model_hints.retain(|hint| !above.model_hints.contains(hint));
    below.model_hints.splice(..0, above.model_hints.iter().cloned());
    below.model_hints.truncate(limits::FGD_DEPTH);
    overlay(&mut below.properties, above.properties.iter().cloned(), |key| key.name.clone(), merge_property);
    overlay(&mut below.inputs, above.inputs.iter().cloned(), |input| input.name.clone(), replace);
    overlay(&mut below.outputs, above.outputs.iter().cloned(), |output| output.name.clone(), replace);
}

/// Flags add to those they inherit. Any other key replaces its namesake.
fn merge_property(below: &mut Property, mut above: Property) {
    if let (PropertyKind::Flags(inherited), PropertyKind::Flags(own)) = (&mut below.kind, &mut above.kind) {
        let number = |text: &str| parse::integer(text).unwrap_or(0);
        let redeclared: FxHashSet<i64> = own.iter().map(|flag| number(&flag.value)).collect();
        let kept = redeclared.iter().fold(number(&below.default), |kept, bit| kept & !bit);
        above.default = (kept | number(&above.default)).to_string().into();
        own.extend(inherited.drain(..).filter(|flag| !redeclared.contains(&number(&flag.value))));
        own.sort_by_key(|flag| number(&flag.value));
    }
    *below = above;
}

fn replace<T>(below: &mut T, above: T) {
    *below = above;
}

/// Appends `added` to `list`, except that namesakes are combined in the place of the first.
fn overlay<T>(list: &mut Vec<T>, added: impl Iterator<Item = T>, name: fn(&T) -> Text, combine: fn(&mut T, T)) {
    let mut places: FxHashMap<Text, usize> = list.iter().map(name).zip(0..).collect();
    for item in added {
        match places.entry(name(&item)) {
            Entry::Occupied(place) => combine(&mut list[*place.get()], item),
            Entry::Vacant(place) => {
                place.insert(list.len());
                list.push(item);
            }
        }
    }
}
