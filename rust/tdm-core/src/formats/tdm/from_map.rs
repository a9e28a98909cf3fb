//! From the model to the values that the editor saves: its keys, in its order, less those that it omits.

use glam::DMat4;

use super::{FORMAT, Value};
use crate::map::{
    Collision, Displacement, Entity, Face, Lightmap, Map, Node, NodeKind, Output, Polyhedron, Projection, Properties,
    Scatter, ScatterItem, ScatterKind, Terrain, TerrainLayer, Text, TextureSettings,
};

/// The editor refuses a layer without a colour.
const LAYER_COLOR: &str = "#7e67e6ff";

/// An object being written.
#[derive(Default)]
struct Keys(Vec<(Text, Value)>);

impl Keys {
    fn key(self, key: &str, value: Value) -> Self {
        self.maybe(key, Some(value))
    }

    fn maybe(mut self, key: &str, value: Option<Value>) -> Self {
        self.0.extend(value.map(|value| (key.into(), value)));
        self
    }

    fn unless_empty(self, key: &str, value: Value) -> Self {
        let is_empty = match &value {
            Value::String(text) => text.is_empty(),
            Value::Bytes(bytes) => bytes.is_empty(),
            _ => value.items().is_empty() && value.members().is_empty(),
        };
        self.maybe(key, (!is_empty).then_some(value))
    }

    fn flag(self, key: &str, is_set: bool) -> Self {
        self.maybe(key, is_set.then_some(Value::Bool(true)))
    }

    fn end(self) -> Value {
        Value::Object(self.0)
    }
}

pub fn floats<T: Into<f64>>(numbers: impl IntoIterator<Item = T>) -> Value {
    numbers.into_iter().map(|number| Value::Float(number.into())).collect()
}

fn ints<T: Into<i64> + Copy>(numbers: &[T]) -> Value {
    numbers.iter().map(|&number| Value::Int(number.into())).collect()
}

fn text(text: &Text) -> Value {
    Value::String(text.clone())
}

fn properties(properties: &Properties) -> Value {
    Value::Object(properties.iter().map(|(key, value)| (key.clone(), text(value))).collect())
}

pub fn root(map: &Map) -> Value {
    let mut has_terrain3d = false;
    for layer in &map.layers {
        layer.walk(&mut |node| has_terrain3d |= matches!(node.kind, NodeKind::Terrain3d { .. }));
    }
    let textures = map.textures.iter().filter(|(_, settings)| **settings != TextureSettings::default());
    Keys::default()
        .key("format", FORMAT.into())
        .key("version", Value::Int(if has_terrain3d { 2 } else { 1 }))
        .unless_empty("properties", properties(&map.properties))
        .unless_empty("textures", Value::object(textures.map(|(name, settings)| (name.as_str(), texture(settings)))))
        .key("layers", map.layers.iter().map(node).collect())
        .maybe("lightmap", map.lightmap.as_ref().map(lightmap))
        .end()
}

fn texture(settings: &TextureSettings) -> Value {
    Keys::default()
        .maybe("bake", (!settings.is_baked).then_some(Value::Bool(false)))
        .maybe("casts", (!settings.casts_shadow).then_some(Value::Bool(false)))
        .maybe("texel_scale", (settings.texel_scale != 1.0).then_some(Value::Float(settings.texel_scale)))
        .maybe("size", settings.size.map(|size| floats(size.to_array())))
        .maybe("projection", settings.world_projection.then(|| "world".into()))
        .end()
}

