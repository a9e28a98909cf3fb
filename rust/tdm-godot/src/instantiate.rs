//! Making the engine's nodes and resources from the core's plain data, as loading its saved scene would.

use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::ClassDb;
use godot::prelude::*;
use tdm_core::scene::{self, Reals, Value};

/// Remembers the resources it has made, so that what the core shares is shared in the engine too.
#[derive(Default)]
pub struct Maker {
    /// Holding the `Arc` keeps its address from being reused.
    resources: HashMap<*const scene::Resource, (Arc<scene::Resource>, Variant)>,
    /// The properties that are nodes, which can be set only once the tree stands.
    references: Vec<(Gd<Node>, StringName, NodePath)>,
}

impl Maker {
    /// The nodes of a whole scene, owned by its root.
    pub fn scene(&mut self, root: &scene::Node) -> Gd<Node> {
        let made = self.node(root);
        root.children.iter().for_each(|child| _ = self.add_tree(child, &made, &made));
        self.link_nodes();
        made
    }

    /// Adds `node` and all below it to `parent`.
    pub fn add_tree(&mut self, node: &scene::Node, parent: &Gd<Node>, owner: &Gd<Node>) -> Gd<Node> {
        let mut made = self.node(node);
        parent.clone().add_child(&made);
        made.set_owner(owner);
        node.children.iter().for_each(|child| _ = self.add_tree(child, &made, owner));
        made
    }

    /// Sets the properties that refer to other nodes.
    pub fn link_nodes(&mut self) {
        for (mut node, property, path) in self.references.drain(..) {
            let target = node.get_node_or_null(&path).to_variant();
            node.set(&property, &target);
        }
    }

    /// One node, without its children. An instance that cannot be loaded, which Godot reports, is a plain node.
    pub fn node(&mut self, node: &scene::Node) -> Gd<Node> {
        let instance =
            node.instance.as_ref().and_then(|path| try_load::<PackedScene>(path.as_str()).ok()?.instantiate());
        let mut made = instance.unwrap_or_else(|| ClassDb::singleton().instantiate(node.object.class.as_str()).to());
        made.set_name(node.name.as_str());
        node.groups.iter().for_each(|group| made.add_to_group_ex(group.as_str()).persistent(true).done());
        for (name, value) in &node.object.properties {
            match value {
                Value::Node(path) => self.references.push((made.clone(), name.as_str().into(), path.as_str().into())),
                value => self.set(made.upcast_mut(), name, value),
            }
        }
        node.placement().for_each(|(name, value)| self.set(made.upcast_mut(), name, &value));
        made
    }

    fn set(&mut self, object: &mut Object, name: &str, value: &Value) {
        let mut variant = self.variant(value);
        if matches!(value, Value::Array(_) | Value::Dictionary(_)) && !name.starts_with("metadata/") {
            // A typed array or dictionary refuses an untyped one, but takes its items.
            let typed = object.get(name);
            if typed.get_type() == variant.get_type() {
                let copy = typed.call("duplicate", &[]);
                copy.call("assign", &[variant]);
                variant = copy;
            }
        }
        object.set(name, &variant);
    }

