//! Levels with more lamps than a renderer draws.

use crate::project::*;

/// A floor of 8192 x 2048 units, with `side` x `side` lamps 256 units apart over one end. It starts at a cell's corner.
fn hall(side: i32) -> Json {
    let lamp = |index: i32| {
        let origin = [1152 + index / side * 256, 64, 1152 + index % side * 256];
        entity(index as u64 + 3, "light", origin, json!({"omni_range": "5"}))
    };
    map([cuboid(2, [1024, -16, 1024], [9216, 0, 3072], "dev/grey")].into_iter().chain((0..side * side).map(lamp)))
}

fn under(renderer: &str) -> Project {
    Project::default().options(|options| options.renderer = renderer.into())
}

fn chunks(built: &Built) -> Vec<(Vec3, Vec3)> {
    built.world().children.iter().filter(|node| node.mesh().is_some()).map(extent).collect()
}

/// Where each lamp is, and the distance at which it is gone.
fn fades(built: &Built) -> Vec<(Vec3, f32)> {
    let fade = |node: &Node| {
        let [begin, length] = ["begin", "length"].map(|key| node.object.get(&format!("distance_fade_{key}")));
        Some((node.transform.translation.into(), (begin?.as_number()? + length?.as_number()?) as f32))
    };
    built.root.walk().filter_map(fade).collect()
}

#[test]
fn chunks_shrink_only_where_lamps_crowd() {
    for renderer in ["mobile", "gl_compatibility"] {
        let (lit, dark): (Vec<_>, Vec<_>) =
            chunks(&under(renderer).build(hall(8))).into_iter().partition(|(min, _)| min.x < 96.0);
        assert!(lit.iter().all(|(min, max)| (*max - *min).max_element() <= 16.0), "{lit:?}");
        assert!(lit.iter().any(|(min, max)| (*max - *min).max_element() == 8.0), "{lit:?}");
        assert!(dark.contains(&(vec3(160.0, -0.5, 32.0), vec3(224.0, 0.0, 96.0))), "{dark:?}");
    }
}

#[test]
fn chunks_keep_their_size_where_no_limit_bites() {
    let roomy = under("gl_compatibility").options(|options| options.opengl_lights_on_a_mesh = 64.0);
    let to_bake = under("mobile").options(|options| options.lightmap_uv2 = true);
    for (project, side) in [(under("forward_plus"), 8), (under("mobile"), 2), (roomy, 8), (to_bake, 8)] {
        assert_eq!(chunks(&project.build(hall(side))).len(), 4);
    }
    let whole = under("mobile").options(|options| options.chunk_size = 0.0);
    assert_eq!(chunks(&whole.build(hall(8))).len(), 1);
}

#[test]
fn lamps_fade_only_past_the_limit_and_about_that_many_stay() {
    for (renderer, limit) in [("gl_compatibility", 32), ("mobile", 256), ("forward_plus", 512)] {
        assert_eq!(fades(&under(renderer).build(hall(i32::isqrt(limit)))), []);
        let lamps = fades(&under(renderer).build(hall(50)));
        // Godot's default camera sees 107 degrees across, and takes in a lamp whose light reaches into that.
        let in_view = |eye: Vec3, ahead: Vec3| {
            let angle_to = |at: Vec3| (at - eye + ahead * 5.0 / 53.5f32.to_radians().sin()).angle_between(ahead);
            let seen = lamps.iter().filter(|(at, end)| at.distance(eye) < *end && angle_to(*at).to_degrees() < 53.5);
            seen.count() as i32
        };
        let views = lamps.iter().step_by(7).flat_map(|(at, _)| [Vec3::X, Vec3::NEG_Z].map(|ahead| in_view(*at, ahead)));
        let most = views.max().unwrap();
        assert!(lamps.len() == 2500 && (limit / 3..=limit).contains(&most), "{renderer}: {most}");
    }
}

#[test]
fn the_renderer_is_read_from_the_project() {
    let text = "[rendering]\nrenderer/rendering_method=\"mobile\"\nlimits/opengl/max_renderable_lights=64\n";
    let expected = Options { renderer: "mobile".into(), opengl_lights_in_view: 64.0, ..Options::default() };
    assert_eq!(Options::stored_for("res://a.tdm", &Project::default().file("project.godot", text)), Ok(expected));
}
