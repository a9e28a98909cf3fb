//! What the engine knows about an entity's script or scene.

use godot::classes::{ClassDb, ProjectSettings, ResourceLoader, SceneState, Script};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use tdm_core::definitions::script::{self, Member, Type};
use tdm_core::definitions::{Definition, Delivery, Property, PropertyKind};
use tdm_core::host::paths;
use tdm_core::map::Text;

use crate::project;
use crate::variant;

/// The hints that make a variable a path, as in the runtime's `inputs.gd`.
const PATH_HINTS: [PropertyHint; 7] = [
    PropertyHint::FILE,
    PropertyHint::FILE_PATH,
    PropertyHint::DIR,
    PropertyHint::SAVE_FILE,
    PropertyHint::GLOBAL_FILE,
    PropertyHint::GLOBAL_DIR,
    PropertyHint::GLOBAL_SAVE_FILE,
];

/// The extensions of the scripts of every language that the engine has.
pub fn script_extensions() -> Vec<String> {
    let known = ResourceLoader::singleton().get_recognized_extensions_for_type("Script");
    let extensions = known.as_slice().iter().map(GString::to_string);
    // These can hold any resource, or only come from an export.
    extensions.filter(|extension| !matches!(&**extension, "res" | "tres" | "gdc")).collect()
}

/// The entity class that the script or scene at `path` defines, or the class of that name.
pub fn definition(path: &str) -> Result<Definition, String> {
    if !path.starts_with(paths::ROOT) {
        return match global_class(path) {
            Some(class) => definition(&variant::text(&class.at("path"))),
            None => of_engine_class(path),
        };
    }
    let is_csharp = paths::has_extension(path, &["cs"]);
    if is_csharp && !ClassDb::singleton().class_exists("CSharpScript") {
        return Err("it is in C#, and this Godot has no .NET".into());
    }
    let resource = project::load(path).ok_or("Godot cannot load it")?;
    let (mut described, mut definition) = (script::Script::default(), Definition::default());
    match resource.try_cast::<PackedScene>() {
        Ok(scene) => {
            definition.scene = Some(path.into());
            let (class, overrides) = root_of(scene.get_state());
            let states = std::iter::successors(scene.get_state(), |state| state.get_base_scene_state());
            states.for_each(|state| described.files.insert(0, state.get_path().to_string().into()));
            if let Some(script) = overrides.get("script").and_then(|script| script.try_to().ok()) {
                describe(&script, &mut described).map_err(|cause| format!("its root's script {cause}"))?;
            }
            for member in &mut described.variables {
                member.default = overrides
                    .get(member.name.as_str())
                    .map(|value| variant::to_value(&value))
                    .or(member.default.take());
            }
            described.node_class = class;
            let basis =
                overrides.get("transform").and_then(|value| value.try_to::<Transform3D>().ok()).map(|own| own.basis);
            definition.root_basis = basis.map(|basis| std::array::from_fn(|at| basis.rows[at % 3].to_array()[at / 3]));
        }
        Err(other) => {
            definition.script = Some(path.into());
            let script = other.try_cast::<Script>().map_err(|_| "it is no script")?;
            describe(&script, &mut described).map_err(|cause| format!("it {cause}"))?;
        }
    }
    let (classes, class) = (ClassDb::singleton(), described.node_class.as_str());
    if class.is_empty() || !classes.is_parent_class(class, "Node") {
        return Err(
            if is_csharp { "it is not built yet, or is no node" } else { "it has errors, or is no node" }.into()
        );
    }
    if described.files.iter().any(|file| paths::has_extension(file, &["cs"])) {
        described.files.push(assembly());
    }
    described.engine_signals = classes.class_get_signal_list(class).iter_shared().map(callable).collect();
    let is_public = |name: &Text| !classes.class_has_method("Node", name.as_str());
    // Listing them takes longer than all the rest.
    if described.constants.iter().any(|(name, _)| name.starts_with("TDM_INPUTS")) {
        let methods = classes.class_get_method_list(class);
        described.engine_methods =
            methods.iter_shared().map(|method| variant::text(&method.at("name"))).filter(is_public).collect();
    }
    described.methods.retain(|(name, _)| is_public(name));
    let Definition { script, scene, root_basis, .. } = definition;
    Ok(Definition { script, scene, root_basis, ..described.to_definition() })
}

