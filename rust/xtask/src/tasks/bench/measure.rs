//! Takes the times of one case: ours, then each peer's, then the compiler's.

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

use super::peers::Peer;
use super::{Case, Rivals};

/// A game's first load also compiles the scene's scripts.
pub const LOADS: [&str; 2] = ["first load", "later load"];
pub const PHYSICS_ENGINES: [&str; 2] = ["GodotPhysics3D", "Jolt Physics"];
/// A script beside a case's map that takes further times, and prints them as an object with their labels.
pub const OWN_SCRIPT: &str = "times.gd";
/// The same, as an autoload of an editor with a window.
pub const EDITOR_SCRIPT: &str = "editor_times.gd";
/// The same, in a game under each of [`PHYSICS_ENGINES`].
pub const PHYSICS_SCRIPT: &str = "physics_times.gd";
/// Where a peer's scene is saved. The editor does not look there.
const PEER_SCENE: &str = "user://peer.scn";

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
    pub peers: Vec<(&'static str, Result<Scene>)>,
    pub qbsp: Option<f64>,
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
        let map = format!("res://{}", case.map);
        let imports: Vec<Import> = self.timed_in_editor("time_imports.gd", Display::Headless, &map)?;
        let stage =
            |(index, stage): (usize, &Stage)| (stage.name.clone(), median(&imports, |run| run.stages[index].ms));
        let mut times = Times {
            case: case.map.clone(),
            stages: imports[0].stages.iter().enumerate().map(stage).collect(),
            reimport: median(&imports, |run| run.reimport_ms),
            peak_mb: imports[0].peak_mb,
            ours: self.scene(&map, median(&imports, |run| run.ms), case.rivals.as_ref().map(|_| &*map))?,
            own: self.own_times(&case.map)?,
            peers: Vec::new(),
            qbsp: None,
        };
        if let Some(rivals) = &case.rivals {
            let peers = self.peers.iter().filter(|_| rivals.peers);
            times.peers = peers.map(|peer| (peer.name, self.peer(peer, rivals, &map))).collect();
            times.qbsp = self.qbsp.filter(|_| rivals.qbsp).map(|qbsp| self.compile(qbsp, rivals)).transpose()?;
        }
        Ok(times)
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
            add("", self.timed_in_editor(&script, Display::Window(Renderer::Compatibility), &map)?);
        }
        if let Some(script) = beside(PHYSICS_SCRIPT) {
            for engine in PHYSICS_ENGINES {
                self.use_physics(engine)?;
                add(&format!("{engine}: "), self.timed(&["--script", &script], &[&map])?);
            }
        }
        Ok(times)
    }

    fn peer(&self, peer: &Peer, rivals: &Rivals, map: &str) -> Result<Scene> {
        self.use_physics(PHYSICS_ENGINES[0])?;
        let arguments = [peer.name, &format!("res://{}", rivals.source), PEER_SCENE, &rivals.uv2.to_string()];
        let builds: Vec<f64> = self.timed(&["--script", "time_peer.gd"], &arguments)?;
        self.scene(PEER_SCENE, median(&builds, |ms| *ms), Some(map))
    }

    /// `level` is our import of the same map, if that is a real level.
    fn scene(&self, path: &str, import: f64, level: Option<&str>) -> Result<Scene> {
        let mut loads = [[0.0; 2]; 2];
        for (engine, times) in PHYSICS_ENGINES.into_iter().zip(&mut loads) {
            self.use_physics(engine)?;
            // At a fixed rate, frames follow each other without waiting for the clock.
            let options = ["--fixed-fps", "60", "--script", "time_loads.gd"];
            let game = |_| Bench { runs: LOADS.len() as u32, ..*self }.timed::<f64>(&options, &[path]);
            let games = (0..self.runs).map(game).collect::<Result<Vec<_>>>()?;
            *times = [0, 1].map(|load| median(&games, |game| game[load]));
        }
        let count = |level| Bench { runs: 1, ..*self }.timed(&["--script", "count_views.gd"], &[level, path]);
        let in_view: Option<[f64; 2]> = level.map(count).transpose()?.map(|counts| counts[0]);
        ensure!(in_view != Some([0.0; 2]), "{path} draws nothing");
        Ok(Scene { import, loads, in_view })
    }

    fn compile(&self, qbsp: &Path, rivals: &Rivals) -> Result<f64> {
        let output = tempfile::tempdir()?;
        let files = [self.project.path(&rivals.source), output.path().join("level.bsp")];
        time_command(Command::new(qbsp).args(["-noclip", "-nosubdivide"]).args(files), self.runs)
    }

    fn use_physics(&self, engine: &str) -> Result<()> {
        self.project.setting("physics/3d/physics_engine", &format!("\"{engine}\""))
    }

    fn timed_in_editor<T: DeserializeOwned>(&self, script: &str, display: Display, map: &str) -> Result<Vec<T>> {
        let settings = std::fs::read(self.project.path("project.godot"))?;
        self.project.setting("autoload/Times", &format!("\"res://{script}\""))?;
        let timed = self.timed_on(display, &["--editor"], &[map]);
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
