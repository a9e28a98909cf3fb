//! Real maps by other authors.

use tdm_core::options::Bake;

use std::path::Path;

use super::oracle::{Oracle, Tally};
use super::surface::*;
use crate::project::*;

fn load(file: &Path, change: impl FnOnce(&mut Options)) -> Built {
    Project::default().file("level.map", std::fs::read(file).unwrap()).options(change).build_file("level.map")
}

#[test]
fn rays_and_points_agree_with_the_raw_brushes_of_every_map() {
    let Some(corpus) = xtask::files::corpus("map") else { return };
    let folders =
        std::fs::read_dir(corpus).unwrap().flatten().filter_map(|folder| std::fs::read_dir(folder.path()).ok());
    let mut tally = Tally::default();
    for file in folders.flatten().map(|entry| entry.unwrap().path()).filter(|file| file.extension().unwrap() == "map") {
        let (built, known) = (load(&file, |_| ()), tally.disagreements.len());
        Oracle::new(&read_map("level.map", &std::fs::read(&file).unwrap()), &built).check(800, 1, &mut tally);
        tally.disagreements[known..]
            .iter_mut()
            .for_each(|fault| fault.insert_str(0, &format!("{:?}: ", file.file_name().unwrap())));
        assert_eq!(bad_triangles(&built.root), 0, "{file:?}");
    }
    println!("{tally:#?}");
    assert!(tally.disagreements.is_empty() && tally.rays > 20_000 && tally.excused * 500 < tally.rays);
}

#[test]
fn quake_levels_are_closed_and_match_the_compilers_area_with_fewer_triangles() {
    let Some(corpus) = xtask::files::corpus("map/quake") else { return };
    // Square metres and triangles that qbsp 2.0.0-alpha11 gives, for the union and for the inside alone.
    let compiled = [
        ("e1m1", [(40_440.0, 22_817), (20_474.0, 11_601)]),
        ("e3m5", [(93_981.0, 40_401), (43_291.0, 12_772)]),
        ("start", [(39_190.0, 25_661), (19_625.0, 12_576)]),
        ("dm4", [(13_851.0, 14_415), (6_638.0, 5_006)]),
    ];
    let mut faults = Vec::new();
    for (name, modes) in compiled {
        for ((compiled_area, compiled_triangles), (cull_void, slack)) in
            modes.into_iter().zip([(false, 0.05), (true, 0.1)])
        {
            let built = load(&corpus.join(format!("{name}.map")), |options| options.cull_void = cull_void);
            let solid = surfaces(built.world()).into_iter().filter(|surface| !surface.name.starts_with('*'));
            let walls: Vec<_> = solid.flat_map(Surface::corners).collect();
            let (area, count) = (area(&walls) / compiled_area, walls.len() as f32 / compiled_triangles as f32);
            let open = open_edges(&collision_triangles(built.world()));
            println!(
                "{name}, void {cull_void}: area {area:.3}, triangles {count:.3}, open drawn edges {}, open collision edges {open} {:?}",
                open_edges(&walls),
                built.problems(Kind::Leak)
            );
            if (area - 1.0).abs() > slack || count > 0.8 || open + bad_triangles(built.world()) > 0 {
                faults.push((name, cull_void));
            }
        }
    }
    assert_eq!(faults, []);
}

/// The sky is not drawn, so the walls end at it. With a wall in its place, no edge is left open.
#[test]
fn quake_levels_are_open_only_at_the_sky() {
    let Some(corpus) = xtask::files::corpus("map/quake") else { return };
    let mut open = Vec::new();
    let ways = [(false, "forward_plus"), (true, "forward_plus"), (false, "mobile")];
    for (name, (cull_void, renderer)) in
        ["e1m1", "e3m5", "start", "dm4"].into_iter().flat_map(|name| ways.map(|way| (name, way)))
    {
        let text = String::from_utf8_lossy(&std::fs::read(corpus.join(format!("{name}.map"))).unwrap()).to_lowercase();
        let project = Project::default().file("level.map", text.replace(") sky", ") roof"));
        let built = project
            .options(|options| (options.cull_void, options.renderer) = (cull_void, renderer.into()))
            // Only an unbaked level has the finer chunks of that renderer.
            .options(|options| options.bake = if renderer == "mobile" { Bake::Off } else { Bake::Auto })
            .build_file("level.map");
        let solid = surfaces(built.world()).into_iter().filter(|surface| !surface.name.starts_with('*'));
        open.push(open_edges(&solid.flat_map(Surface::corners).collect::<Vec<_>>()));
    }
    assert_eq!(open, [0; 12]);
}

/// The verdicts are those of ericw-tools' `qbsp -leaktest`, with `-hexen2`, `-hlbsp` or `-q2bsp` as the map needs.
#[test]
fn the_levels_that_the_compiler_seals_are_sealed_and_no_others() {
    let Some(corpus) = xtask::files::corpus("") else { return };
    let sealed = "sealed/e2m1 sealed/e4m1 sealed/lqdm3 map/quake/dm4 map/quake/e1m1 map/quake/e3m5 map/quake/start \
        map/librequake/lq_e0m1 map/librequake/lq_e0m9 map/librequake/lq_e1m5 map/librequake/lqdm12 \
        map/librequake/sav-start2 map/hexen2/worldmix map/ericw-tools/h2rotate map/ericw-tools/hl_currents \
        map/ericw-tools/q2_lightmap_custom_scale map/ericw-tools/q2_liquids map/ericw-tools/qbspfeatures";
    let unoccupied = "map/librequake/b_bh10_lite map/ericw-tools/qbsp_many_sided_face";
    let verdict = |name: &str| {
        let [whole, culled] = [false, true].map(|cull_void| {
            load(&corpus.join(format!("{name}.map")), |options| {
                (options.cull_void, options.bake) = (cull_void, Bake::Off)
            })
        });
        let is_smaller = area(&triangles(culled.world())) < 0.9 * area(&triangles(whole.world()));
        (culled.problems(Kind::Leak).len(), is_smaller)
    };
    let expected = [(sealed, (0, true)), (unoccupied, (0, false)), ("map/spacehare/rabbit_jam", (1, false))];
    let all = expected.into_iter().flat_map(|(names, expected)| names.split(' ').map(move |name| (name, expected)));
    assert_eq!(Vec::from_iter(all.filter(|(name, expected)| verdict(name) != *expected)), []);
}