/// The file that a build of the project's C# writes. What Godot knows of a script changes with that, not with its text.
fn assembly() -> Text {
    let name = ProjectSettings::singleton().get_setting("dotnet/project/assembly_name");
    project::data_file(&format!("mono/temp/bin/Debug/{name}.dll")).into()
}

fn of_engine_class(class: &str) -> Result<Definition, String> {
    let classes = ClassDb::singleton();
    if !(classes.class_exists(class) && classes.is_parent_class(class, "Node") && classes.can_instantiate(class)) {
        return Err("Godot can make no node of that class".into());
    }
    let key = |info: VarDictionary| {
        let is_stored = info.at("usage").to::<PropertyUsageFlags>().is_set(PropertyUsageFlags::STORAGE);
        let Member { name, kind, .. } = is_stored.then(|| member(&info))?;
        Some(Property { name, kind: kind.to_kind()?, delivery: Delivery::Engine, ..Property::default() })
    };
    let properties = classes.class_get_property_list(class).iter_shared().filter_map(key).collect();
    Ok(Definition { node_class: class.into(), properties, ..Definition::default() })
}

/// What the project knows of the script with this `class_name`.
fn global_class(name: &str) -> Option<VarDictionary> {
    let scripts = ProjectSettings::singleton().get_global_class_list();
    scripts.iter_shared().find(|script| variant::text(&script.at("class")) == name)
}

/// The engine class of a scene's root, and the properties set on it there or in the scenes it inherits.
fn root_of(state: Option<Gd<SceneState>>) -> (Text, VarDictionary) {
    let Some(state) = state.filter(|state| state.get_node_count() > 0) else { return Default::default() };
    let (inherited, mut properties) = root_of(state.get_base_scene_state());
    for index in 0..state.get_node_property_count(0) {
        properties
            .set(&GString::from(&state.get_node_property_name(0, index)), &state.get_node_property_value(0, index));
    }
    (if inherited.is_empty() { state.get_node_type(0).to_string().into() } else { inherited }, properties)
}

/// Fails if the game could not give the script to a node.
fn describe(script: &Gd<Script>, described: &mut script::Script) -> Result<(), &'static str> {
    if script.is_abstract() {
        return Err("is abstract");
    }
    let methods = script.get_script_method_list();
    let constructor = methods.iter_shared().find(|method| variant::text(&method.at("name")) == "_init");
    let count = |method: &VarDictionary, key: &str| method.at(key).to::<AnyArray>().len();
    if constructor.is_some_and(|method| count(&method, "args") > count(&method, "default_args")) {
        return Err("has an `_init` that needs arguments");
    }
    described.node_class = script.get_instance_base_type().to_string().into();
    (described.is_tool, described.respells) = (script.is_tool(), !script.is_class("GDScript"));
    for property in script.get_script_property_list().iter_shared() {
        let usage = property.at("usage").to::<PropertyUsageFlags>();
        if usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE) {
            let (member, exported) = (member(&property), usage.is_set(PropertyUsageFlags::EDITOR));
            let default = exported.then(|| variant::to_value(&script.get_property_default_value(member.name.as_str())));
            described.variables.push(Member { exported, default, ..member });
        }
    }
    described.methods = methods.iter_shared().map(callable).collect();
    described.signals = script.get_script_signal_list().iter_shared().map(callable).collect();
    for script in std::iter::successors(Some(script.clone()), |script| script.get_base_script()) {
        described.files.insert(0, script.get_path().to_string().into());
        described.sources.push(script.get_source_code().to_string());
        let constants = script.get_script_constant_map();
        let ours = constants
            .iter_shared()
            .map(|(name, value)| (variant::text(&name), value))
            .filter(|(name, _)| name.starts_with("TDM_"));
        let mut ours: Vec<_> = ours.map(|(name, value)| (name, variant::to_value(&value))).collect();
        ours.sort_by(|a, b| a.0.cmp(&b.0));
        described.constants.splice(..0, ours);
    }
    Ok(())
}

fn callable(info: VarDictionary) -> (Text, Vec<Member>) {
    let arguments = info.at("args").to::<AnyArray>();
    (variant::text(&info.at("name")), arguments.iter_shared().map(|argument| member(&argument.to())).collect())
}

