//! Taking a model apart for scatter and for baked shadows.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, CollisionShape3D, Mesh, MeshConvexDecompositionSettings, MeshInstance3D, Shape3D};
use godot::prelude::*;
use tdm_core::glam::{Affine3A, Vec3};
use tdm_core::host::{Model, ModelPart, ModelSurface};
use tdm_core::map::Collision;

use crate::project;
use crate::variant;

/// The scene or mesh at `path`, with the solids that `collision` needs.
pub fn read(path: &str, collision: Collision) -> Result<Model, String> {
    // It outlives the nodes, since Godot logs errors when an override material goes before its node does.
    let resource = project::load(path);
    let root = resource.clone().and_then(instantiate).ok_or("cannot be loaded as a scene or a mesh")?;
    let mut nodes = Vec::new();
    // An instance's transform takes the place of the root's own.
    find_meshes(&root, Transform3D::IDENTITY, &mut nodes);
    let faces = || nodes.iter().map(|(_, mesh, transform)| faces(mesh, *transform)).filter(|faces| !faces.is_empty());
    let solids = match collision {
        Collision::None | Collision::Box => Vec::new(),
        Collision::Trimesh => vec![faces().flatten().collect()],
        Collision::Convex => hull(&faces().flatten().collect::<Vec<_>>()).into_iter().collect(),
        Collision::Decomposition => faces().flat_map(|faces| decompose(&faces)).collect(),
    };
    let model = Model {
        parts: nodes.iter().map(|(node, mesh, transform)| part(node, mesh, *transform)).collect(),
        scripted: has_script(&root),
        solids: solids.into_iter().map(|points: Vec<Vector3>| points.into_iter().map(vector).collect()).collect(),
    };
    root.free();
    Ok(model)
}

fn instantiate(resource: Gd<Resource>) -> Option<Gd<Node>> {
    match resource.try_cast::<Mesh>() {
        Ok(mesh) => Some(holder(&mesh).upcast()),
        Err(other) => other.try_cast::<PackedScene>().ok()?.instantiate(),
    }
}

fn holder(mesh: &Gd<Mesh>) -> Gd<MeshInstance3D> {
    let mut node = MeshInstance3D::new_alloc();
    node.set_name("mesh");
    node.set_mesh(mesh);
    node
}

fn has_script(node: &Gd<Node>) -> bool {
    node.get("script").booleanize() || node.get_children().iter_shared().any(|child| has_script(&child))
}

fn find_meshes(node: &Gd<Node>, transform: Transform3D, found: &mut Vec<(Gd<MeshInstance3D>, Gd<Mesh>, Transform3D)>) {
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>() {
        let mesh = instance.get_mesh().filter(|mesh| mesh.get_surface_count() > 0);
        found.extend(mesh.map(|mesh| (instance, mesh, transform)));
    }
    for child in node.get_children().iter_shared() {
        match child.clone().try_cast::<Node3D>() {
            Ok(spatial) if !spatial.is_visible() => {}
            Ok(spatial) => find_meshes(&child, transform * spatial.get_transform(), found),
            Err(_) => find_meshes(&child, transform, found),
        }
    }
}

fn part(node: &Gd<MeshInstance3D>, mesh: &Gd<Mesh>, transform: Transform3D) -> ModelPart {
    // A MultiMesh has no overrides for single surfaces, so they go into a copy of the mesh.
    let mut copy: Option<Variant> = None;
    for surface in 0..mesh.get_surface_count() {
        if let Some(material) = node.get_surface_override_material(surface) {
            let copy = copy.get_or_insert_with(|| mesh.to_variant().call("duplicate", &[]));
            match mesh.is_class("ArrayMesh") {
                true => copy.call("surface_set_material", vslice![surface, material]),
                false => copy.call("set", vslice!["material", material]),
            };
        }
    }
    let (bounds, basis) = (mesh.get_aabb(), transform.basis);
    let columns = [basis.col_a(), basis.col_b(), basis.col_c(), transform.origin];
    ModelPart {
        name: node.get_name().to_string().into(),
        mesh: variant::to_value(&copy.unwrap_or_else(|| mesh.to_variant())),
        bounds: [bounds.position, bounds.end()].map(vector),
        transform: Affine3A::from_cols_array_2d(&columns.map(|column| column.to_array())),
        material: node.get_material_override().map(|material| variant::to_value(&material.to_variant())),
        casts_shadows: node.get_cast_shadows_setting() != ShadowCastingSetting::OFF,
        surfaces: (0..mesh.get_surface_count()).filter_map(|index| surface(node, mesh, index)).collect(),
    }
}

/// None unless it is made of triangles.
fn surface(node: &Gd<MeshInstance3D>, mesh: &Gd<Mesh>, index: i32) -> Option<ModelSurface> {
    let primitive = mesh.clone().try_cast::<ArrayMesh>().ok().map(|mesh| mesh.surface_get_primitive_type(index));
    primitive.is_none_or(|primitive| primitive == PrimitiveType::TRIANGLES).then_some(())?;
    let arrays = mesh.surface_get_arrays(index);
    let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
    let positions = array(ArrayType::VERTEX).try_to::<PackedVector3Array>().ok()?.to_vec();
    let uvs = array(ArrayType::TEX_UV).try_to::<PackedVector2Array>().unwrap_or_default().to_vec();
    let indices = array(ArrayType::INDEX).try_to::<PackedInt32Array>().map(|indices| indices.to_vec());
    let corner = |index: i32| {
        let uv = uvs.get(index as usize).copied().unwrap_or_default();
        Some((vector(*positions.get(index as usize)?), uv.to_array().into()))
    };
    let indices = indices.unwrap_or_else(|_| (0..positions.len() as i32).collect());
    let material = node.get_active_material(index).map(|material| variant::describe(&material.upcast()));
    Some(ModelSurface { corners: indices.into_iter().map(corner).collect::<Option<_>>()?, material })
}

/// The corners of a mesh's triangles in the model's space, still clockwise.
fn faces(mesh: &Gd<Mesh>, transform: Transform3D) -> Vec<Vector3> {
    let mut corners: Vec<Vector3> = mesh.get_faces().as_slice().iter().map(|&corner| transform * corner).collect();
    if transform.basis.determinant() < 0.0 {
        corners.reverse();
    }
    corners
}

fn mesh_of(faces: &[Vector3]) -> Gd<Mesh> {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(faces).to_variant());
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.upcast()
}

fn hull(faces: &[Vector3]) -> Option<Vec<Vector3>> {
    let shape = (!faces.is_empty()).then(|| mesh_of(faces).create_convex_shape())??;
    Some(points(&shape.upcast()))
}

/// The engine offers this only as new child nodes.
fn decompose(faces: &[Vector3]) -> Vec<Vec<Vector3>> {
    let mut settings = MeshConvexDecompositionSettings::new_gd();
    settings.set_max_convex_hulls(16);
    settings.set_max_concavity(0.05);
    let mut node = holder(&mesh_of(faces));
    node.create_multiple_convex_collisions_ex().settings(&settings).done();
    let children = node.find_children_ex("*").owned(false).done();
    let shapes = children.iter_shared().filter_map(|child| child.try_cast::<CollisionShape3D>().ok()?.get_shape());
    let hulls = shapes.map(|shape| points(&shape)).collect();
    node.free();
    hulls
}

fn points(hull: &Gd<Shape3D>) -> Vec<Vector3> {
    hull.get("points").to::<PackedVector3Array>().to_vec()
}

fn vector(point: Vector3) -> Vec3 {
    point.to_array().into()
}
