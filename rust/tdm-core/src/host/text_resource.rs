//! Reads Godot's text files (`.tres`, `.import`, `project.godot`) without loading what they refer to.
//!
//! Loading a material in the engine loads its textures, which takes longer than building a whole level.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::{Host, paths};
use crate::map::Text;
use crate::scene::{Object, Reals, Value};
use crate::text;

/// The files that can be loaded without the engine.
pub const EXTENSIONS: [&str; 3] = ["tres", "gdshader", "gdshaderinc"];

const MAX_NESTING: usize = 64;

/// A `[name key=value]` heading and the `key = value` lines below it.
#[derive(Debug)]
pub(crate) struct Section {
    /// Its class is the section's name.
    pub heading: Object,
    pub body: Object,
}

/// The sections of a file. References between them are left as nil.
pub(crate) fn sections(text: &str) -> Result<Vec<Section>, String> {
    let mut parser = Parser { text, rest: text, resources: HashMap::new() };
    std::iter::from_fn(|| parser.section().transpose()).collect()
}

/// The main resource of a `.tres` file.
pub fn load(host: &(impl Host + ?Sized), path: &str) -> Result<Object, String> {
    load_with(host, path, &|heading| external_file(host, path, heading))
}

/// The same, where `locate` gives the file that an `ext_resource` heading stands for.
pub(crate) fn load_with(
    host: &(impl Host + ?Sized),
    path: &str,
    locate: &dyn Fn(&Object) -> Option<String>,
) -> Result<Object, String> {
    let bytes = host.read(path).map_err(|error| error.to_string())?;
    let text = text::decode(&bytes);
    if paths::has_extension(path, &EXTENSIONS[1..]) {
        return Ok(Object::new("Shader").with("code", &*text));
    }
    let mut parser = Parser { text: &text, rest: &text, resources: HashMap::new() };
    let mut main_class = None;
    while let Some(Section { heading, mut body }) = parser.section()? {
        let attribute = |name| heading.get(name).and_then(Value::as_text).unwrap_or_default();
        let (key, value) = match heading.class.as_str() {
            "gd_resource" => {
                main_class = Some(Text::from(attribute("type")));
                continue;
            }
            "ext_resource" => {
                let file = locate(&heading).unwrap_or_default();
                ("ExtResource", Value::file(attribute("type"), &file))
            }
            "sub_resource" => {
                body.class = attribute("type").into();
                ("SubResource", body.into())
            }
            "resource" => return main_class.map(|class| Object { class, ..body }).ok_or("it has no header".into()),
            _ => continue,
        };
        parser.resources.insert((key.into(), attribute("id").into()), value);
    }
    main_class.map(Object::new).ok_or("it is not a Godot resource".into())
}

/// The scenes, meshes and shapes that the file at `path` refers to, if it is a text scene.
pub(crate) fn geometry_files(host: &dyn Host, path: &str, bytes: &[u8]) -> Vec<String> {
    let text = text::decode(if paths::has_extension(path, &["tscn"]) { bytes } else { &[] });
    let lines = text.lines().filter(|line| line.starts_with("[ext_resource "));
    let is_geometry = |heading: &Object| {
        let class = heading.get("type").and_then(Value::as_text).unwrap_or_default();
        ["Scene", "Mesh", "Shape3D"].iter().any(|ending| class.ends_with(ending))
    };
    let headings = lines.filter_map(|line| Some(sections(line).ok()?.pop()?.heading));
    headings.filter(is_geometry).filter_map(|heading| external_file(host, path, &heading)).collect()
}

/// The file that an `ext_resource` heading in the file at `path` stands for.
fn external_file(host: &(impl Host + ?Sized), path: &str, heading: &Object) -> Option<String> {
    let locate = |name| paths::resolve(host, paths::folder_of(path), heading.get(name)?.as_text()?);
    locate("uid").or_else(|| locate("path"))
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    resources: HashMap<(Text, Text), Value>,
}

impl<'a> Parser<'a> {
    fn section(&mut self) -> Result<Option<Section>, String> {
        if self.peek().is_none() {
            return Ok(None);
        }
        let mut heading = Object::new("");
        if self.eat('[') {
            // The name of a section of settings may hold spaces.
            let has_attributes = self.rest.find(['=', ']']).is_some_and(|at| self.rest[at..].starts_with('='));
            heading.class = if has_attributes { self.word() } else { self.take(|next| next != ']').trim() }.into();
            while !self.eat(']') {
                self.assignment(&mut heading)?;
            }
        }
        let mut body = Object::new("");
        while self.peek().is_some_and(|next| next != '[') {
            self.assignment(&mut body)?;
        }
        Ok(Some(Section { heading, body }))
    }

    fn assignment(&mut self, object: &mut Object) -> Result<(), String> {
        let key = if self.eat('"') { self.string()? } else { self.take(|next| !"=\n".contains(next)).trim().into() };
        self.expect('=')?;
        object.properties.push((key, self.value(0)?));
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if depth > MAX_NESTING {
            return Err(self.error("values are nested too deeply"));
        }
        let is_path = !self.eat('&') && self.eat('^');
        if self.eat('"') {
            return self.string().map(if is_path { Value::NodePath } else { Value::Text });
        } else if self.eat('[') {
            return self.items(']', depth).map(Value::Array);
        } else if self.eat('{') {
            let items = self.items('}', depth)?;
            return Ok(Value::Dictionary(
                items.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect(),
            ));
        }
        let word = self.word();
        if self.rest.starts_with('[') {
            // The element types of a typed array or dictionary: the engine restores them from the property.
            self.value(depth + 1)?;
        }
        if self.rest.starts_with('(') && self.eat('(') {
            let arguments = self.items(')', depth)?;
            return Ok(self.construct(word, arguments).unwrap_or(Value::Nil));
        }
        Ok(match word {
            "" => return Err(self.error("a value is missing")),
            "true" | "false" => Value::Bool(word == "true"),
            "inf_neg" => Value::Float(f64::NEG_INFINITY),
            _ => word.parse().map(Value::Int).or_else(|_| word.parse().map(Value::Float)).unwrap_or(Value::Nil),
        })
    }

