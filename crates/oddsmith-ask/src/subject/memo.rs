//! The last few things that were worked out.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use oddsmith::Result;

/// Each may hold a large chain's factors, so a loop over all starts must not keep them all.
const KEPT: usize = 4;

#[derive(Debug)]
pub(super) struct Memo<K, V>(Mutex<VecDeque<(K, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    /// The value for `key`. `make` runs without the lock, so other threads need not wait for it.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = kept().iter().find(|(known, _)| *known == key) {
            return Ok(value.clone());
        }
        let value = make()?;
        let mut kept = kept();
        kept.truncate(KEPT - 1);
        kept.push_front((key, value.clone()));
        Ok(value)
    }
}
