//! `cargo xtask bench`: imports each case several times in a headless editor, and prints the medians beside the peers'.

mod chart;
mod cli;
mod contender;
mod game_assets;
mod generated;
mod ids;
mod levels;
mod live;
mod measure;
mod peers;
mod projects;
mod relight;
mod table;
mod wired;
mod world;

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xtask::addon::Profile;
use xtask::godot::{self, Display};
use xtask::project::Project;

use measure::Bench;
use peers::Peer;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases whose name contains one of these
    filters: Vec<String>,
    /// How often to time each case
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Use the dev-profile library, which builds sooner and runs slower
    #[arg(long)]
    dev: bool,
    /// An installed addon to compare with: func_godot's or TBLoader's folder
    #[arg(long = "peer", value_name = "DIR")]
    peers: Vec<PathBuf>,
    /// The Quake compiler to compare with, which has `light` beside it
    #[arg(long, value_name = "PATH")]
    qbsp: Option<PathBuf>,
    /// The folder of sample maps, if not ../shared/corpus
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// An import option for every case, in Godot's own syntax
    #[arg(long = "option", value_name = "NAME=VALUE")]
    import_options: Vec<String>,
    /// Also time the `tdm` command, and the geometry stages on one core
    #[arg(long)]
    cli: bool,
    /// Where to save an SVG chart of the `map/` cases beside the peers
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// One map to time.
struct Case {
    /// The map's path in the project, which is also the case's name. Means are taken for each top folder.
    map: String,
    prepare: Prepare,
    import_options: &'static [&'static str],
    rivals: Option<Rivals>,
}

/// Writes a map, given its path, and whatever it needs into the project.
type Prepare = Box<dyn Fn(&Project, &str) -> Result<()>>;

/// What other programs are given to do for a case.
struct Rivals {
    /// The path in the project of the `.map` that they read.
    source: String,
    peers: bool,
    /// Whether the peers unwrap lightmap UVs.
    uv2: bool,
    compile: Option<Compile>,
}

#[derive(Clone, Copy, PartialEq)]
enum Compile {
    Geometry,
    Lit,
}

pub fn run(options: &Options) -> Result<()> {
    let corpus = options.corpus.clone().unwrap_or_else(xtask::files::corpus_root);
    let mut cases: Vec<Case> = generated::cases()
        .into_iter()
        .chain([wired::case()])
        .chain(game_assets::cases())
        .chain(ids::cases())
        .chain(live::cases())
        .chain(relight::cases())
        .chain(levels::cases(&corpus))
        .collect();
    let is_wanted = |name: &str| options.filters.is_empty() || options.filters.iter().any(|part| name.contains(part));
    cases.retain(|case| is_wanted(&case.map));
    ensure!(
        !cases.is_empty() || [projects::FRAMES, projects::DEFINITIONS, world::NAME].into_iter().any(is_wanted),
        "no case has `{}` in its name",
        options.filters.join("` or `")
    );
    let peers: Vec<Peer> = options.peers.iter().map(|folder| Peer::recognize(folder)).collect::<Result<_>>()?;

    let profile = if options.dev { Profile::Dev } else { Profile::Release };
    let project = Project::new(profile)?;
    for case in &cases {
        (case.prepare)(&project, &case.map)?;
        let given = options.import_options.iter().map(String::as_str);
        project.import_options(&case.map, &case.import_options.iter().copied().chain(given).collect::<Vec<_>>())?;
    }
    first_import(&project, &peers)?;

    let cores = std::thread::available_parallelism()?;
    println!("Milliseconds, the median of {} runs. {profile:?} library, {cores} cores.", options.runs);
    let bench = Bench::new(&project, options.runs, &peers, options.qbsp.as_deref())?;
    let mut results = Vec::new();
    for case in &cases {
        let mut times = bench.measure(case)?;
        if options.cli {
            times.own.extend(cli::times(&project.path(&case.map), options.runs)?);
        }
        table::print_case(&times);
        results.push(times);
    }
    table::print_means(&results);
    if let Some(file) = &options.chart {
        let plain: Vec<_> = results.iter().filter(|times| times.case.starts_with("map/")).collect();
        xtask::files::write(file, chart::svg(&plain))?;
    }
    if is_wanted(projects::NAME) {
        projects::run(profile, options.runs)?;
    }
    if is_wanted(projects::DEFINITIONS) {
        projects::many_definitions(profile, options.runs)?;
    }
    if is_wanted(projects::FRAMES) {
        projects::shared_changes(profile)?;
    }
    if is_wanted(world::NAME) {
        world::run(profile)?;
    }
    Ok(())
}

fn first_import(project: &Project, peers: &[Peer]) -> Result<()> {
    let import = godot::import_command(&project.path(""))?;
    // Like ours, a peer's extension must be listed beforehand, or Godot crashes on exit.
    let mut extensions = OpenOptions::new().append(true).open(project.path(".godot/extension_list.cfg"))?;
    for peer in peers {
        if let Some(extension) = peer.install(project)? {
            writeln!(extensions, "res://{extension}")?;
        }
    }
    drop(extensions);
    // An import that fails or leaves something out must not pass for a fast one.
    let log = project.capture(import, Display::Headless, &[])?;
    let errors: Vec<&str> = log.lines_after("ERROR:").collect();
    ensure!(errors.is_empty(), "the import reported errors:\n{}", errors.join("\n"));
    Ok(())
}