    fn items(&mut self, close: char, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.value(depth + 1)?);
            let _ = self.eat(',') || self.eat(':');
        }
        Ok(items)
    }

    fn construct(&self, name: &str, mut arguments: Vec<Value>) -> Option<Value> {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let numbers = || arguments.iter().filter_map(Value::as_number);
        let floats: Vec<f32> = numbers().map(|number| number as f32).collect();
        let first_text = arguments.first().and_then(Value::as_text);
        let reals = |kind, count| (floats.len() == count).then(|| Value::Reals(kind, floats.clone()));
        Some(match name {
            "ExtResource" | "SubResource" => self.resources.get(&(name.into(), first_text?.into()))?.clone(),
            "Array" | "Dictionary" => arguments.pop()?,
            "NodePath" => Value::NodePath(first_text?.into()),
            "Vector2" => Value::Vector2(Vec2::from_array(floats.try_into().ok()?)),
            "Vector3" => Value::Vector3(Vec3::from_array(floats.try_into().ok()?)),
            "Vector4" => Value::Vector4(floats.try_into().ok()?),
            "Vector2i" => Value::Vector2i(Vec2::from_array(floats.try_into().ok()?).as_ivec2()),
            "Vector3i" => Value::Vector3i(Vec3::from_array(floats.try_into().ok()?).as_ivec3()),
            "Vector4i" => Value::Vector4i(Vec4::from_array(floats.try_into().ok()?).as_ivec4()),
            "Color" => Value::Color(floats.try_into().ok()?),
            "Rect2" => reals(Reals::Rect2, 4)?,
            "Plane" => reals(Reals::Plane, 4)?,
            "Quaternion" => reals(Reals::Quaternion, 4)?,
            "AABB" => reals(Reals::Aabb, 6)?,
            "Basis" => reals(Reals::Basis, 9)?,
            "Transform2D" => reals(Reals::Transform2D, 6)?,
            "Transform3D" => reals(Reals::Transform3D, 12)?,
            "Projection" => reals(Reals::Projection, 16)?,
            "PackedByteArray" => Value::Bytes(match first_text {
                Some(text) => BASE64_STANDARD.decode(text).ok()?,
                None => numbers().map(|number| number as u8).collect(),
            }),
            "PackedInt32Array" => Value::Ints(numbers().map(|number| number as i32).collect()),
            "PackedInt64Array" => Value::Longs(numbers().map(|number| number as i64).collect()),
            "PackedFloat32Array" | "PackedFloat64Array" => Value::Floats(floats),
            "PackedStringArray" => Value::Texts(arguments.iter().filter_map(Value::as_text).map(Text::from).collect()),
            "PackedVector2Array" => Value::Vector2s(floats.chunks_exact(2).map(Vec2::from_slice).collect()),
            "PackedVector3Array" => Value::Vector3s(floats.chunks_exact(3).map(Vec3::from_slice).collect()),
            "PackedColorArray" | "PackedVector4Array" => Value::Colors(floats.as_chunks().0.to_vec()),
            _ => return None,
        })
    }

    /// The rest of a string whose opening quote was read.
    fn string(&mut self) -> Result<Text, String> {
        let mut text = String::new();
        loop {
            text += self.take(|next| !"\"\\".contains(next));
            let mut characters = self.rest.chars();
            let (stop, after_stop) = (characters.next(), characters.as_str());
            match (stop, characters.next()) {
                (Some('"'), _) => {
                    self.rest = after_stop;
                    return Ok(text.into());
                }
                (Some(_), Some('n')) => text.push('\n'),
                (Some(_), Some('t')) => text.push('\t'),
                (Some(_), Some(escaped)) => text.push(escaped),
                _ => return Err(self.error("a string is not closed")),
            }
            self.rest = characters.as_str();
        }
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        self.take(|next| next.is_alphanumeric() || "_+-.".contains(next))
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        taken
    }

    /// The next character that is neither space nor part of a comment.
    fn peek(&mut self) -> Option<char> {
        self.take(char::is_whitespace);
        while self.rest.starts_with(';') {
            self.take(|next| next != '\n' && next != '\r');
            self.take(char::is_whitespace);
        }
        self.rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        found
    }

    fn expect(&mut self, wanted: char) -> Result<(), String> {
        if self.eat(wanted) { Ok(()) } else { Err(self.error(&format!("`{wanted}` is missing"))) }
    }

    fn error(&self, cause: &str) -> String {
        let cause = text::file_faults::left_by_git(self.text).map_or(cause, |(_, cause)| cause);
        let line = crate::report::lines::line_breaks(&self.text.as_bytes()[..self.text.len() - self.rest.len()]) + 1;
        format!("line {line}: {cause}")
    }
}
