//! Following the references between func_godot's resources.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shipped;
use crate::host::{Host, Pattern, paths, text_resource};
use crate::map::Text;
use crate::report::{Kind, Place, Problem};
use crate::scene::{self, Object, Value};

/// One of func_godot's resources. It stores only the properties that differ from their defaults.
#[derive(Debug, Clone, PartialEq)]
pub struct Resource {
    /// The file that it is, or that holds it.
    pub file: Text,
    stored: Value,
}

impl Resource {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.stored.as_object()?.get(name)
    }

    /// Tells it from every other resource for as long as it lives.
    pub fn identity(&self) -> Option<*const scene::Resource> {
        if let Value::Resource(resource) = &self.stored { Some(Arc::as_ptr(resource)) } else { None }
    }

    pub fn text_or(&self, name: &str, default: &str) -> Text {
        self.get(name).and_then(Value::as_text).unwrap_or(default).into()
    }

    pub fn text(&self, name: &str) -> Text {
        self.text_or(name, "")
    }

    pub fn number(&self, name: &str, default: f64) -> f64 {
        self.get(name).and_then(Value::as_number).unwrap_or(default)
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.number(name, default.into()) != 0.0
    }

    /// The items of an array, less its empty slots.
    pub fn items(&self, name: &str) -> impl DoubleEndedIterator<Item = &Value> {
        let items = if let Some(Value::Array(items)) = self.get(name) { &items[..] } else { &[] };
        items.iter().filter(|item| **item != Value::Nil)
    }

    pub fn texts(&self, name: &str) -> Vec<Text> {
        self.items(name).filter_map(Value::as_text).filter(|text| !text.is_empty()).map(Text::from).collect()
    }

    pub fn entries(&self, name: &str) -> impl Iterator<Item = (&str, &Value)> {
        let entries = if let Some(Value::Dictionary(entries)) = self.get(name) { &entries[..] } else { &[] };
        entries.iter().filter_map(|(key, value)| Some((key.as_text()?, value)))
    }

    /// The path of its script, which is what tells one kind of resource from another.
    pub fn script(&self) -> &str {
        self.get("script").and_then(Value::as_path).unwrap_or_default()
    }
}

/// Reads each file once.
pub struct Reader<'a> {
    host: &'a dyn Host,
    opened: RefCell<FxHashMap<Text, Result<Value, String>>>,
    /// The names in each folder with each extension.
    listed: RefCell<FxHashMap<(Text, Text), FxHashSet<String>>>,
}

impl<'a> Reader<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, opened: RefCell::default(), listed: RefCell::default() }
    }

    pub fn open(&self, path: &str) -> Result<Resource, Problem> {
        let stored = self.opened.borrow_mut().entry(path.into()).or_insert_with(|| self.read(path)).clone();
        let unusable = |cause| format!("func_godot's resource cannot be read: {cause}");
        let stored = stored.map_err(|cause| Problem::new(Kind::BadFuncGodot, path, Place::File, unusable(cause)))?;
        Ok(Resource { file: path.into(), stored })
    }

    /// The resource that a property of `holder` refers to or holds.
    pub fn follow(&self, holder: &Resource, value: &Value) -> Result<Resource, Problem> {
        value
            .as_path()
            .map_or_else(|| Ok(Resource { file: holder.file.clone(), stored: value.clone() }), |path| self.open(path))
    }

    /// How the project spells `path`, if that exists.
    pub fn find(&self, path: &str) -> Option<String> {
        let (folder, name) = (paths::folder_of(path), paths::file_name(path));
        let extension = name.rsplit('.').next().unwrap_or_default();
        let list = || self.host.find(folder, &Pattern::types(&[extension])).into_iter().collect();
        match self.listed.borrow_mut().entry((folder.into(), extension.into())).or_insert_with(list).contains(name) {
            true => Some(path.into()),
            false => paths::find_ignoring_case(self.host, path),
        }
    }

    fn read(&self, path: &str) -> Result<Value, String> {
        let object = match self.find(path) {
            None => shipped::resource(path).ok_or("it does not exist")?,
            Some(path) if paths::has_extension(&path, &["tres"]) => {
                text_resource::load_with(self.host, &path, &|heading| self.locate(&path, heading))?
            }
            Some(path) => self.host.resource(&path)?,
        };
        Ok(object.into())
    }

    /// The path comes before the uid, since the search for a uid that is gone reads the whole project.
    fn locate(&self, file: &str, heading: &Object) -> Option<String> {
        let resolve = |name| paths::resolve(self.host, paths::folder_of(file), heading.get(name)?.as_text()?);
        let Some(path) = resolve("path") else { return resolve("uid") };
        match shipped::is_in_addon(&path) {
            true => Some(path),
            false => self.find(&path).or_else(|| resolve("uid")).or(Some(path)),
        }
    }
}
