//! `TdmLoader`, which builds maps in a running game.

mod assembly;
mod game;
mod worker;

use std::cell::RefCell;
use std::path::{self, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use tdm_core::emit;
use tdm_core::options::SETTINGS;
use tdm_core::report::Report;
use tdm_core::untrusted::Request;

use crate::instantiate::Maker;
use crate::main_thread::MainThread;
use crate::project;
use crate::{log, settings};
use assembly::Assembly;
use worker::{Prepared, Worker};

pub use worker::shut_down;

/// The share of `progress` that stands for the work of the thread.
const BUILT: f64 = 0.5;

enum Job {
    Building(Worker),
    Assembling(Box<Assembly>, Box<Report>),
}

/// Builds a map from any folder while the game runs. Such a map is untrusted.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct TdmLoader {
    /// Import options by name. Those left out have their default.
    #[var]
    options: VarDictionary,
    /// The folder that prefabs, images and WADs come from. If empty, it is the map's own.
    #[var]
    root_folder: GString,
    /// The game's scenes and other resources that a map may name, or folders of them.
    #[var]
    allowed_scenes: PackedStringArray,
    /// The time in each frame for which a threaded load makes nodes.
    #[var]
    #[init(val = 4.0)]
    milliseconds_per_frame: f64,
    /// The `problems` and `counts` of the last load.
    #[var(no_set)]
    report: VarDictionary,
    /// How far the load is, from 0 to 1.
    #[var(no_set)]
    progress: f64,
    /// Shared, because making a node runs the game's scripts, which may call the loader.
    job: Option<Rc<RefCell<Job>>>,
    base: Base<RefCounted>,
}

#[godot_api]
impl TdmLoader {
    /// A threaded load has ended. `map` is null if it failed or was cancelled.
    #[signal]
    fn finished(map: Option<Gd<Node3D>>);

    /// Builds the map at `path`. If that fails it returns null, and `report` says why.
    #[func(gd_self)]
    fn load_map(mut this: Gd<Self>, path: GString) -> Option<Gd<Node3D>> {
        Self::cancel(this.clone());
        let request = this.bind().request(&path);
        let Prepared { pieces, report, loaded } = worker::prepare(&request, &MainThread::default());
        let map = pieces.and_then(|pieces| Assembly::new(pieces, loaded).finish());
        this.bind_mut().conclude(&report);
        map
    }

    /// Starts to build the map at `path` in the background. `finished` follows in a later frame.
    #[func(gd_self)]
    fn load_map_threaded(mut this: Gd<Self>, path: GString) {
        Self::cancel(this.clone());
        let Some(mut tree) = tree() else { return godot_error!("A threaded load needs a scene tree.") };
        let advance = this.callable("_advance");
        if !tree.is_connected("process_frame", &advance) {
            tree.connect("process_frame", &advance);
        }
        let mut loader = this.bind_mut();
        let job = Job::Building(Worker::start(loader.request(&path)));
        (loader.job, loader.progress, loader.report) = (Some(Rc::new(RefCell::new(job))), 0.0, VarDictionary::new());
    }

    /// Ends the threaded load, if there is one.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        Self::end(this, None);
    }

    #[func(gd_self)]
    fn _advance(mut this: Gd<Self>) {
        let Some(job) = this.bind().job.clone() else { return };
        let (start, budget) = (Instant::now(), this.bind().milliseconds_per_frame);
        let budget = Duration::try_from_secs_f64(budget.max(0.0) / 1000.0).unwrap_or(Duration::MAX);
        let mut state = job.borrow_mut();
        let (progress, outcome) = match &mut *state {
            Job::Building(worker) => match worker.poll() {
                None => return,
                Some(Prepared { pieces: None, report, .. }) => (BUILT, Some(report)),
                Some(Prepared { pieces: Some(pieces), report, loaded }) => {
                    *state = Job::Assembling(Box::new(Assembly::new(pieces, loaded)), Box::new(report));
                    (BUILT, None)
                }
            },
            Job::Assembling(assembly, report) => {
                while assembly.step() && start.elapsed() < budget {}
                let made = assembly.progress();
                (BUILT + (1.0 - BUILT) * made, (made == 1.0).then(|| std::mem::take(&mut **report)))
            }
        };
        if this.bind().job.as_ref().is_none_or(|current| !Rc::ptr_eq(current, &job)) {
            return;
        }
        this.bind_mut().progress = progress;
        if let Some(report) = outcome {
            let map = if let Job::Assembling(assembly, _) = &mut *state { assembly.finish() } else { None };
            this.bind_mut().conclude(&report);
            Self::end(this, map);
        }
    }
}

impl TdmLoader {
    fn request(&self, file: &GString) -> Request {
        let is_known =
            |name: &String| SETTINGS.iter().any(|setting| !setting.is_project_wide() && setting.name == name);
        let unknown = self.options.iter_shared().map(|(name, _)| name.to_string()).find(|name| !is_known(name));
        Request {
            file: absolute(file),
            root: (!self.root_folder.is_empty()).then(|| absolute(&self.root_folder)),
            allowed: self.allowed_scenes.as_slice().iter().map(GString::to_string).collect(),
            options: match unknown {
                Some(name) => Err(format!("there is no import option \"{name}\"")),
                None => settings::options(&self.options),
            },
        }
    }

    fn conclude(&mut self, report: &Report) {
        log::problems(report);
        (self.report, self.progress) = (Maker::default().variant(&emit::report_value(report)).to(), 1.0);
    }

    fn end(mut this: Gd<Self>, map: Option<Gd<Node3D>>) {
        let job = this.bind_mut().job.take();
        let is_awaited = job.is_some() && this.has_connections("finished");
        if let Some(mut tree) = job.and_then(|_| tree()) {
            tree.disconnect("process_frame", &this.callable("_advance"));
        }
        match is_awaited {
            true => _ = this.emit_signal("finished", vslice![map]),
            false => map.into_iter().for_each(Gd::free),
        }
    }
}

fn absolute(path: &GString) -> PathBuf {
    let path = project::on_disk(path);
    path::absolute(&path).unwrap_or(path)
}

fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}
