//! Takes the times of one case. We, the peers and the compilers take turns, since the machine's speed drifts.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use xtask::godot::{Display, Renderer};
use xtask::project::Project;
use xtask::system;

use super::contender::Contender;
use super::peers::Peer;
use super::{Case, Compile, Rivals};

/// A game's first load also compiles the scene's scripts.
pub const LOADS: [&str; 2] = ["first load", "later load"];
pub const PHYSICS_ENGINES: [&str; 2] = ["GodotPhysics3D", "Jolt Physics"];
/// A script beside a case's map that takes further times, and prints them as an object with their labels.
pub const OWN_SCRIPT: &str = "times.gd";
/// The same, as an autoload of an editor with a window.
pub const EDITOR_SCRIPT: &str = "editor_times.gd";
/// The same, in a game under each of [`PHYSICS_ENGINES`].
pub const PHYSICS_SCRIPT: &str = "physics_times.gd";

/// The medians of one case, in milliseconds.
pub struct Times {
    pub case: String,
    pub stages: Vec<(String, f64)>,
    /// The whole `reimport_files` call.
    pub reimport: f64,
    /// How far the first import raised the editor's memory, in MiB.
    pub peak_mb: f64,
    pub ours: Scene,
    /// What the case's [`OWN_SCRIPT`] measured.
    pub own: Vec<(String, f64)>,
    pub peers: Vec<(&'static str, Scene)>,
    pub compilers: Option<f64>,
}

/// What one importer made of a map.
pub struct Scene {
    /// From the map file to the saved scene.
    pub import: f64,
    /// Into a running game under each of [`PHYSICS_ENGINES`], as each of [`LOADS`].
    pub loads: [[f64; 2]; 2],
    /// The draw calls and triangles that a player has in view, on a real level.
    pub in_view: Option<[f64; 2]>,
}

/// One turn of each contender.
struct Round {
    ours: Import,
    peers: Vec<f64>,
    compilers: Option<f64>,
}

/// One import, as `time_imports.gd` prints it.
#[derive(Deserialize)]
struct Import {
    reimport_ms: f64,
    peak_mb: f64,
    ms: f64,
    stages: Vec<Stage>,
}

#[derive(Deserialize)]
pub struct Stage {
    pub name: String,
    pub ms: f64,
}

pub struct Bench<'a> {
    project: &'a Project,
    runs: u32,
    peers: &'a [Peer],
    qbsp: Option<&'a Path>,
}

impl<'a> Bench<'a> {
    /// `project` has been imported.
    pub fn new(project: &'a Project, runs: u32, peers: &'a [Peer], qbsp: Option<&'a Path>) -> Result<Self> {
        for script in ["time_imports.gd", "time_peer.gd", "time_loads.gd", "count_views.gd"] {
            project.copy(format!("rust/xtask/scripts/{script}"), script)?;
        }
        Ok(Self { project, runs, peers, qbsp })
    }

    pub fn measure(&self, case: &Case) -> Result<Times> {
        let (map, rivals) = (format!("res://{}", case.map), case.rivals.as_ref());
        let peers = Vec::from_iter(self.peers.iter().filter(|_| rivals.is_some_and(|rivals| rivals.peers)));
        let rounds = self.with_autoload("time_imports.gd", || self.rounds(&map, &peers, rivals))?;
        // The first round loads scripts and fills caches.
        let (peak_mb, rounds) = (rounds[0].ours.peak_mb, &rounds[1..]);

        let ours = (map.clone(), median(rounds, |round| round.ours.ms));
        let theirs = peers.iter().enumerate().map(|(at, peer)| (peer.scene(), median(rounds, |round| round.peers[at])));
        let mut scenes = self.scenes(&Vec::from_iter([ours].into_iter().chain(theirs)), rivals.map(|_| &*map))?;
        let stage =
            |(index, stage): (usize, &Stage)| (stage.name.clone(), median(rounds, |round| round.ours.stages[index].ms));
        Ok(Times {
            case: case.map.clone(),
            stages: rounds[0].ours.stages.iter().enumerate().map(stage).collect(),
            reimport: median(rounds, |round| round.ours.reimport_ms),
            peak_mb,
            ours: scenes.remove(0),
            own: self.own_times(&case.map)?,
            peers: peers.iter().map(|peer| peer.name).zip(scenes).collect(),
            compilers: rounds[0].compilers.map(|_| median(rounds, |round| round.compilers.unwrap_or_default())),
        })
    }

    fn rounds(&self, map: &str, peers: &[&Peer], rivals: Option<&Rivals>) -> Result<Vec<Round>> {
        self.use_physics(PHYSICS_ENGINES[0])?;
        let mut ours = Contender::start(self.project, &["--editor"], &[map])?;
        let start = |(peer, rivals): (&&Peer, &Rivals)| {
            let arguments = [peer.name, &format!("res://{}", rivals.source), &peer.scene(), &rivals.uv2.to_string()];
            Contender::start(self.project, &["--script", "time_peer.gd"], &arguments)
        };
        let mut peers = peers.iter().zip(rivals.into_iter().cycle()).map(start).collect::<Result<Vec<_>>>()?;
        let compilers =
            rivals.and_then(|rivals| Some((self.qbsp?, self.project.path(&rivals.source), rivals.compile?)));
        let round = |_| {
            Ok(Round {
                ours: ours.turn()?,
                peers: peers.iter_mut().map(Contender::turn).collect::<Result<_>>()?,
                compilers: compilers.as_ref().map(|(qbsp, source, job)| compile(qbsp, source, *job)).transpose()?,
            })
        };
        (0..=self.runs).map(round).collect()
    }

