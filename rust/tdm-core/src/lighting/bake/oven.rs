//! Baking in the background, so that a save need not wait for its light.
//!
//! An import hands its job to the oven and saves a draft. When the job is done the map is imported again, and that
//! import finds its light ready.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::baked::Baked;
use super::changes::Digests;
use super::job::Job;
use crate::cancel::Cancel;
use crate::report::Report;
use crate::threads;

/// A map whose whole bake takes no longer is baked at once, which costs less than a second import.
const BRIEF: Duration = Duration::from_millis(25);
/// How many maps keep their last bake in memory.
const REMEMBERED: usize = 2;

/// Bakes one map at a time on a thread of its own, and keeps the last bakes so that the next redo only what an edit
/// can affect. Dropping it waits for that thread to stop.
#[derive(Default)]
pub struct Oven(Mutex<State>);

/// What an import does if its light is not ready.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// It bakes it.
    Wait,
    /// It leaves that to the oven, and saves a draft.
    Draft,
}

/// One map's use of an oven.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub oven: &'a Oven,
    pub map: &'a str,
    pub patience: Patience,
}

pub(super) enum Served {
    Final(Arc<Baked>),
    /// The job that is being baked, and the bake before it.
    Draft(Arc<Job>, Option<Arc<Baked>>),
}

#[derive(Default)]
struct State {
    /// The one that was wanted last is at the end.
    maps: Vec<Entry>,
    running: Option<Running>,
}

#[derive(Default)]
struct Entry {
    map: String,
    last: Option<Arc<Baked>>,
    /// The job that waits or runs, with its digest.
    wanted: Option<(u64, Arc<Job>)>,
    bakes_at_once: bool,
}

struct Running {
    map: String,
    cancel: Cancel,
    thread: JoinHandle<Option<(Baked, Duration)>>,
}

impl Turn<'_> {
    pub(super) fn serve(self, job: Job, report: &mut Report) -> Served {
        let (digest, mut state) = (Digests::of(&job).whole, self.oven.0.lock());
        let is_ordered = state.entry(self.map).wanted.as_ref().is_some_and(|(wanted, _)| *wanted == digest);
        if !is_ordered || self.patience == Patience::Wait {
            state.running.iter().filter(|running| running.map == self.map).for_each(|running| running.cancel.cancel());
        }
        let entry = state.entry(self.map);
        entry.wanted = None;
        let last = entry.last.clone();
        if let Some(ready) = last.clone().filter(|last| last.digests.whole == digest) {
            return Served::Final(ready);
        }
        if self.patience == Patience::Draft && !entry.bakes_at_once {
            let job = Arc::new(job);
            entry.wanted = Some((digest, job.clone()));
            return Served::Draft(job, last);
        }
        drop(state);
        let start = Instant::now();
        let baked = Baked::new(job, last.as_deref(), report);
        Served::Final(self.oven.0.lock().keep(self.map, baked, start.elapsed()))
    }
}

impl Oven {
    /// Starts the next job if none is running. Gives the map whose job has ended, which is then due for an import.
    pub fn poll(&self) -> Option<String> {
        let mut state = self.0.lock();
        let Some(Running { map, cancel, thread }) = state.running.take_if(|running| running.thread.is_finished())
        else {
            state.running = state.running.take().or_else(|| state.start());
            return None;
        };
        let outcome = thread.join();
        (!cancel.is_cancelled()).then_some(())?;
        state.entry(&map).wanted = None;
        match outcome {
            Ok(Some((baked, took))) => _ = state.keep(&map, baked, took),
            // The import then meets the same fault, and reports it.
            _ => state.entry(&map).bakes_at_once = true,
        }
        Some(map)
    }

    /// Whether the light of the map at this path is waiting or being baked.
    pub fn is_baking(&self, map: &str) -> bool {
        self.0.lock().maps.iter().any(|entry| entry.map == map && entry.wanted.is_some())
    }

    /// Whether any map's is.
    pub fn is_busy(&self) -> bool {
        self.0.lock().maps.iter().any(|entry| entry.wanted.is_some())
    }

    /// Forgets every job and bake, and waits for the thread to stop.
    pub fn clear(&self) {
        if let Some(Running { cancel, thread, .. }) = std::mem::take(&mut *self.0.lock()).running {
            cancel.cancel();
            _ = thread.join();
        }
    }
}

impl Drop for Oven {
    fn drop(&mut self) {
        self.clear();
    }
}

impl State {
    /// It moves to the end.
    fn entry(&mut self, map: &str) -> &mut Entry {
        let known = self.maps.iter().position(|entry| entry.map == map).map(|at| self.maps.remove(at));
        self.maps.push(known.unwrap_or(Entry { map: map.into(), ..Entry::default() }));
        self.maps.last_mut().expect("one was just added")
    }

    fn keep(&mut self, map: &str, baked: Baked, took: Duration) -> Arc<Baked> {
        let (entry, baked) = (self.entry(map), Arc::new(baked));
        // A bake that took over most of the last one says little of how long the next may take.
        entry.bakes_at_once = took <= BRIEF && (entry.bakes_at_once || entry.last.is_none());
        let mut forgotten = Vec::from_iter(entry.last.replace(baked.clone()));
        let remembering = self.maps.iter_mut().rev().filter(|entry| entry.last.is_some());
        forgotten.extend(remembering.skip(REMEMBERED).filter_map(|entry| entry.last.take()));
        threads::discard(forgotten);
        baked
    }

    fn start(&self) -> Option<Running> {
        let entry = self.maps.iter().rfind(|entry| entry.wanted.is_some())?;
        let (job, last, cancel) = (entry.wanted.as_ref()?.1.clone(), entry.last.clone(), Cancel::default());
        let (token, start) = (cancel.clone(), Instant::now());
        let bake = move || (Baked::new(Job::clone(&job), last.as_deref(), &mut Report::default()), start.elapsed());
        let thread = thread::Builder::new().name("tdm oven".into()).spawn(move || token.run(|| threads::run(bake)));
        Some(Running { map: entry.map.clone(), cancel, thread: thread.expect("the system refused to start a thread") })
    }
}
