//! Handing work to the main thread, for what needs the scene tree or runs the game's scripts.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use tdm_core::cancel::Cancel;

/// How long a waiting thread sleeps before it looks again.
pub const PAUSE: Duration = Duration::from_millis(2);

pub type Task = Box<dyn FnOnce() + Send>;

/// The main thread, as a load sees it. The default is for a load that is on it already.
#[derive(Default)]
pub struct MainThread {
    pub tasks: Option<Sender<Task>>,
    pub cancel: Cancel,
}

impl MainThread {
    /// Waits for the result of `work`. There is none once the load is cancelled.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let Some(tasks) = &self.tasks else { return Some(work()) };
        let (reply, answer) = mpsc::channel();
        tasks.send(Box::new(move || _ = reply.send(work()))).ok()?;
        loop {
            match answer.recv_timeout(PAUSE) {
                Err(RecvTimeoutError::Timeout) if !self.cancel.is_cancelled() => {}
                outcome => return outcome.ok(),
            }
        }
    }
}