fn node(content: &Node) -> Value {
    let typed = |name: &str| Keys::default().key("id", content.id.into()).key("type", name.into());
    let mut cut = None;
    let keys = match &content.kind {
        NodeKind::Layer(layer) => typed("layer")
            .key("name", text(&layer.name))
            .key("color", if layer.color.is_empty() { LAYER_COLOR.into() } else { text(&layer.color) })
            .key("omit_from_export", Value::Bool(layer.omit_from_export)),
        NodeKind::Group(group) => typed("group")
            .key("name", text(&group.name))
            .maybe("link_id", group.link_id.map(Value::from))
            .maybe("transform", (group.transform != DMat4::IDENTITY).then(|| floats(group.transform.to_cols_array()))),
        NodeKind::Entity(content) => entity(typed("entity"), content),
        NodeKind::Instance(instance) => typed("instance")
            .key("path", text(&instance.path))
            .key("origin", floats(instance.origin.to_array()))
            .key("angles", floats(instance.angles.to_array()))
            .unless_empty("fixup", text(&instance.fixup)),
        NodeKind::Brush(brush) => {
            let piece = |piece| shape(Keys::default(), piece).end();
            cut = brush.cut.as_ref().map(|pieces| pieces.iter().map(piece).collect());
            shape(typed("brush"), &brush.shape)
        }
        NodeKind::Mesh(mesh) => shape(typed("mesh"), &mesh.shape)
            .maybe("smooth_angle", (mesh.smooth_angle != 0.0).then_some(Value::Float(mesh.smooth_angle.into())))
            .flag("decal", mesh.decal),
        NodeKind::Terrain(content) => terrain(typed("terrain"), content),
        NodeKind::Scatter(content) => scatter(typed("scatter"), content),
        NodeKind::Terrain3d { data_directory } => typed("terrain3d").key("data_directory", text(data_directory)),
    };
    keys.maybe("label", content.label.as_ref().map(text))
        .maybe("graph", content.graph.map(floats))
        .flag("hidden", content.hidden)
        .flag("locked", content.locked)
        .unless_empty("children", content.children.iter().map(node).collect())
        .maybe("cut", cut)
        .end()
}

fn entity(keys: Keys, entity: &Entity) -> Keys {
    let output = |output: &Output| {
        Keys::default()
            .key("output", text(&output.output))
            .key("target", text(&output.target))
            .key("input", text(&output.input))
            .unless_empty("parameter", text(&output.parameter))
            .maybe("delay", (output.delay != 0.0).then_some(Value::Float(output.delay)))
            .maybe("times", (output.times != -1).then_some(Value::Int(output.times.into())))
            .end()
    };
    keys.key("classname", text(&entity.classname))
        .key("origin", floats(entity.origin.to_array()))
        .key("angles", floats(entity.angles.to_array()))
        .unless_empty("properties", properties(&entity.properties))
        .unless_empty("outputs", entity.outputs.iter().map(output).collect())
}

fn shape(keys: Keys, shape: &Polyhedron) -> Keys {
    keys.key("vertices", shape.vertices.iter().map(|vertex| floats(vertex.to_array())).collect())
        .key("faces", shape.faces.iter().map(face).collect())
}

fn face(face: &Face) -> Value {
    let keys = Keys::default()
        .key("indices", ints(&face.indices))
        .key("material", text(&face.material))
        .key("uv", projection(&face.uv));
    let Some(detail) = &face.detail else { return keys.end() };
    keys.unless_empty("props", properties(&detail.props))
        .maybe("disp", detail.displacement.as_ref().map(displacement))
        .unless_empty("colors", detail.colors.iter().copied().map(floats).collect())
        .unless_empty("uvs", detail.uvs.iter().copied().map(floats).collect())
        .end()
}

fn projection(uv: &Projection) -> Value {
    Value::object([
        ("u_axis", floats(uv.u_axis.to_array())),
        ("v_axis", floats(uv.v_axis.to_array())),
        ("offset", floats(uv.offset.to_array())),
        ("scale", floats(uv.scale.to_array())),
        ("rotation", Value::Float(uv.rotation)),
    ])
}

fn displacement(displacement: &Displacement) -> Value {
    Keys::default()
        .key("power", Value::Int(displacement.power.into()))
        .key("heights", floats(displacement.heights.iter().copied()))
        .unless_empty("alphas", floats(displacement.alphas.iter().copied()))
        .end()
}

