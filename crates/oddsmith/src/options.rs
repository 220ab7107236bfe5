//! What a caller decides: exact or approximate, how much work, and who watches it.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::{Error, Result, limits};

/// The kind of answer wanted. The method is always the library's choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Exact when a deterministic estimate says that is quick, and otherwise approximate.
    #[default]
    Auto,
    /// Fractions.
    Exact,
    /// Proven bounds, at most 1e-9 apart relative to the value or 1e-300 apart in all.
    Approximate,
}

/// A method that the library takes or leaves by a cost estimate. See [`Options::insisting`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// Jumping by a recurrence, in place of exact stepping.
    Recurrence,
    /// Two approximate flows that meet halfway, in place of one.
    Halfway,
    /// Squaring the whole matrix, in place of approximate stepping.
    Squaring,
    /// Bounding what is still alive after very many turns, in place of stepping through them.
    Tail,
    /// Refining a rough solution of a linear system, in place of eliminating in wide floats.
    Refining,
    /// Refining around an elimination in doubles, in place of a Krylov method.
    Fronts,
}

impl Shortcut {
    /// Every one.
    pub const ALL: [Self; 6] =
        [Self::Recurrence, Self::Halfway, Self::Squaring, Self::Tail, Self::Refining, Self::Fronts];
}

type Watcher = dyn Fn(&str, f64) -> bool + Send + Sync;

/// How questions are answered.
#[derive(Clone)]
pub struct Options {
    /// The kind of answer wanted.
    pub precision: Precision,
    work: f64,
    /// Estimated work up to which [`Precision::Auto`] answers exactly.
    quick: f64,
    /// The work that is left to all answers under these options together, if that is limited.
    budget: Option<Arc<AtomicI64>>,
    watcher: Option<Arc<Watcher>>,
    insisted: [Option<bool>; Shortcut::ALL.len()],
}

impl Default for Options {
    fn default() -> Self {
        Precision::Auto.into()
    }
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options").field("precision", &self.precision).field("work", &self.work).finish_non_exhaustive()
    }
}

impl From<&Self> for Options {
    fn from(options: &Self) -> Self {
        options.clone()
    }
}

impl From<Precision> for Options {
    fn from(precision: Precision) -> Self {
        Self { precision, work: limits::WORK, quick: 2.5e8, budget: None, watcher: None, insisted: Default::default() }
    }
}

impl Options {
    /// The same options with another precision.
    #[must_use]
    pub fn with(&self, precision: Precision) -> Self {
        Self { precision, ..self.clone() }
    }

    /// Refuses answers that need more than this much work, in the units of [`limits::WORK`].
    #[must_use]
    pub fn work_limit(&self, work: f64) -> Self {
        Self { work: work.min(self.work), ..self.clone() }
    }

    /// Like [`Self::work_limit`], but for all answers under the returned options together.
    #[must_use]
    pub fn budget(&self, work: f64) -> Self {
        Self { budget: Some(Arc::new(AtomicI64::new(work as i64))), ..self.work_limit(work) }
    }

    /// For one of `parts` questions that should together be as quick as one.
    #[must_use]
    pub fn split(&self, parts: usize) -> Self {
        Self { quick: self.quick / parts.max(1) as f64, ..self.clone() }
    }

    /// Calls `watcher` often during long work, from any thread, with the name of the task and the
    /// share of it that is done (0 when unknown). Returning `false` cancels the work.
    #[must_use]
    pub fn watched(self, watcher: impl Fn(&str, f64) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Overrules an estimate, so that tests and benchmarks can run every method on the same job.
    #[doc(hidden)]
    #[must_use]
    pub fn insisting(mut self, shortcut: Shortcut, is_taken: bool) -> Self {
        self.insisted[shortcut as usize] = Some(is_taken);
        self
    }

    /// Whether to take `shortcut`, given what the estimate says.
    pub(crate) fn takes(&self, shortcut: Shortcut, seems_quicker: bool) -> bool {
        self.insisted[shortcut as usize].unwrap_or(seems_quicker)
    }

    /// Reports progress to the watcher, and fails if it cancels or the budget is used up.
    pub fn report(&self, task: &str, done: f64) -> Result<()> {
        self.afford(0.0, 0.0)?;
        match &self.watcher {
            Some(watcher) if !watcher(task, done) => Err(Error::cancelled()),
            _ => Ok(()),
        }
    }

    /// The work that an exact method may take before an approximate one is used instead.
    pub(crate) fn exact_allowance(&self) -> f64 {
        match self.precision {
            Precision::Auto => self.quick.min(self.work),
            Precision::Exact => self.work,
            Precision::Approximate => 0.0,
        }
    }

    /// Whether to answer exactly, when that takes an estimated `work`.
    pub(crate) fn prefers_exact(&self, work: f64) -> bool {
        self.precision == Precision::Exact || work < self.exact_allowance()
    }

    /// Refuses a job whose `work` or `bytes`, estimated or spent, are past the limits.
    pub fn afford(&self, work: f64, bytes: f64) -> Result<()> {
        let message = if bytes > limits::MEMORY {
            let (needed, limit) = (bytes / 1e9, limits::MEMORY / 1e9);
            format!("this answer needs about {needed:.0} GB of memory, past the limit of {limit} GB")
        } else if work > self.work || self.budget.as_ref().is_some_and(|left| left.load(Ordering::Relaxed) < 0) {
            format!("this answer needs more work than the limit of about {:.0} s", self.work / 1e9)
        } else {
            return Ok(());
        };
        Err(Error::limit(message).help(match self.precision {
            Precision::Exact => "an answer with proven bounds (--approx) takes far less",
            _ => "ask about a smaller game or fewer turns",
        }))
    }
}

/// Counts the work of a loop, and now and then reports it and holds it against the limit.
pub(crate) struct Meter<'a> {
    pub options: &'a Options,
    task: &'static str,
    pub spent: f64,
    /// What was spent at the last check.
    checked: f64,
}

impl<'a> Meter<'a> {
    const INTERVAL: f64 = 4e6;

    pub fn new(options: &'a Options, task: &'static str) -> Self {
        Self { options, task, spent: 0.0, checked: 0.0 }
    }

    /// Adds `work`, after which the share `done` of the task is done.
    pub fn spend(&mut self, work: f64, done: f64) -> Result<()> {
        self.spent += work;
        if self.spent < self.checked + Self::INTERVAL {
            return Ok(());
        }
        self.charge();
        self.options.afford(self.spent, 0.0)?;
        self.options.report(self.task, done)
    }

    fn charge(&mut self) {
        let fresh = self.spent - std::mem::replace(&mut self.checked, self.spent);
        self.options.budget.iter().for_each(|left| _ = left.fetch_sub(fresh as i64, Ordering::Relaxed));
    }
}

/// Many short loops use up a budget as one long loop does.
impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.charge();
    }
}
