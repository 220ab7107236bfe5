//! Numbers the states in the order that their names turn up.

use foldhash::HashMap;

use super::value::integer;
use crate::limits;

/// Bytes of a name that is kept in the hash table itself, with one more for its length.
const SHORT: usize = 11;
const UNSEEN: u32 = u32::MAX;

/// A look-up among a million names costs what its cache misses do, so integers index an array and
/// short names need no pointer followed.
#[derive(Debug, Default)]
pub struct Numbering {
    pub names: Vec<String>,
    integers: Vec<u32>,
    short: HashMap<[u8; SHORT + 1], u32>,
    long: HashMap<Box<str>, u32>,
}

/// A name, in the form that it is looked up by.
enum Key<'a> {
    Integer(usize),
    Short([u8; SHORT + 1]),
    Long(&'a str),
}

impl<'a> Key<'a> {
    #[inline]
    fn of(name: &'a str) -> Self {
        match integer(name) {
            // `07` is another name than `7`.
            Some(index @ ..=limits::STATES) if name == "0" || !name.starts_with('0') => Self::Integer(index as usize),
            _ if name.len() <= SHORT => {
                let mut key = [name.len() as u8; SHORT + 1];
                key[..name.len()].copy_from_slice(name.as_bytes());
                Self::Short(key)
            }
            _ => Self::Long(name),
        }
    }
}

impl Numbering {
    #[inline]
    fn find(&self, key: &Key) -> Option<usize> {
        let state = match key {
            Key::Integer(index) => self.integers.get(*index),
            Key::Short(key) => self.short.get(key),
            Key::Long(name) => self.long.get(*name),
        };
        state.filter(|&&state| state != UNSEEN).map(|&state| state as usize)
    }

    pub fn state(&mut self, name: &str) -> usize {
        let key = Key::of(name);
        self.find(&key).unwrap_or_else(|| {
            let state = self.names.len();
            match key {
                Key::Integer(index) => {
                    self.integers.resize(self.integers.len().max(index + 1), UNSEEN);
                    self.integers[index] = state as u32;
                }
                Key::Short(key) => _ = self.short.insert(key, state as u32),
                Key::Long(name) => _ = self.long.insert(name.into(), state as u32),
            }
            self.names.push(name.into());
            state
        })
    }

    /// Numbers many names. The known ones are found first, in a loop so tight that misses overlap.
    pub fn states<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let keyed: Vec<_> = names.map(|name| (name, Key::of(name))).collect();
        let known: Vec<_> = keyed.iter().map(|(_, key)| self.find(key)).collect();
        known.into_iter().zip(keyed).map(|(state, (name, _))| state.unwrap_or_else(|| self.state(name))).collect()
    }
}
