//! Copying the engine's values and resources into the core's plain data.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use tdm_core::glam;
use tdm_core::map::Text;
use tdm_core::scene::{self, Value};

/// Resources that refer to each other would otherwise be copied for ever.
const MAX_NESTING: usize = 16;

/// Any value as text.
pub fn text(variant: &Variant) -> Text {
    variant.stringify().to_string().into()
}

/// A copy of an engine value, or nil if no map or material has a use for its type.
pub fn to_value(variant: &Variant) -> Value {
    copy(variant, MAX_NESTING)
}

/// The class of a resource and the properties that Godot would save.
pub fn describe(resource: &Gd<Resource>) -> scene::Object {
    describe_within(resource, MAX_NESTING)
}

fn describe_within(resource: &Gd<Resource>, depth_left: usize) -> scene::Object {
    let class = StringName::from(&resource.get_class());
    let mut object = scene::Object::new(class.to_string());
    for property in resource.get_property_list().iter_shared() {
        let name = StringName::from(&property.at("name").stringify());
        if property.at("usage").to::<PropertyUsageFlags>().is_set(PropertyUsageFlags::STORAGE) {
            let value = resource.get(&name);
            if value != ClassDb::singleton().class_get_property_default_value(&class, &name) {
                object.set(&name.to_string(), copy(&value, depth_left));
            }
        }
    }
    object
}

fn copy(variant: &Variant, depth_left: usize) -> Value {
    let Some(depth_left) = depth_left.checked_sub(1) else { return Value::Nil };

    match variant.get_type() {
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME => Value::Text(text(variant)),
        VariantType::NODE_PATH => Value::NodePath(text(variant)),
        VariantType::VECTOR2 => Value::Vector2(variant.to::<Vector2>().to_array().into()),
        VariantType::VECTOR3 => Value::Vector3(variant.to::<Vector3>().to_array().into()),
        VariantType::VECTOR4 => Value::Vector4(variant.to::<Vector4>().to_array()),
        VariantType::VECTOR2I => Value::Vector2i(variant.to::<Vector2i>().to_array().into()),
        VariantType::VECTOR3I => Value::Vector3i(variant.to::<Vector3i>().to_array().into()),
        VariantType::VECTOR4I => Value::Vector4i(variant.to::<Vector4i>().to_array().into()),
        VariantType::COLOR => Value::Color(rgba(variant.to())),
        VariantType::AABB => {
            let aabb = variant.to::<Aabb>();
            Value::aabb(aabb.position.to_array().into(), aabb.end().to_array().into())
        }
        VariantType::TRANSFORM3D => {
            let Transform3D { basis, origin } = variant.to();
            Value::Reals(
                scene::Reals::Transform3D,
                [basis.rows[0], basis.rows[1], basis.rows[2], origin].map(|part| part.to_array()).concat(),
            )
        }
        VariantType::ARRAY => {
            Value::Array(variant.to::<AnyArray>().iter_shared().map(|item| copy(&item, depth_left)).collect())
        }
        VariantType::DICTIONARY => {
            let dictionary = variant.to::<AnyDictionary>();
            Value::Dictionary(
                dictionary
                    .iter_shared()
                    .map(|(key, value)| (copy(&key, depth_left), copy(&value, depth_left)))
                    .collect(),
            )
        }
        VariantType::PACKED_BYTE_ARRAY => Value::Bytes(variant.to::<PackedByteArray>().to_vec()),
        VariantType::PACKED_INT32_ARRAY => Value::Ints(variant.to::<PackedInt32Array>().to_vec()),
        VariantType::PACKED_FLOAT32_ARRAY => Value::Floats(variant.to::<PackedFloat32Array>().to_vec()),
        VariantType::PACKED_STRING_ARRAY => Value::Texts(
            variant.to::<PackedStringArray>().as_slice().iter().map(|text| text.to_string().into()).collect(),
        ),
        VariantType::PACKED_VECTOR3_ARRAY => Value::Vector3s(
            variant
                .to::<PackedVector3Array>()
                .as_slice()
                .iter()
                .map(|point| glam::Vec3::from(point.to_array()))
                .collect(),
        ),
        VariantType::PACKED_COLOR_ARRAY => {
            Value::Colors(variant.to::<PackedColorArray>().as_slice().iter().copied().map(rgba).collect())
        }
        VariantType::OBJECT => {
            variant.try_to::<Gd<Resource>>().map_or(Value::Nil, |resource| match resource.is_built_in() {
                true => describe_within(&resource, depth_left).into(),
                false => Value::file(&resource.get_class().to_string(), &resource.get_path().to_string()),
            })
        }
        _ => Value::Nil,
    }
}

fn rgba(color: Color) -> [f32; 4] {
    [color.r, color.g, color.b, color.a]
}