fn member(info: &VarDictionary) -> Member {
    let [name, hint_text, class] = ["name", "hint_string", "class_name"].map(|key| variant::text(&info.at(key)));
    let hint = info.at("hint").to();
    let item = item_hint(&hint_text).filter(|_| hint == PropertyHint::TYPE_STRING);
    let is_path = PATH_HINTS.contains(&item.map_or(hint, |(_, hint, _)| hint));
    Member { name, is_path, kind: type_of(info.at("type").to(), hint, &hint_text, &class), ..Member::default() }
}

fn type_of(kind: VariantType, hint: PropertyHint, hint_text: &str, class: &str) -> Type {
    let vector = |size, whole| Type::Plain(PropertyKind::Vector { size, whole });
    let list = |item| Type::Array(Box::new(Type::Plain(item)));
    match (kind, hint) {
        (VariantType::INT | VariantType::STRING | VariantType::STRING_NAME, PropertyHint::ENUM) => {
            Type::Enum { hint: hint_text.into(), numeric: kind == VariantType::INT }
        }
        (VariantType::INT, PropertyHint::FLAGS) => Type::Flags(hint_text.into()),
        (VariantType::STRING, PropertyHint::FILE | PropertyHint::FILE_PATH | PropertyHint::GLOBAL_FILE) => {
            Type::File(hint_text.into())
        }
        (VariantType::STRING | VariantType::STRING_NAME, _) => Type::Plain(PropertyKind::Text),
        (VariantType::BOOL, _) => Type::Plain(PropertyKind::Bool),
        (VariantType::INT, _) => Type::Plain(PropertyKind::Int),
        (VariantType::FLOAT, _) => Type::Plain(PropertyKind::Float),
        (VariantType::COLOR, _) => Type::Plain(PropertyKind::Color),
        (VariantType::NODE_PATH, _) => Type::Plain(PropertyKind::NodePath),
        (VariantType::VECTOR2 | VariantType::VECTOR2I, _) => vector(2, kind == VariantType::VECTOR2I),
        (VariantType::VECTOR3 | VariantType::VECTOR3I, _) => vector(3, kind == VariantType::VECTOR3I),
        (VariantType::VECTOR4 | VariantType::VECTOR4I, _) => vector(4, kind == VariantType::VECTOR4I),
        (VariantType::OBJECT, PropertyHint::RESOURCE_TYPE) => resource_type(hint_text),
        (VariantType::OBJECT, _) if !ClassDb::singleton().is_parent_class(&engine_class(class), "Resource") => {
            Type::Node
        }
        (VariantType::PACKED_STRING_ARRAY, _) => list(PropertyKind::Text),
        (VariantType::PACKED_INT32_ARRAY | VariantType::PACKED_INT64_ARRAY, _) => list(PropertyKind::Int),
        (VariantType::PACKED_FLOAT32_ARRAY | VariantType::PACKED_FLOAT64_ARRAY, _) => list(PropertyKind::Float),
        (VariantType::ARRAY, PropertyHint::TYPE_STRING) => {
            let item = item_hint(hint_text).map(|(kind, hint, text)| type_of(kind, hint, text, text));
            Type::Array(Box::new(item.unwrap_or_default()))
        }
        _ => Type::Other,
    }
}

/// An exported array's hint is `type/hint:text` for its items, where `/hint` may be missing.
fn item_hint(hint_text: &str) -> Option<(VariantType, PropertyHint, &str)> {
    let (numbers, text) = hint_text.split_once(':')?;
    let (kind, hint) = numbers.split_once('/').unwrap_or((numbers, "0"));
    Some((VariantType::try_from_ord(kind.parse().ok()?)?, PropertyHint::try_from_ord(hint.parse().ok()?)?, text))
}

fn resource_type(class: &str) -> Type {
    let class = engine_class(class);
    let extensions = ResourceLoader::singleton().get_recognized_extensions_for_type(&GString::from(&class));
    let mut extensions: Vec<Text> =
        extensions.as_slice().iter().map(|extension| extension.to_string().into()).collect();
    extensions.sort();
    extensions.dedup();
    Type::Resource { class: class.to_string().into(), extensions }
}

/// `class` itself, or the engine class that a script's `class_name` extends.
fn engine_class(class: &str) -> StringName {
    let class = StringName::from(class);
    if class.is_empty() || ClassDb::singleton().class_exists(&class) {
        return if class.is_empty() { "Object".into() } else { class };
    }
    let base = global_class(&class.to_string()).map(|script| variant::text(&script.at("base")));
    engine_class(&base.unwrap_or_default())
}
