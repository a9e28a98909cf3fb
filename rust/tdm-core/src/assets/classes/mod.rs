//! Every entity class of a project: its own scripts and scenes, its FGD files, and the stock library.

pub mod fgd;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use crate::definitions::{Definition, Property, PropertyKind, SNAPSHOT, engine};
use crate::func_godot::{self, Settings};
use crate::host::{Host, Lookup, Pattern, Usage, digest, digest_of_debug, paths};
use crate::limits;
use crate::map::{EXTERNAL_MAP_CLASS, INSTANCE_CLASS};
use crate::options::Options;
use crate::report::{Place, Problem, Report};
use crate::text::spelling::snake_case;

/// The classes that need no script, and the engine class of each.
const CORE_NODES: [(&str, &str); 14] = [
    ("worldspawn", "StaticBody3D"),
    ("func_geo", "StaticBody3D"),
    ("func_detail", "StaticBody3D"),
    ("func_illusionary", "Node3D"),
    ("func_detail_illusionary", "Node3D"),
    ("info_player_start", "Marker3D"),
    ("light", "OmniLight3D"),
    ("light_spot", "SpotLight3D"),
    ("light_probe", "LightmapProbe"),
    ("env_reflection_probe", "ReflectionProbe"),
    ("env_voxel_gi", "VoxelGI"),
    ("infodecal", "Decal"),
    (INSTANCE_CLASS, ""),
    (EXTERNAL_MAP_CLASS, ""),
];

/// UFO:AI's classes that only mark a place. Editors are not told of them.
const MARKERS: [&str; 6] =
    ["info_human_start", "info_alien_start", "info_civilian_start", "info_2x2_start", "misc_model", "misc_particle"];

/// Where the scripts of the stock classes are.
pub const STOCK_FOLDER: &str = "res://addons/tdm_importer/entities";

const SCENE_EXTENSIONS: [&str; 2] = ["tscn", "scn"];

static CORE: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let node_class = |name: &str| CORE_NODES.iter().find(|(known, _)| *known == name).map_or("", |(_, class)| class);
    let declared = fgd::parse(include_str!("core.fgd"), "core.fgd").expect("the tests read this file");
    declared.into_iter().map(|class| Definition { node_class: node_class(&class.classname).into(), ..class }).collect()
});

/// A class as the project knows it.
pub struct Entry {
    pub definition: Definition,
    /// False if the project has a script or scene for it.
    pub is_stock: bool,
    /// Whether one of the project's FGD files declares it.
    pub has_fgd: bool,
    /// Its definition among func_godot's, if it has one.
    pub func_godot: Option<func_godot::Class>,
}

/// Finds classes by their lower-case name. Scripts are only looked into when asked for.
pub struct Catalog<'a> {
    host: &'a dyn Host,
    /// The project's scene and script of each name.
    files: BTreeMap<String, [Option<String>; 2]>,
    declared: BTreeMap<String, Definition>,
    stock_scripts: BTreeSet<String>,
    /// These come before all others.
    func_godot: BTreeMap<String, func_godot::Class>,
}

impl<'a> Catalog<'a> {
    /// Lists the entity folder and reads the FGD files. Of classes with one name, that of the last FGD counts.
    pub fn new(host: &'a dyn Host, options: &Options, report: &mut Report) -> Self {
        let read = || {
            let mut faults = Report::default();
            (Self::read(host, options, &mut faults), faults)
        };
        let (catalog, faults) =
            Lookup::Catalog.answer_in_part(host, read, |(_, faults)| digest_of_debug(&faults.problems()));
        report.extend(faults.problems().iter().cloned());
        catalog
    }

