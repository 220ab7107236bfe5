//! Runs the library's work without the GIL, while Ctrl-C can still stop it.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use oddsmith::{Options, Precision};
use pyo3::prelude::*;

use crate::errors::refusal;

/// The time between looks for a signal. Each takes the GIL, which a busy thread yields only after 5
/// ms.
const PATIENCE: Duration = Duration::from_millis(100);

/// Does `work`, which is `exact`, approximate, or by default whichever suits.
pub fn solve<T: Send>(
    py: Python<'_>,
    exact: Option<bool>,
    work: impl FnOnce(&Options) -> oddsmith::Result<T> + Send,
) -> PyResult<T> {
    let precision = exact.map_or(Precision::Auto, |exact| {
        if exact {
            Precision::Exact
        } else {
            Precision::Approximate
        }
    });
    let lookout = Arc::new(Lookout {
        caller: thread::current().id(),
        last: Instant::now().into(),
        raised: OnceLock::new(),
    });
    let watcher = Arc::clone(&lookout);
    let options = Options::from(precision).watched(move |_, _| watcher.is_quiet());
    let outcome = py.detach(|| work(&options));
    match lookout.raised.get() {
        Some(exception) => Err(exception.clone_ref(py)),
        None => outcome.map_err(refusal),
    }
}

/// Runs Python's signal handlers on the calling thread, and tells all threads if one has raised.
struct Lookout {
    caller: ThreadId,
    last: Mutex<Instant>,
    raised: OnceLock<PyErr>,
}

impl Lookout {
    fn is_quiet(&self) -> bool {
        if thread::current().id() == self.caller
            && let Ok(mut last) = self.last.lock()
            && last.elapsed() > PATIENCE
        {
            if let Some(Err(exception)) = Python::try_attach(|py| py.check_signals()) {
                self.raised.get_or_init(|| exception);
            }
            *last = Instant::now();
        }
        self.raised.get().is_none()
    }
}