    pub fn variant(&mut self, value: &Value) -> Variant {
        let color = |&[r, g, b, a]: &[f32; 4]| Color { r, g, b, a };
        match value {
            Value::Nil => Variant::nil(),
            Value::Bool(value) => value.to_variant(),
            Value::Int(value) => value.to_variant(),
            Value::Float(value) => value.to_variant(),
            Value::Text(text) => text.as_str().to_variant(),
            Value::NodePath(path) | Value::Node(path) => NodePath::from(path.as_str()).to_variant(),
            Value::Vector2(vector) => Vector2::from_array(vector.to_array()).to_variant(),
            Value::Vector3(vector) => Vector3::from_array(vector.to_array()).to_variant(),
            Value::Vector4(vector) => Vector4::from_array(*vector).to_variant(),
            Value::Vector2i(vector) => Vector2i::from_array(vector.to_array()).to_variant(),
            Value::Vector3i(vector) => Vector3i::from_array(vector.to_array()).to_variant(),
            Value::Vector4i(vector) => Vector4i::from_array(vector.to_array()).to_variant(),
            Value::Color(parts) => color(parts).to_variant(),
            Value::Reals(kind, parts) => reals(*kind, parts),
            Value::Array(items) => items.iter().map(|item| self.variant(item)).collect::<VarArray>().to_variant(),
            Value::Dictionary(entries) => {
                let mut dictionary = VarDictionary::new();
                entries.iter().for_each(|(key, value)| dictionary.set(&self.variant(key), &self.variant(value)));
                dictionary.to_variant()
            }
            Value::Bytes(items) => PackedByteArray::from(&items[..]).to_variant(),
            Value::Ints(items) => PackedInt32Array::from(&items[..]).to_variant(),
            Value::Longs(items) => PackedInt64Array::from(&items[..]).to_variant(),
            Value::Floats(items) => PackedFloat32Array::from(&items[..]).to_variant(),
            Value::Texts(items) => {
                items.iter().map(|text| GString::from(text.as_str())).collect::<PackedStringArray>().to_variant()
            }
            Value::Vector2s(items) => packed(items, |item| Vector2::new(item.x, item.y)),
            Value::Vector3s(items) => packed(items, |item| Vector3::new(item.x, item.y, item.z)),
            Value::Colors(items) => packed(items, color),
            Value::Resource(resource) => self.resource(resource),
        }
    }

    fn resource(&mut self, resource: &Arc<scene::Resource>) -> Variant {
        if let Some((_, known)) = self.resources.get(&Arc::as_ptr(resource)) {
            return known.clone();
        }
        let made = match &**resource {
            scene::Resource::File { path, .. } => crate::project::load(path).to_variant(),
            scene::Resource::Object(object) => self.object(object),
            scene::Resource::Mesh(mesh) => self.object(&mesh.to_object()),
        };
        self.resources.insert(Arc::as_ptr(resource), (resource.clone(), made.clone()));
        made
    }

    fn object(&mut self, object: &scene::Object) -> Variant {
        let made = ClassDb::singleton().instantiate(object.class.as_str());
        if let Ok(mut resource) = made.try_to::<Gd<Resource>>() {
            object.properties.iter().for_each(|(name, value)| self.set(resource.upcast_mut(), name, value));
        }
        made
    }
}

fn packed<T, U: godot::meta::PackedElement>(items: &[T], convert: impl Fn(&T) -> U) -> Variant {
    PackedArray::from(&items.iter().map(convert).collect::<Vec<U>>()[..]).to_variant()
}

fn reals(kind: Reals, parts: &[f32]) -> Variant {
    let two = |at: usize| Vector2::new(parts[at], parts[at + 1]);
    let three = |at: usize| Vector3::new(parts[at], parts[at + 1], parts[at + 2]);
    let four = |at: usize| Vector4::new(parts[at], parts[at + 1], parts[at + 2], parts[at + 3]);
    let basis = || Basis::from_rows(three(0), three(3), three(6));
    match kind {
        Reals::Rect2 => Rect2::new(two(0), two(2)).to_variant(),
        Reals::Plane => Plane { normal: three(0), d: parts[3] }.to_variant(),
        Reals::Quaternion => Quaternion::new(parts[0], parts[1], parts[2], parts[3]).to_variant(),
        Reals::Aabb => Aabb::new(three(0), three(3)).to_variant(),
        Reals::Basis => basis().to_variant(),
        Reals::Transform2D => Transform2D::from_cols(two(0), two(2), two(4)).to_variant(),
        Reals::Transform3D => Transform3D::new(basis(), three(9)).to_variant(),
        Reals::Projection => Projection::new([0, 4, 8, 12].map(four)).to_variant(),
    }
}