    fn read(host: &'a dyn Host, options: &Options, report: &mut Report) -> Self {
        let mut declared = BTreeMap::new();
        for reference in options.fgd_files.iter().filter(|reference| !reference.is_empty()) {
            match paths::find_asset(host, reference, &["fgd"]) {
                Ok(path) => declared.extend(
                    fgd::read(&path, host, report).into_iter().map(|class| (class.classname.to_lowercase(), class)),
                ),
                Err((kind, cause)) => report.add(Problem::new(
                    kind,
                    "res://project.godot",
                    Place::File,
                    format!("tdm/fgd_files: {cause}"),
                )),
            }
        }
        let mut listed: Vec<String> = host
            .find(STOCK_FOLDER, &Pattern::types(&["gd"]))
            .iter()
            .filter_map(|name| Some(name.strip_suffix(".gd")?.into()))
            .collect();
        if listed.is_empty() {
            listed = SNAPSHOT
                .iter()
                .filter(|class| class.script.is_some())
                .map(|class| class.classname.to_string())
                .collect();
        }
        // What is wrong with the settings is reported with the options.
        let settings = Some(&options.func_godot_settings).filter(|named| !named.trim().is_empty());
        let settings = settings.and_then(|named| Settings::read(named, host).ok());
        Self {
            host,
            func_godot: settings.map(|settings| func_godot::classes(&settings, host, report)).unwrap_or_default(),
            files: entity_files(host, &options.entity_folder),
            declared,
            stock_scripts: listed.into_iter().collect(),
        }
    }

    /// Whether the project has a script, a scene or one of func_godot's definitions for this class.
    pub fn overrides(&self, classname: &str) -> bool {
        self.note(classname);
        self.files.contains_key(classname) || self.func_godot.contains_key(classname)
    }

    /// A digest of all that the listings and the FGD files say of one name.
    pub(crate) fn digest_of(&self, classname: &str) -> u64 {
        let declared = self.declared.get(classname).map(Definition::digest);
        let defined = self.func_godot.get(classname).map(digest_of_debug);
        digest((self.files.get(classname), declared, defined, self.stock_scripts.contains(classname)))
    }

    fn note(&self, classname: &str) {
        self.host.note_usage(Usage::Class(classname, self.digest_of(classname)));
    }

    /// The class of this name, with what the FGD files say of the class `declared_as`.
    pub fn find(&self, classname: &str, declared_as: &str, report: &mut Report) -> Option<Entry> {
        self.note(classname);
        self.note(declared_as);
        if let Some((definition, class)) = self.func_godot.get(classname).map(|class| class.resolve(self.host, report))
        {
            return Some(Entry { definition, is_stock: false, has_fgd: false, func_godot: Some(class) });
        }
        let own = self.project_class(classname).and_then(|outcome| outcome.map_err(|problem| report.add(problem)).ok());
        let is_stock = own.is_none();
        let declared = self.declared.get(declared_as);
        let mut definition = own.or_else(|| self.stock_class(classname, report)).or_else(|| declared.cloned())?;
        declared.inspect(|declared| definition.add_declared(declared));
        definition.is_placeable |= declared.is_some();
        definition.classname = declared
            .filter(|_| classname == declared_as)
            .map_or(classname.into(), |declared| declared.classname.clone());
        Some(Entry { definition, is_stock, has_fgd: declared.is_some(), func_godot: None })
    }

    /// Every class that an editor should offer, by name.
    pub fn all(&self, report: &mut Report) -> Vec<Definition> {
        // The entity folder may also hold scripts that are no nodes.
        let own = self.files.keys().filter(|name| self.project_class(name).is_some_and(|outcome| outcome.is_ok()));
        let others = self.declared.keys().chain(self.func_godot.keys()).chain(&self.stock_scripts);
        let names: BTreeSet<&str> =
            own.chain(others).map(String::as_str).chain(CORE_NODES.map(|(name, _)| name)).collect();
        names.into_iter().filter_map(|name| Some(self.find(name, name, report)?.definition)).collect()
    }

    fn project_class(&self, classname: &str) -> Option<Result<Definition, Problem>> {
        let paths = self.files.get(classname)?;
        let [scene, script] = paths.each_ref().map(|path| path.as_deref().map(|path| self.inspect(path)));
        let refuse = |cause: String| Err(Definition::unusable(paths[1].as_deref().unwrap_or_default(), &cause));
        Some(match (scene, script) {
            (Some(Ok(scene)), Some(Ok(script))) if scene.is_bare() => {
                let (root, base) = (&scene.node_class, &script.node_class);
                if !engine::may_extend(root, base) {
                    return Some(refuse(format!("it extends {base}, and the root of its scene is a {root}")));
                }
                Ok(Definition { scene: scene.scene, node_class: scene.node_class, ..script })
            }
            (None, Some(Ok(script))) if engine::class(&script.node_class).is_some_and(|class| class.is_abstract) => {
                refuse(format!("it extends {}, which is abstract, so Godot can make no such node", script.node_class))
            }
            (scene, script) => scene.or(script)?,
        })
    }

