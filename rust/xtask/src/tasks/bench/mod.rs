//! `cargo xtask bench`: imports each case several times in one headless editor, and prints the medians.

mod generated;

use anyhow::{Result, ensure};
use serde::Deserialize;
use xtask::addon::Profile;
use xtask::godot::Display;
use xtask::project::Project;

/// Each module that has cases lists them here.
const SUITES: &[fn() -> Vec<Case>] = &[generated::cases];

#[derive(clap::Args)]
pub struct Options {
    /// Run only the cases whose name contains this
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
    /// How often to import each case
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Use the dev-profile library, which builds sooner and runs slower
    #[arg(long)]
    dev: bool,
}

/// One map to time.
struct Case {
    /// The map's path in the project, which is also the case's name.
    map: String,
    prepare: Prepare,
}

/// Writes a map, given its path, and whatever it needs into the project.
type Prepare = Box<dyn Fn(&Project, &str) -> Result<()>>;

/// One import, as `time_imports.gd` prints it.
#[derive(Deserialize)]
struct Run {
    map: String,
    ms: f64,
    stages: Vec<Stage>,
}

#[derive(Deserialize)]
struct Stage {
    name: String,
    ms: f64,
}

pub fn run(options: &Options) -> Result<()> {
    let cases = SUITES.iter().flat_map(|suite| suite());
    let cases: Vec<Case> = cases.filter(|case| case.map.contains(&options.filter)).collect();
    ensure!(!cases.is_empty(), "no case has `{}` in its name", options.filter);

    let profile = if options.dev { Profile::Dev } else { Profile::Release };
    let project = Project::new(profile)?;
    for case in &cases {
        (case.prepare)(&project, &case.map)?;
    }
    let maps: Vec<String> = cases.iter().map(|case| format!("res://{}", case.map)).collect();
    let runs = time_imports(&project, &maps, options.runs)?;

    let cores = std::thread::available_parallelism()?;
    println!("Milliseconds, the median of {} runs. {profile:?} library, {cores} cores.", options.runs);
    runs.chunk_by(|a, b| a.map == b.map).for_each(print_case);
    Ok(())
}

fn time_imports(project: &Project, maps: &[String], runs: u32) -> Result<Vec<Run>> {
    // An import that fails or leaves something out must not pass for a fast one.
    let errors: Vec<String> = project.import()?.lines_after("ERROR:").map(str::to_owned).collect();
    ensure!(errors.is_empty(), "the import reported errors:\n{}", errors.join("\n"));

    project.copy("rust/xtask/scripts/time_imports.gd", "time_imports.gd")?;
    project.setting("autoload/TimeImports", r#""res://time_imports.gd""#)?;
    let count = runs.to_string();
    let arguments: Vec<&str> = [&count].into_iter().chain(maps).map(String::as_str).collect();
    let log = project.godot(Display::Headless, &["--editor"], &arguments)?;
    let timed: Vec<Run> = log.lines_after("timed ").map(serde_json::from_str).collect::<Result<_, _>>()?;
    let complete = timed.len() == maps.len() * runs as usize && timed.iter().all(|run| !run.stages.is_empty());
    ensure!(complete, "{log}\nsome imports were not timed");
    Ok(timed)
}

fn print_case(runs: &[Run]) {
    let row = |name: &str, time: &dyn Fn(&Run) -> f64| {
        let mut times: Vec<f64> = runs.iter().map(time).collect();
        times.sort_by(f64::total_cmp);
        println!("  {name:<24}{:>9.1}", times[times.len() / 2]);
    };
    println!("\n{}", runs[0].map.trim_start_matches("res://"));
    for (index, stage) in runs[0].stages.iter().enumerate() {
        row(&stage.name, &|run| run.stages[index].ms);
    }
    row("= all stages", &|run| run.stages.iter().map(|stage| stage.ms).sum());
    row("= reimport in the editor", &|run| run.ms);
}
