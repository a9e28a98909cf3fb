//! Godot's values and resources as plain data.

use std::sync::Arc;

use glam::{Affine3A, IVec2, IVec3, IVec4, Vec2, Vec3, Vec4};

use super::Mesh;
use crate::map::Text;

/// A Godot `Variant`.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    NodePath(Text),
    /// The node at this path, once the whole scene exists. Only a node's own property can be one.
    Node(Text),
    Vector2(Vec2),
    Vector3(Vec3),
    Vector4([f32; 4]),
    Vector2i(IVec2),
    Vector3i(IVec3),
    Vector4i(IVec4),
    /// Red, green, blue and alpha.
    Color([f32; 4]),
    /// A larger struct of floats, in the order Godot saves them: a basis by rows, then any origin.
    Reals(Reals, Vec<f32>),
    Array(Vec<Value>),
    Dictionary(Vec<(Value, Value)>),
    Bytes(Vec<u8>),
    Ints(Vec<i32>),
    Longs(Vec<i64>),
    Floats(Vec<f32>),
    Texts(Vec<Text>),
    Vector2s(Vec<Vec2>),
    Vector3s(Vec<Vec3>),
    Colors(Vec<[f32; 4]>),
    Resource(Arc<Resource>),
}

/// The types that [`Value::Reals`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reals {
    Rect2,
    Plane,
    Quaternion,
    Aabb,
    Basis,
    Transform2D,
    Transform3D,
    Projection,
}

/// A Godot `Resource`. Values that share one `Arc` share one resource in the engine.
#[derive(Debug, Clone, PartialEq)]
pub enum Resource {
    /// A file of the project, which the scene refers to.
    File { class: Text, path: Text },
    /// A resource stored in the scene.
    Object(Object),
    /// An `ArrayMesh` stored in the scene.
    Mesh(Mesh),
}

/// An engine class and the properties that differ from its defaults.
#[derive(Debug, Clone, PartialEq)]
pub struct Object {
    pub class: Text,
    pub properties: Vec<(Text, Value)>,
}

impl Object {
    /// An object with every property at its default.
    pub fn new(class: impl Into<Text>) -> Self {
        Self { class: class.into(), properties: Vec::new() }
    }

    /// Sets a property. One that was set before keeps its place in the order.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        match self.properties.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.into(),
            None => self.properties.push((name.into(), value.into())),
        }
        self
    }

    /// [`Object::set`], for chaining.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// A property that was set.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.properties.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }
}

impl Value {
    /// A reference to the project file at `path`.
    pub fn file(class: &str, path: &str) -> Self {
        Self::Resource(Arc::new(Resource::File { class: class.into(), path: path.into() }))
    }

    /// A dictionary with text keys.
    pub fn dictionary<K: Into<Text>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        Self::Dictionary(entries.into_iter().map(|(key, value)| (Self::Text(key.into()), value)).collect())
    }

    /// An opaque colour.
    pub fn rgb(color: Vec3) -> Self {
        Self::Color(color.extend(1.0).into())
    }

    /// The box between two corners.
    pub fn aabb(min: Vec3, max: Vec3) -> Self {
        Self::Reals(Reals::Aabb, [min.to_array(), (max - min).to_array()].concat())
    }

    /// The entry of a dictionary with a text key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Dictionary(entries) = self else { return None };
        entries.iter().find(|(known, _)| known.as_text() == Some(key)).map(|(_, value)| value)
    }

    /// The value of an int, a float or a bool.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The red, green and blue of a colour, from 0 to 255.
    pub fn as_rgb8(&self) -> Option<[u8; 3]> {
        if let Self::Color(color) = self { Some([0, 1, 2].map(|k| (color[k] * 255.0).round() as u8)) } else { None }
    }

    /// The text of a string.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The resource it holds.
    pub fn as_resource(&self) -> Option<&Resource> {
        if let Self::Resource(resource) = self { Some(resource) } else { None }
    }

    /// The resource it holds, if that is stored in the scene.
    pub fn as_object(&self) -> Option<&Object> {
        if let Resource::Object(object) = self.as_resource()? { Some(object) } else { None }
    }

    /// The path of the file it refers to.
    pub fn as_path(&self) -> Option<&str> {
        if let Resource::File { path, .. } = self.as_resource()? { Some(path) } else { None }
    }
}

macro_rules! value_from {
    ($($from:ty => |$value:ident| $into:expr;)*) => {
        $(impl From<$from> for Value {
            fn from($value: $from) -> Self {
                $into
            }
        })*
    };
}

value_from! {
    bool => |value| Self::Bool(value);
    i32 => |value| Self::Int(value.into());
    u32 => |value| Self::Int(value.into());
    i64 => |value| Self::Int(value);
    usize => |value| Self::Int(value as i64);
    f32 => |value| Self::Float(value.into());
    f64 => |value| Self::Float(value);
    &str => |value| Self::Text(value.into());
    Text => |value| Self::Text(value);
    Vec2 => |value| Self::Vector2(value);
    Vec3 => |value| Self::Vector3(value);
    Vec4 => |value| Self::Vector4(value.into());
    Vec<Vec3> => |value| Self::Vector3s(value);
    Object => |value| Self::Resource(Arc::new(Resource::Object(value)));
    Mesh => |value| Self::Resource(Arc::new(Resource::Mesh(value)));
    Affine3A => |value| {
        let rows = value.matrix3.transpose().to_cols_array();
        Self::Reals(Reals::Transform3D, [&rows[..], &value.translation.to_array()].concat())
    };
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Nil,
            Json::Bool(value) => Self::Bool(*value),
            Json::Number(number) => number.as_i64().map_or(Self::Float(number.as_f64().unwrap_or(0.0)), Self::Int),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::Array(items.iter().map(Self::from).collect()),
            Json::Object(entries) => Self::dictionary(entries.iter().map(|(key, value)| (key, value.into()))),
        }
    }
}