    fn stock_class(&self, classname: &str, report: &mut Report) -> Option<Definition> {
        let core = CORE.iter().find(|class| class.classname == classname);
        let script =
            self.stock_scripts.contains(classname).then(|| self.inspect(&format!("{STOCK_FOLDER}/{classname}.gd")));
        match script.and_then(|outcome| outcome.map_err(|problem| report.add(problem)).ok()) {
            Some(mut script) => {
                if let Some(core) = core {
                    script.add_declared(core);
                    // The lights' scripts extend their abstract base class.
                    script.node_class = core.node_class.clone();
                }
                Some(script)
            }
            None if MARKERS.contains(&classname) => {
                Some(Definition { node_class: "Marker3D".into(), ..Definition::default() })
            }
            None => core.cloned(),
        }
    }

    fn inspect(&self, path: &str) -> Result<Definition, Problem> {
        self.host.definition(path).map_err(|cause| Definition::unusable(path, &cause))
    }
}

impl Definition {
    /// A digest of all but its descriptions and model hints, which only map editors show.
    pub(crate) fn digest(&self) -> u64 {
        let mut bare = Self { description: String::new(), model_hints: Vec::new(), ..self.clone() };
        bare.properties.iter_mut().for_each(|property| property.description.clear());
        bare.inputs.iter_mut().chain(&mut bare.outputs).for_each(|connector| connector.description.clear());
        digest_of_debug(&bare)
    }

    /// Whether it has nothing that a script would give it.
    fn is_bare(&self) -> bool {
        self.properties.is_empty() && self.inputs.is_empty() && self.outputs.is_empty() && self.variables.is_empty()
    }

    /// Adds what an FGD says. The types of a script's variables stay, but text may turn out to be a name, and a
    /// whole number flags or a choice.
    fn add_declared(&mut self, declared: &Self) {
        let is_listed_number =
            |kind: &_| matches!(kind, PropertyKind::Flags(_) | PropertyKind::Choices { numeric: true, .. });
        if self.model_hints.is_empty() {
            self.model_hints = declared.model_hints.clone();
        }
        for property in &declared.properties {
            match self.properties.iter_mut().find(|own| own.name == property.name) {
                Some(own @ Property { kind: PropertyKind::Text, .. }) if declared.names_a_target(&property.name) => {
                    own.kind = property.kind.clone()
                }
                Some(own @ Property { kind: PropertyKind::Int, .. }) if is_listed_number(&property.kind) => {
                    own.kind = property.kind.clone()
                }
                Some(_) => {}
                None => self.properties.push(property.clone()),
            }
        }
        if self.description.is_empty() {
            self.description = declared.description.clone();
        }
        (self.solid, self.size, self.color) =
            (self.solid || declared.solid, self.size.or(declared.size), self.color.or(declared.color));
    }
}

/// The scenes and scripts in `folder` and below it. Of two with one name, the one in fewer folders counts.
fn entity_files(host: &dyn Host, folder: &str) -> BTreeMap<String, [Option<String>; 2]> {
    let mut files: BTreeMap<String, [Option<String>; 2]> = BTreeMap::new();
    let mut folders = Vec::from_iter(paths::resolve(host, paths::ROOT, folder).filter(|_| !folder.is_empty()));
    let languages = host.script_extensions();
    // C# is listed in any case, so that a Godot without .NET can say why it has no use for such a class.
    let extensions = Vec::from_iter(languages.iter().map(String::as_str).chain(["cs"]).chain(SCENE_EXTENSIONS));
    for index in 0..limits::SEARCHED_FOLDERS {
        let Some(folder) = folders.get(index).cloned() else { break };
        for name in &host.find(&folder, &Pattern::types(&extensions)) {
            let (stem, is_scene) = (paths::stem(name), paths::has_extension(name, &SCENE_EXTENSIONS));
            if name.ends_with('/') {
                folders.push(paths::child(&folder, name));
                continue;
            }
            // Other languages name a file after its class, such as `ItemBell`.
            let respells = !is_scene && !paths::has_extension(name, &["gd"]) && !stem.contains('_');
            let classname = if respells { snake_case(stem) } else { stem.to_lowercase() };
            files.entry(classname).or_default()[usize::from(!is_scene)].get_or_insert(paths::child(&folder, name));
        }
    }
    files
}
