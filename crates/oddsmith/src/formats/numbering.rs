//! Numbers the states in the order that their names turn up.

use foldhash::HashMap;

use super::spelling::composed;
use super::value::integer;
use crate::limits;

/// Bytes of a name that is kept in the hash table itself, after a 1 that marks its start.
const SHORT: usize = 11;
const UNSEEN: u32 = u32::MAX;

/// A look-up among a million names costs what its cache misses do, so names like `123` or `s123`
/// index an array, and other short ones need no pointer followed.
#[derive(Debug, Default)]
pub struct Numbering {
    pub names: Vec<String>,
    /// What comes before the digits, in the first name that ends in any.
    prefix: Option<Box<str>>,
    integers: Vec<u32>,
    short: HashMap<[u32; 3], u32>,
    long: HashMap<Box<str>, u32>,
}

/// A name, in the form that it is looked up by.
enum Key<'a> {
    Integer(usize),
    Short([u32; 3]),
    Long(&'a str),
}

impl Numbering {
    #[inline(always)]
    fn key<'a>(&mut self, name: &'a str) -> Key<'a> {
        if self.prefix.is_none() && name.ends_with(|c: char| c.is_ascii_digit()) {
            self.prefix = Some(name.trim_end_matches(|c: char| c.is_ascii_digit()).into());
        }
        let prefix = self.prefix.as_deref().unwrap_or("");
        // A call to compare memory costs more than these few bytes do.
        let has_prefix = prefix.bytes().zip(name.bytes()).all(|(a, b)| a == b);
        let digits = name
            .get(prefix.len()..)
            .filter(|_| has_prefix)
            .unwrap_or("");
        match integer(digits) {
            // `07` is another name than `7`.
            Some(index @ ..=limits::FILE_STATES) if digits == "0" || !digits.starts_with('0') => {
                Key::Integer(index as usize)
            }
            _ if name.len() <= SHORT => {
                let packed = name
                    .bytes()
                    .fold(1u128, |packed, byte| packed << 8 | u128::from(byte));
                Key::Short([0, 32, 64].map(|shift| (packed >> shift) as u32))
            }
            _ => Key::Long(name),
        }
    }

    #[inline(always)]
    fn find(&self, key: &Key) -> Option<usize> {
        let state = match key {
            Key::Integer(index) => self.integers.get(*index),
            Key::Short(key) => self.short.get(key),
            Key::Long(name) => self.long.get(*name),
        };
        state
            .filter(|&&state| state != UNSEEN)
            .map(|&state| state as usize)
    }

    pub fn state(&mut self, name: &str) -> usize {
        let name = &*composed(name);
        let key = self.key(name);
        self.find(&key).unwrap_or_else(|| {
            let state = self.names.len();
            match key {
                Key::Integer(index) => {
                    self.integers
                        .resize(self.integers.len().max(index + 1), UNSEEN);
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
        let keyed: Vec<_> = names.map(|name| (name, self.key(name))).collect();
        let known: Vec<_> = keyed.iter().map(|(_, key)| self.find(key)).collect();
        known
            .into_iter()
            .zip(keyed)
            .map(|(state, (name, _))| state.unwrap_or_else(|| self.state(name)))
            .collect()
    }
}
