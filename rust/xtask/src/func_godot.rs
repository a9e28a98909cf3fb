//! The text of resources in the shape that func_godot saves them.

/// The list of func_godot's own classes.
pub const ITS_OWN_LIST: &str = "addons/func_godot/fgd/func_godot_fgd.tres";

/// The path of func_godot's script for a `kind` of resource, such as `fgd_point_class` or `map_settings`.
pub fn script(kind: &str) -> String {
    let folder = if kind.starts_with("fgd") { "fgd" } else { "map" };
    format!("addons/func_godot/src/{folder}/func_godot_{kind}.gd")
}

/// A `.tres` file of that kind with these properties, in which `<path>` refers to a file of the project.
pub fn resource(kind: &str, properties: &str) -> String {
    let (mut head, mut body) = (String::from("[gd_resource type=\"Resource\" format=3]\n"), String::new());
    for (index, part) in format!("script = <{}>\n{properties}\n", script(kind)).split(['<', '>']).enumerate() {
        if index % 2 == 0 {
            body += part;
        } else {
            let class = if part.ends_with(".gd") { "Script" } else { "Resource" };
            head += &format!("[ext_resource type=\"{class}\" path=\"res://{part}\" id=\"{index}\"]\n");
            body += &format!("ExtResource(\"{index}\")");
        }
    }
    format!("{head}[resource]\n{body}")
}