    fn own_times(&self, map: &str) -> Result<Vec<(String, f64)>> {
        let beside = |name| {
            Some(Path::new(map).with_file_name(name).display().to_string())
                .filter(|script| self.project.path(script).exists())
        };
        let map = format!("res://{map}");
        let mut times = Vec::new();
        let mut add = |prefix: &str, runs: Vec<BTreeMap<String, f64>>| {
            times.extend(runs[0].keys().map(|label| (format!("{prefix}{label}"), median(&runs, |run| run[label]))));
        };
        if let Some(script) = beside(OWN_SCRIPT) {
            add("", self.timed(&["--script", &script], &[&map])?);
        }
        if let Some(script) = beside(EDITOR_SCRIPT) {
            let timed = || self.timed_on(Display::Window(Renderer::Compatibility), &["--editor"], &[&map]);
            add("", self.with_autoload(&script, timed)?);
        }
        if let Some(script) = beside(PHYSICS_SCRIPT) {
            for engine in PHYSICS_ENGINES {
                self.use_physics(engine)?;
                add(&format!("{engine}: "), self.timed(&["--script", &script], &[&map])?);
            }
        }
        Ok(times)
    }

    /// `imports` has the path and the import time of each scene. `level` is ours among them, if that is a real level.
    fn scenes(&self, imports: &[(String, f64)], level: Option<&str>) -> Result<Vec<Scene>> {
        let mut loads = vec![[[0.0; 2]; 2]; imports.len()];
        for (index, engine) in PHYSICS_ENGINES.into_iter().enumerate() {
            self.use_physics(engine)?;
            // At a fixed rate, frames follow each other without waiting for the clock.
            let options = ["--fixed-fps", "60", "--script", "time_loads.gd"];
            let game = |(path, _): &(String, f64)| Bench { runs: LOADS.len() as u32, ..*self }.timed(&options, &[path]);
            let round = |_| imports.iter().map(game).collect::<Result<Vec<Vec<f64>>>>();
            let rounds = (0..self.runs).map(round).collect::<Result<Vec<_>>>()?;
            for (scene, loads) in loads.iter_mut().enumerate() {
                loads[index] = [0, 1].map(|load| median(&rounds, |round| round[scene][load]));
            }
        }
        let scene = |((path, import), loads): (&(String, f64), _)| {
            let count = |level| Bench { runs: 1, ..*self }.timed(&["--script", "count_views.gd"], &[level, path]);
            let in_view: Option<[f64; 2]> = level.map(count).transpose()?.map(|counts| counts[0]);
            ensure!(in_view != Some([0.0; 2]), "{path} draws nothing");
            Ok(Scene { import: *import, loads, in_view })
        };
        imports.iter().zip(loads).map(scene).collect()
    }

    fn use_physics(&self, engine: &str) -> Result<()> {
        self.project.setting("physics/3d/physics_engine", &format!("\"{engine}\""))
    }

    fn with_autoload<T>(&self, script: &str, time: impl FnOnce() -> Result<T>) -> Result<T> {
        let settings = std::fs::read(self.project.path("project.godot"))?;
        self.project.setting("autoload/Times", &format!("\"res://{script}\""))?;
        let timed = time();
        self.project.write("project.godot", settings)?;
        // Otherwise the next editor would open the same scenes and the live link.
        for state in ["editor_layout.cfg", "project_metadata.cfg"] {
            self.project.write(&format!(".godot/editor/{state}"), "")?;
        }
        timed
    }

    /// Runs a script that takes the number of runs before `arguments`, and prints a line for each run.
    fn timed<T: DeserializeOwned>(&self, options: &[&str], arguments: &[&str]) -> Result<Vec<T>> {
        self.timed_on(Display::Headless, options, arguments)
    }

    fn timed_on<T: DeserializeOwned>(&self, display: Display, options: &[&str], arguments: &[&str]) -> Result<Vec<T>> {
        let count = self.runs.to_string();
        let log = self.project.godot(display, options, &[&[count.as_str()], arguments].concat())?;
        let timed: Vec<T> = log.lines_after("timed ").map(serde_json::from_str).collect::<Result<_, _>>()?;
        // After a script error GDScript carries on with the work half done.
        let is_whole = timed.len() == self.runs as usize && log.lines_after("SCRIPT ERROR:").next().is_none();
        ensure!(is_whole, "{log}\nsome runs did not finish");
        Ok(timed)
    }
}

fn compile(qbsp: &Path, source: &Path, job: Compile) -> Result<f64> {
    let output = tempfile::tempdir()?;
    let (bsp, mut compiler) = (output.path().join("level.bsp"), Command::new(qbsp));
    let flag = if job == Compile::Lit { "-bsp2" } else { "-nosubdivide" };
    let mut ms = time_command(compiler.args(["-noclip", flag]).args([source, &bsp]), 1)?;
    if job == Compile::Lit {
        ms += time_command(Command::new(qbsp.with_file_name("light")).arg("-lit").arg(&bsp), 1)?;
    }
    Ok(ms)
}

pub fn time_command(command: &mut Command, runs: u32) -> Result<f64> {
    time_runs(runs, || system::run(command.stdout(Stdio::null())))
}

pub fn time_runs(runs: u32, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let run = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64() * 1000.0)
    };
    Ok(median(&(0..runs).map(run).collect::<Result<Vec<_>>>()?, |ms| *ms))
}

pub fn median<T>(runs: &[T], time: impl Fn(&T) -> f64) -> f64 {
    let mut times: Vec<f64> = runs.iter().map(time).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
