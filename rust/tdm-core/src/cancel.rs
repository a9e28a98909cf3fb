//! Stopping a build from another thread.
//!
//! Long work calls [`check`] every few milliseconds, or makes its parallel iterator [`Cancellable::cancellable`].
//! Once the build is cancelled, a checkpoint unwinds to [`Cancel::run`], which frees all that was made and prints
//! nothing. So no signature changes, but no checkpoint may stand in a `Drop` or in the initialiser of a `LazyLock`.
//!
//! ```
//! use tdm_core::cancel::{self, Cancel};
//!
//! let token = Cancel::default();
//! assert_eq!(token.run(|| 1), Some(1));
//! let endless = || loop {
//!     cancel::check();
//!     token.cancel();
//! };
//! assert!(token.run(endless).is_none());
//! ```

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use rayon::iter::{Inspect, PanicFuse, ParallelIterator};

use crate::threads;

thread_local! {
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

/// The switch that stops one build. Its clones are the same switch.
#[derive(Clone, Default)]
pub struct Cancel(Arc<State>);

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    /// The checkpoint at which it cancels itself. Only then are they counted.
    last: Option<usize>,
    reached: AtomicUsize,
}

/// What a checkpoint unwinds with.
struct Cancelled;

impl Cancel {
    /// One that cancels itself at a checkpoint, counted from 0, so that a test needs no clock.
    pub fn at_checkpoint(number: usize) -> Self {
        Self(Arc::new(State { last: Some(number), ..State::default() }))
    }

    /// How many checkpoints were reached under [`Cancel::at_checkpoint`].
    pub fn checkpoints(&self) -> usize {
        self.0.reached.load(Relaxed)
    }

    /// Makes the work stop at its next checkpoint, and does not wait for that.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }

    /// The result of `work`, or none if it was cancelled. Either way, no thread works for it any more.
    ///
    /// It gets workers of its own. In a shared pool, a worker that waits takes up a task of another build, and the
    /// cancelled one could not end before that task does.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let (outer, token) = (CURRENT.replace(Some(self.clone())), self.clone());
        let adopt = move || CURRENT.set(Some(token.clone()));
        let outcome = threads::with_own_workers(adopt, || panic::catch_unwind(AssertUnwindSafe(work)));
        CURRENT.set(outer);
        match outcome {
            Err(panic) if !panic.is::<Cancelled>() => panic::resume_unwind(panic),
            // A guard against panics within the work may have made a result of the unwinding.
            outcome => outcome.ok().filter(|_| !self.is_cancelled()),
        }
    }

    fn stops_here(&self) -> bool {
        if self.0.last.is_some_and(|last| self.0.reached.fetch_add(1, Relaxed) >= last) {
            self.cancel();
        }
        self.is_cancelled()
    }
}

/// A checkpoint. Outside [`Cancel::run`] it does nothing.
#[inline]
pub fn check() {
    if CURRENT.with_borrow(|current| current.as_ref().is_some_and(Cancel::stops_here)) {
        panic::resume_unwind(Box::new(Cancelled));
    }
}

/// Checkpoints for parallel iterators.
pub trait Cancellable: ParallelIterator {
    /// Puts a checkpoint before each item. After one has unwound, the tasks that are left are not even started.
    fn cancellable(self) -> Inspect<PanicFuse<Self>, impl Fn(&Self::Item) + Send + Sync> {
        self.panic_fuse().inspect(|_| check())
    }
}

impl<I: ParallelIterator> Cancellable for I {}
