//! The only place that knows of threads. Work too small to repay waking them stays on the caller's.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

#[cfg(feature = "threads")]
use rayon::prelude::*;

use crate::{Options, Result};

static HAS_POOL: AtomicBool = AtomicBool::new(false);
static IS_POOL_LOST: AtomicBool = AtomicBool::new(false);
static IS_POOL_FORGONE: AtomicBool = AtomicBool::new(false);

/// To be called in a process that was just forked. It inherits any pool without its threads, and
/// would wait on them for ever.
pub fn after_fork() {
    IS_POOL_LOST.store(HAS_POOL.load(Relaxed), Relaxed);
}

/// Keeps a pool that has yet to start to `most` threads. With fewer than two, no work is shared
/// out.
pub fn limit_threads(most: usize) {
    IS_POOL_FORGONE.store(most < 2, Relaxed);
    #[cfg(feature = "threads")]
    if most >= 2 && std::thread::available_parallelism().is_ok_and(|cores| most < cores.get()) {
        HAS_POOL.store(true, Relaxed);
        _ = rayon::ThreadPoolBuilder::new()
            .num_threads(most)
            .build_global();
    }
}

/// Whether `work` is shared out.
#[cfg(feature = "threads")]
fn is_shared(work: f64) -> bool {
    use crate::cost::{HANDING_OVER, WAKING_THREADS};
    let is_shared = work
        > if rayon::current_thread_index().is_some() {
            HANDING_OVER
        } else {
            WAKING_THREADS
        };
    if is_shared {
        HAS_POOL.store(true, Relaxed);
    }
    is_shared && !IS_POOL_LOST.load(Relaxed) && !IS_POOL_FORGONE.load(Relaxed)
}

/// Runs both tasks, which take `work` together. The first stays on the calling thread, where a
/// watcher may need to be (Python sees signals on its main thread only).
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn join<A, B: Send>(work: f64, a: impl FnOnce() -> A, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    if is_shared(work) {
        let mut second = None;
        let first = rayon::in_place_scope(|scope| {
            scope.spawn(|_| second = Some(b()));
            a()
        });
        return (first, second.expect("a scope waits for its tasks"));
    }
    (a(), b())
}

/// Maps `items`, which takes `work` in all, keeping their order.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn map<T: Send, U: Send>(
    work: f64,
    items: impl IntoIterator<Item = T>,
    each: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "threads")]
    if is_shared(work) {
        return Vec::from_iter(items).into_par_iter().map(each).collect();
    }
    items.into_iter().map(each).collect()
}

/// Like [`map`], for long tasks that can fail. Their progress is reported as `task`, also from the
/// calling thread while it waits, as a watcher may need to be called there.
pub fn map_watched<T: Send, U: Send>(
    work: f64,
    items: Vec<T>,
    options: &Options,
    task: &str,
    each: impl Fn(T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    let begun = AtomicUsize::new(0);
    let count = items.len() as f64;
    let report = |more: usize| options.report(task, begun.fetch_add(more, Relaxed) as f64 / count);
    let map_all = || {
        map(work, items, |item| report(1).and_then(|()| each(item)))
            .into_iter()
            .collect()
    };
    #[cfg(feature = "threads")]
    if is_shared(work) && rayon::current_thread_index().is_none() {
        use std::sync::mpsc::{RecvTimeoutError, channel};
        let (busy, idle) = channel::<()>();
        let wait = || {
            while idle.recv_timeout(std::time::Duration::from_millis(50))
                == Err(RecvTimeoutError::Timeout)
            {
                // A watcher that cancels here does so again in the next task, which passes the
                // refusal on.
                _ = report(0);
            }
        };
        let task = move || {
            let _until_done = busy;
            map_all()
        };
        return join(work, wait, task).1;
    }
    map_all()
}

/// Maps `items` while they are still being made, keeping their order. Stops making them at the
/// first that fails, and gives the earliest error.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn stream<T: Send, U: Send>(
    work: f64,
    items: impl Iterator<Item = Result<T>> + Send,
    each: impl Fn(T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    #[cfg(feature = "threads")]
    if is_shared(work) {
        let until_failure = items.scan(true, |is_well, item| {
            std::mem::replace(is_well, item.is_ok()).then_some(item)
        });
        let numbered = until_failure.fuse().enumerate().par_bridge();
        let mut results: Vec<_> = numbered
            .map(|(index, item)| (index, item.and_then(&each)))
            .collect();
        results.sort_by_key(|&(index, _)| index);
        return results.into_iter().map(|(_, result)| result).collect();
    }
    items.map(|item| item.and_then(&each)).collect()
}
