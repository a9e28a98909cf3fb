//! The worker pool. It is ours, not rayon's global one, so that it can end before the library is unloaded.

use std::cell::RefCell;
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

struct Workers {
    pool: Arc<ThreadPool>,
    handles: Vec<JoinHandle<()>>,
}

static WORKERS: Mutex<Option<Workers>> = Mutex::new(None);

thread_local! {
    static OWN_POOL: RefCell<Option<Arc<ThreadPool>>> = const { RefCell::new(None) };
}

/// Runs `work` where its parallel iterators use every core. Inside another rayon pool, that pool is used.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match pool() {
        Some(pool) => crate::progress::run_in(&pool, work),
        None => work(),
    }
}

/// Frees a large value on a worker, so that the caller can go on.
pub fn discard(value: impl Send + 'static) {
    match pool() {
        Some(pool) => pool.spawn(|| drop(value)),
        None => rayon::spawn(|| drop(value)),
    }
}

/// None on a thread whose own pool is to be used.
fn pool() -> Option<Arc<ThreadPool>> {
    let shared = || WORKERS.lock().get_or_insert_with(|| Workers::start(|| ())).pool.clone();
    OWN_POOL.with_borrow(Clone::clone).or_else(|| rayon::current_thread_index().is_none().then(shared))
}

/// Ends the worker threads and waits for them. A later [`run`] starts new ones.
pub fn shut_down() {
    let workers = WORKERS.lock().take();
    workers.into_iter().for_each(Workers::end);
}

/// While `work` lasts, [`run`] on this thread uses new workers, each of which calls `prepare` first.
/// `work` must not unwind.
pub(crate) fn with_own_workers<T>(prepare: impl Fn() + Send + Sync + 'static, work: impl FnOnce() -> T) -> T {
    let workers = Workers::start(prepare);
    let outer = OWN_POOL.replace(Some(workers.pool.clone()));
    let result = work();
    OWN_POOL.set(outer);
    workers.end();
    result
}

impl Workers {
    fn start(prepare: impl Fn() + Send + Sync + 'static) -> Self {
        let mut handles = Vec::new();
        let pool = ThreadPoolBuilder::new()
            .start_handler(move |_| prepare())
            .spawn_handler(|worker| {
                let thread = std::thread::Builder::new().name("tdm worker".into()).stack_size(8 << 20);
                handles.push(thread.spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .expect("the system refused to start worker threads");
        Self { pool: Arc::new(pool), handles }
    }

    fn end(self) {
        drop(self.pool);
        for handle in self.handles {
            let _ = handle.join();
        }
    }
}
