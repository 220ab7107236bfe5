//! A column of natural numbers, each of which costs a word unless it needs more.

use dashu_int::UBig;

use crate::{Result, memory};

#[derive(Clone, Debug)]
pub(crate) struct Naturals {
    /// A number below [`Self::LARGE`], or that plus a place in `large`.
    pub(super) words: Vec<u64>,
    large: Vec<UBig>,
}

impl Naturals {
    pub const LARGE: u64 = 1 << 63;

    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            words: Vec::with_capacity(capacity),
            large: Vec::new(),
        }
    }

    pub fn zeros(len: usize) -> Self {
        Self {
            words: vec![0; len],
            large: Vec::new(),
        }
    }

    pub(super) fn keep_room(&mut self) -> Result<()> {
        memory::keep_room(&mut self.words)?;
        memory::keep_room(&mut self.large)
    }

    #[inline]
    pub fn get(&self, index: usize) -> UBig {
        let word = self.words[index];
        if word < Self::LARGE {
            word.into()
        } else {
            self.large[(word - Self::LARGE) as usize].clone()
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = UBig> {
        (0..self.words.len()).map(|index| self.get(index))
    }

    /// All the numbers, if none is large.
    pub fn words(&self) -> Option<&[u64]> {
        self.large.is_empty().then_some(&self.words)
    }

    #[inline]
    pub fn push(&mut self, value: UBig) {
        let word = self.word_for(value);
        self.words.push(word);
    }

    pub fn set(&mut self, index: usize, value: UBig) {
        self.words[index] = self.word_for(value);
    }

    #[inline]
    fn word_for(&mut self, value: UBig) -> u64 {
        u64::try_from(&value)
            .ok()
            .filter(|&word| word < Self::LARGE)
            .unwrap_or_else(|| {
                self.large.push(value);
                Self::LARGE + self.large.len() as u64 - 1
            })
    }
}

impl FromIterator<UBig> for Naturals {
    fn from_iter<I: IntoIterator<Item = UBig>>(values: I) -> Self {
        let values = values.into_iter();
        let mut naturals = Self::with_capacity(values.size_hint().0);
        values.for_each(|value| naturals.push(value));
        naturals
    }
}