fn terrain(keys: Keys, terrain: &Terrain) -> Keys {
    let layer = |layer: &TerrainLayer| {
        Value::object([
            ("material", text(&layer.material)),
            ("tile", Value::Float(layer.tile)),
            ("detile", Value::Float(layer.detile)),
            ("detile_sharpen", Value::Float(layer.detile_sharpen)),
        ])
    };
    keys.key("origin", floats(terrain.origin.to_array()))
        .key("resolution", ints(&terrain.resolution))
        .key("cell_size", Value::Float(terrain.cell_size))
        .key("heights", Value::Bytes(terrain.heights.iter().flat_map(|height| height.to_le_bytes()).collect()))
        .key("layers", terrain.layers.iter().map(layer).collect())
        .unless_empty("splat", Value::Bytes(terrain.splat.clone()))
        .unless_empty("holes", Value::Bytes(terrain.holes.clone()))
        .key("chunk_cells", Value::Int(terrain.chunk_cells.into()))
}

fn scatter(keys: Keys, scatter: &Scatter) -> Keys {
    // The model leaves out how an item is painted, so it gets the editor's defaults.
    let item = |item: &ScatterItem| {
        Keys::default()
            .key("source", text(&item.source))
            .key("weight", Value::Float(1.0))
            .key("scale", floats([0.8, 1.2]))
            .key("spacing", Value::Float(48.0))
            .key("align", Value::Float(0.0))
            .key("random_yaw", Value::Bool(true))
            .key("tilt", Value::Float(0.0))
            .key("sink", Value::Float(0.0))
            .maybe("material", item.material.as_ref().map(text))
            .end()
    };
    let kind = match scatter.kind {
        ScatterKind::Props => "props",
        ScatterKind::Foliage => "foliage",
    };
    let collision = match scatter.collision {
        Collision::None => "none",
        Collision::Box => "box",
        Collision::Convex => "convex",
        Collision::Decomposition => "decomposition",
        Collision::Trimesh => "trimesh",
    };
    keys.key("name", text(&scatter.name))
        .key("kind", kind.into())
        .unless_empty("targets", scatter.targets.iter().map(|&id| id.into()).collect())
        .key("items", scatter.items.iter().map(item).collect())
        .key("collision", collision.into())
        .key("cast_shadows", Value::Bool(scatter.cast_shadows))
        .key("visibility_range", Value::Float(scatter.visibility_range))
        .key("chunk_size", Value::Float(scatter.chunk_size))
        .key("static_props_multimesh", Value::Bool(scatter.static_props_multimesh))
        .maybe("material", scatter.material.as_ref().map(text))
        .key("instances", scatter.instances.iter().copied().map(floats).collect())
}

fn lightmap(lightmap: &Lightmap) -> Value {
    let floats = |numbers: &[f32]| floats(numbers.iter().copied());
    Value::object([
        ("version", Value::Int(lightmap.version.into())),
        ("width", Value::Int(lightmap.width.into())),
        ("height", Value::Int(lightmap.height.into())),
        ("light", Value::Bytes(lightmap.light.clone())),
        ("shadow", Value::Bytes(lightmap.shadow.clone())),
        ("chart_keys", ints(&lightmap.chart_keys)),
        ("chart_rows", floats(&lightmap.chart_rows)),
        ("stale", ints(&lightmap.stale)),
        ("fallback", floats(&lightmap.fallback)),
        ("probe_points", floats(&lightmap.probe_points)),
        ("probe_sh", floats(&lightmap.probe_sh)),
        ("probe_tetrahedra", ints(&lightmap.probe_tetrahedra)),
        ("probe_bsp_planes", floats(&lightmap.probe_bsp_planes)),
        ("probe_bsp_children", ints(&lightmap.probe_bsp_children)),
    ])
}
