//! The worker pool. It is ours, not rayon's global one, so that it can end before the library is unloaded.

use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

struct Workers {
    pool: Arc<ThreadPool>,
    handles: Vec<JoinHandle<()>>,
}

static WORKERS: Mutex<Option<Workers>> = Mutex::new(None);

/// Runs `work` where its parallel iterators use every core. Inside another rayon pool, that pool is used.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return work();
    }
    let pool = WORKERS.lock().get_or_insert_with(start).pool.clone();
    crate::report::progress::run_in(&pool, work)
}

/// Frees a large value on a worker, so that the caller can go on.
pub fn discard(value: impl Send + 'static) {
    run(|| rayon::spawn(|| drop(value)));
}

/// Ends the worker threads and waits for them. A later [`run`] starts new ones.
pub fn shut_down() {
    let workers = WORKERS.lock().take();
    if let Some(Workers { pool, handles }) = workers {
        drop(pool);
        for handle in handles {
            let _ = handle.join();
        }
    }
}

fn start() -> Workers {
    let mut handles = Vec::new();
    let pool = ThreadPoolBuilder::new()
        .spawn_handler(|worker| {
            let thread = std::thread::Builder::new().name("tdm worker".into()).stack_size(8 << 20);
            handles.push(thread.spawn(|| worker.run())?);
            Ok(())
        })
        .build()
        .expect("the system refused to start worker threads");
    Workers { pool: Arc::new(pool), handles }
}
