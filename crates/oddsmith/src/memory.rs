//! The one budget of memory, which belongs to the process as memory itself does.
//!
//! The engine cannot ask the machine, so a front end installs a gauge with [`watch`]. Whatever is
//! about to take much memory first asks whether it may, and is refused while there is still room to
//! say so. Without a gauge, each request is held against [`limits::MEMORY`] on its own.

use std::fmt;
use std::sync::OnceLock;

use crate::{Error, Hint, Result, limits};

/// Fewer bytes than this are not worth a look at the gauge.
pub(crate) const NOTICEABLE: u64 = 1 << 20;

static GAUGE: OnceLock<fn() -> Usage> = OnceLock::new();

/// Bytes in use or needed, beside those allowed. It is displayed as a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// What the process holds.
    pub taken: u64,
    /// The most that it may hold.
    pub budget: u64,
}

/// Measures memory with `gauge` from now on, unless there is one already.
pub fn watch(gauge: fn() -> Usage) {
    GAUGE.get_or_init(|| gauge);
}

/// What the gauge shows.
pub fn usage() -> Usage {
    let unmeasured = Usage {
        taken: 0,
        budget: limits::MEMORY as u64,
    };
    GAUGE.get().map_or(unmeasured, |gauge| gauge())
}

/// The bytes that are left of the budget.
pub(crate) fn left() -> u64 {
    let Usage { taken, budget } = usage();
    budget.saturating_sub(taken)
}

/// Refuses to go on if the budget is used up.
pub(crate) fn check() -> Result<()> {
    afford(NOTICEABLE)
}

/// Refuses a job that is about to take `bytes` more than is left.
#[inline]
pub fn afford(bytes: u64) -> Result<()> {
    if bytes < NOTICEABLE {
        return Ok(());
    }
    let needed = usage().plus(bytes);
    if needed.is_past_budget() {
        return Err(needed.refusal());
    }
    Ok(())
}

/// Whether a growing collection should be enlarged now, so that it will not double unasked.
#[inline]
pub(crate) fn is_nearly_full(len: usize, capacity: usize) -> bool {
    capacity - len < len / 16
}

/// Keeps room in a growing list. To be called before each sixteenth of its length is added.
#[inline]
pub(crate) fn keep_room<T>(list: &mut Vec<T>) -> Result<()> {
    if is_nearly_full(list.len(), list.capacity()) {
        let capacity = list.len() + list.len() / 2;
        afford((capacity - list.capacity()) as u64 * size_of::<T>() as u64)?;
        list.reserve_exact(capacity - list.len());
    }
    Ok(())
}

/// This allocates nothing, as it may be written when no memory is left.
impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded apart, so that the two never look equal.
        let (unit, name) = match self.budget {
            ..10_000_000_000 => (1_000_000, "MB"),
            _ => (1_000_000_000, "GB"),
        };
        write!(
            f,
            "this job needs about {} {name} of memory or more, past the budget of {} {name}",
            self.taken.div_ceil(unit),
            self.budget / unit
        )
    }
}

impl Usage {
    /// With `bytes` more taken.
    #[must_use]
    pub fn plus(self, bytes: u64) -> Self {
        Self {
            taken: self.taken.saturating_add(bytes),
            ..self
        }
    }

    /// Whether more is taken than may be.
    pub fn is_past_budget(self) -> bool {
        self.taken > self.budget
    }

    #[cold]
    pub(crate) fn refusal(self) -> Error {
        Error::limit(self.to_string()).hint(
            "ask about a smaller game or fewer turns, or if the machine has more, allow it with",
            Hint::Memory,
        )
    }
}
