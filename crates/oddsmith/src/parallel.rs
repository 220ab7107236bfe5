//! The only place that knows of threads. Work too small to repay waking them stays on the caller's.

#[cfg(feature = "threads")]
use rayon::prelude::*;

use crate::Result;

/// Whether `work`, in the units of [`limits::WORK`](crate::limits::WORK), is shared out.
#[cfg(feature = "threads")]
fn is_shared(work: f64) -> bool {
    // Starting the pool costs far more than handing a task to a thread that is already in it.
    work > if rayon::current_thread_index().is_some() { 4e4 } else { 5e5 } && owns_pool()
}

/// A forked process inherits the pool without its threads, and would wait on them for ever.
#[cfg(feature = "threads")]
fn owns_pool() -> bool {
    static OWNER: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    let process = std::process::id();
    *OWNER.get_or_init(|| process) == process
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

/// Like [`map`], for long tasks. While the calling thread waits it calls `attend` now and then, as
/// a watcher may need to be called there.
#[cfg_attr(not(feature = "threads"), expect(unused_variables))]
pub fn map_attended<T: Send, U: Send>(
    work: f64,
    items: Vec<T>,
    attend: impl Fn(),
    each: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    #[cfg(feature = "threads")]
    if is_shared(work) && rayon::current_thread_index().is_none() {
        use std::sync::mpsc::{RecvTimeoutError, channel};
        let (busy, idle) = channel::<()>();
        let wait = || {
            while idle.recv_timeout(std::time::Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                attend();
            }
        };
        let task = move || {
            let _until_done = busy;
            map(work, items, each)
        };
        return join(work, wait, task).1;
    }
    map(work, items, each)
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
        let until_failure = items.scan(true, |is_well, item| std::mem::replace(is_well, item.is_ok()).then_some(item));
        let numbered = until_failure.fuse().enumerate().par_bridge();
        let mut results: Vec<_> = numbered.map(|(index, item)| (index, item.and_then(&each))).collect();
        results.sort_by_key(|&(index, _)| index);
        return results.into_iter().map(|(_, result)| result).collect();
    }
    items.map(|item| item.and_then(&each)).collect()
}
