//! Prints times, and how many times as long the other programs take.

use std::collections::BTreeMap;

use super::measure::{LOADS, PHYSICS_ENGINES, Scene, Times};

const IMPORT: &str = "map file to saved scene";

/// Another program's time beside ours.
struct Comparison {
    label: String,
    theirs: f64,
    ours: f64,
}

pub fn row(label: &str, ms: f64) {
    println!("  {label:<58}{ms:>9.1}");
}

pub fn print_case(times: &Times) {
    println!("\n{}", times.case);
    for (name, ms) in &times.stages {
        row(&format!("  {name}"), *ms);
    }
    row(IMPORT, times.ours.import);
    row("whole reimport_files call", times.reimport);
    row("peak memory above the idle editor, MiB", times.peak_mb);
    loads(&times.ours).for_each(|(label, ms)| row(&label, ms));
    for (label, ms) in &times.own {
        row(label, *ms);
    }
    for Comparison { label, theirs, ours } in comparisons(times) {
        println!("  {label:<58}{theirs:>9.1}{:>8.2}x", theirs / ours);
    }
    print_view("ours", &times.ours);
    times.peers.iter().for_each(|(name, scene)| print_view(name, scene));
}

pub fn print_means(results: &[Times]) {
    let mut ratios: BTreeMap<&str, BTreeMap<String, Vec<f64>>> = BTreeMap::new();
    for times in results {
        let folder = times.case.split('/').next().unwrap_or_default();
        for Comparison { label, theirs, ours } in comparisons(times) {
            ratios.entry(folder).or_default().entry(label).or_default().push(theirs / ours);
        }
    }
    for (folder, rows) in ratios {
        println!(
            "\n{:<54}{:>15}{:>9}{:>6}",
            format!("{folder}/: their time over ours"),
            "geometric mean",
            "least",
            "maps"
        );
        for (label, ratios) in rows {
            let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
            println!("  {label:<58}{:>8.2}x{least:>8.2}x{:>6}", geometric_mean(&ratios), ratios.len());
        }
    }
}

fn comparisons(times: &Times) -> Vec<Comparison> {
    let mut rows = Vec::new();
    let mut add = |label: String, theirs: f64, ours: f64| rows.push(Comparison { label, theirs, ours });
    for (name, scene) in &times.peers {
        add(format!("{name}: its build, over our whole reimport"), scene.import, times.reimport);
        add(format!("{name}: the same, over our {IMPORT}"), scene.import, times.ours.import);
        for ((label, theirs), (_, ours)) in loads(scene).zip(loads(&times.ours)) {
            add(format!("{name}: {label}"), theirs, ours);
        }
    }
    if let Some(ms) = times.compilers {
        add("the compilers, over our whole reimport".to_owned(), ms, times.reimport);
    }
    rows
}

fn loads(scene: &Scene) -> impl Iterator<Item = (String, f64)> {
    let labels = PHYSICS_ENGINES.into_iter().flat_map(|engine| LOADS.map(|load| format!("{load}, {engine}")));
    labels.zip(scene.loads.into_iter().flatten())
}

fn print_view(name: &str, scene: &Scene) {
    if let Some([calls, triangles]) = scene.in_view {
        println!("  {name}: {calls:.0} draw calls and {triangles:.0} triangles in view");
    }
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[test]
fn the_mean_is_the_root_of_the_product() {
    assert!((geometric_mean(&[1.0, 3.0, 9.0]) - 3.0).abs() < 1e-12);
}
