//! Numbers the states in the order that their names turn up.

use foldhash::HashMap;

use super::value::integer;
use crate::limits;

/// Bytes of a name that is kept in the hash table itself, with one more for its length.
const SHORT: usize = 11;

/// A look-up among a million names costs what its cache misses do, so integers index an array and
/// short names need no pointer followed.
#[derive(Debug, Default)]
pub struct Numbering {
    pub names: Vec<String>,
    integers: Vec<u32>,
    short: HashMap<[u8; SHORT + 1], u32>,
    long: HashMap<Box<str>, u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Numbering {
    #[inline]
    pub fn state(&mut self, name: &str) -> usize {
        // `07` is another name than `7`.
        let index = integer(name).filter(|&index| index <= limits::STATES && (name == "0" || !name.starts_with('0')));
        let slot = if let Some(index) = index.map(|index| index as usize) {
            if index >= self.integers.len() {
                self.integers.resize(index + 1, UNSEEN);
            }
            &mut self.integers[index]
        } else if name.len() <= SHORT {
            let mut key = [name.len() as u8; SHORT + 1];
            key[..name.len()].copy_from_slice(name.as_bytes());
            self.short.entry(key).or_insert(UNSEEN)
        } else if let Some(&state) = self.long.get(name) {
            return state as usize;
        } else {
            self.long.entry(name.into()).or_insert(UNSEEN)
        };
        if *slot == UNSEEN {
            *slot = self.names.len() as u32;
            self.names.push(name.into());
        }
        *slot as usize
    }
}
