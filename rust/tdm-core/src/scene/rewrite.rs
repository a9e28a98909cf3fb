//! Replacing the resources of a scene while keeping shared ones shared.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Object, Resource, Value};

/// Puts each resource through `change` once, inner ones first. A mesh arrives as its object.
pub struct Rewriter<F> {
    change: F,
    /// Holding the `Arc` keeps its address from being reused.
    shared: HashMap<*const Resource, (Arc<Resource>, Value)>,
}

impl<F: FnMut(Resource) -> Value> Rewriter<F> {
    pub fn new(change: F) -> Self {
        Self { change, shared: HashMap::new() }
    }

    /// Rewrites the properties of `object`.
    pub fn object(&mut self, object: &mut Object) {
        object.properties.iter_mut().for_each(|(_, value)| self.value(value));
    }

    /// Rewrites the resources in `value`.
    pub fn value(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Dictionary(entries) => entries.iter_mut().for_each(|(_, item)| self.value(item)),
            Value::Resource(resource) => {
                let resource = resource.clone();
                // A resource with no other user is then moved and not copied.
                *value = Value::Nil;
                *value = self.resource(resource);
            }
            _ => {}
        }
    }

    fn resource(&mut self, resource: Arc<Resource>) -> Value {
        if let Some((_, known)) = self.shared.get(&Arc::as_ptr(&resource)) {
            return known.clone();
        }
        let shared = (Arc::strong_count(&resource) > 1).then(|| resource.clone());
        let mut resource = match Arc::unwrap_or_clone(resource) {
            Resource::Mesh(mesh) => Resource::Object(mesh.to_object()),
            other => other,
        };
        if let Resource::Object(object) = &mut resource {
            self.object(object);
        }
        let changed = (self.change)(resource);
        self.shared.extend(shared.map(|shared| (Arc::as_ptr(&shared), (shared, changed.clone()))));
        changed
    }
}
