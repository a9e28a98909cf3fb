//! The part of a load that needs no scene tree, and the thread that it can run on.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::{self, JoinHandle};

use godot::classes::RenderingServer;
use godot::prelude::*;
use parking_lot::Mutex;
use tdm_core::cancel::Cancel;
use tdm_core::report::Report;
use tdm_core::untrusted::{Pieces, Request};

use super::game::{self, GameHost};
use crate::main_thread::{MainThread, PAUSE, Task};

/// Every thread that may still run, with the switch that cancels it.
static THREADS: Mutex<Vec<(JoinHandle<()>, Cancel)>> = Mutex::new(Vec::new());

/// A map that is built, with the game's resources that it uses.
#[derive(Default)]
pub struct Prepared {
    pub pieces: Option<Pieces>,
    pub report: Report,
    pub loaded: Vec<Gd<Resource>>,
}

// SAFETY: the engine counts references atomically, and these are only held and dropped, by one thread at a time.
unsafe impl Send for Prepared {}

/// Builds the map and loads what it uses, on the calling thread.
pub fn prepare(request: &Request, main: &MainThread) -> Prepared {
    let game = GameHost::new(main);
    let (pieces, report) = request.run(&game, &game::decode);
    // Godot reports a file that does not load.
    pieces.iter().flat_map(|pieces| &pieces.files).for_each(|path| _ = game.load(path));
    Prepared { pieces, report, loaded: game.loaded.into_inner() }
}

/// [`prepare`] on a thread of its own. Dropping it cancels the work without waiting.
pub struct Worker {
    tasks: Receiver<Task>,
    result: Receiver<Prepared>,
    cancel: Cancel,
}

impl Worker {
    pub fn start(request: Request) -> Self {
        let ((ask, tasks), (deliver, result)) = (mpsc::channel(), mpsc::channel());
        let main = MainThread { tasks: Some(ask), cancel: Cancel::default() };
        let cancel = main.cancel.clone();
        let work = move || _ = main.cancel.run(|| _ = deliver.send(prepare(&request, &main)));
        let thread = thread::Builder::new().name("tdm loader".into()).stack_size(8 << 20).spawn(work);
        let mut threads = THREADS.lock();
        threads.retain(|(thread, _)| !thread.is_finished());
        threads.push((thread.expect("the system refused to start a thread"), cancel.clone()));
        Self { tasks, result, cancel }
    }

    /// Serves the thread from the main one, and gives its result once there is one.
    pub fn poll(&self) -> Option<Prepared> {
        if let Ok(task) = self.tasks.try_recv() {
            task();
        }
        match self.result.try_recv() {
            Err(TryRecvError::Empty) => None,
            // Without a result it has panicked, which is in the log.
            outcome => Some(outcome.unwrap_or_default()),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// Cancels every load and waits for its thread, while the engine is still whole.
pub fn shut_down() {
    let threads = std::mem::take(&mut *THREADS.lock());
    threads.iter().for_each(|(_, cancel)| cancel.cancel());
    for (thread, _) in threads {
        while !thread.is_finished() {
            // A thread that asks the renderer something waits for the main one.
            RenderingServer::singleton().force_sync();
            thread::sleep(PAUSE);
        }
        _ = thread.join();
    }
}
