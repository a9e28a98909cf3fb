//! Gathering the classes of a `FuncGodotFGDFile`, with what they inherit.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::resources::{Reader, Resource};
use super::{Class, Settings, shipped};
use crate::host::Host;
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{self, Value};
use crate::{cancel, limits};

/// Definitions by their lower-case classname.
type Named = BTreeMap<String, Resource>;

/// The classes of a project by their lower-case name.
pub fn classes(settings: &Settings, host: &dyn Host, report: &mut Report) -> BTreeMap<String, Class> {
    let mut library = Library { reader: Reader::new(host), lists: FxHashMap::default(), report };
    let its_own = shipped::definition("func_godot_fgd");
    let list = settings.resource.get("entity_fgd").unwrap_or(&its_own);
    let named = library.list(&settings.resource, list, 0);
    let class = |(name, resource): (&String, &Resource)| {
        cancel::check();
        (name.clone(), Class::new(resource, &library.bases(resource), &settings.resource))
    };
    named.iter().map(class).collect()
}

struct Library<'a> {
    reader: Reader<'a>,
    /// What each list came to. One that is still being read is empty, which ends a cycle.
    lists: FxHashMap<Option<*const scene::Resource>, Rc<Named>>,
    report: &'a mut Report,
}

impl Library<'_> {
    /// Of definitions with one name the last counts, and a list's own come after those of its bases.
    fn list(&mut self, holder: &Resource, reference: &Value, depth: usize) -> Rc<Named> {
        let Some(list) = self.follow(holder, reference) else { return Rc::default() };
        if let Some(known) = self.lists.get(&list.identity()) {
            return known.clone();
        }
        if depth > limits::FGD_DEPTH {
            let cause = format!("`base_fgd_files` nest more than {} deep", limits::FGD_DEPTH);
            self.report.add(Problem::new(Kind::BadFuncGodot, &list.file, Place::File, cause));
            return Rc::default();
        }
        self.lists.insert(list.identity(), Rc::default());
        let mut named = Named::new();
        for base in list.items("base_fgd_files") {
            named.extend(Named::clone(&self.list(&list, base, depth + 1)));
        }
        for definition in list.items("entity_definitions").filter_map(|item| self.follow(&list, item)) {
            let name = definition.text("classname").trim().to_lowercase();
            if !name.is_empty() && !definition.script().ends_with("fgd_base_class.gd") {
                named.insert(name, definition);
            }
        }
        let named = Rc::new(named);
        self.lists.insert(list.identity(), named.clone());
        named
    }

    /// Each base of a class, followed by its own. Later ones replace the keys of earlier ones.
    fn bases(&mut self, class: &Resource) -> Vec<Resource> {
        let (mut all, mut pending, mut seen) = (Vec::new(), vec![class.clone()], FxHashSet::default());
        while let Some(next) = pending.pop() {
            if seen.insert(next.identity()) {
                pending.extend(next.items("base_classes").rev().filter_map(|base| self.follow(&next, base)));
                all.push(next);
            }
        }
        all.split_off(1)
    }

    fn follow(&mut self, holder: &Resource, reference: &Value) -> Option<Resource> {
        self.reader.follow(holder, reference).map_err(|problem| self.report.add(problem)).ok()
    }
}
