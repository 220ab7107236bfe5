//! A column of natural numbers that costs a word each until one needs more.

use dashu_int::UBig;

#[derive(Clone, Debug)]
pub(crate) enum Naturals {
    Words(Vec<u64>),
    Big(Vec<UBig>),
}

impl Naturals {
    #[inline]
    pub fn get(&self, index: usize) -> UBig {
        match self {
            Self::Words(words) => words[index].into(),
            Self::Big(values) => values[index].clone(),
        }
    }

    pub fn words(&self) -> Option<&[u64]> {
        if let Self::Words(words) = self { Some(words) } else { None }
    }

    #[inline]
    pub fn push_word(&mut self, word: u64) {
        match self {
            Self::Words(words) => words.push(word),
            Self::Big(values) => values.push(word.into()),
        }
    }

    #[inline]
    pub fn push(&mut self, value: UBig) {
        match (u64::try_from(&value), &mut *self) {
            (Ok(word), _) => self.push_word(word),
            (_, Self::Big(values)) => values.push(value),
            (_, Self::Words(words)) => {
                *self = Self::Big(words.iter().map(|&word| word.into()).chain([value]).collect())
            }
        }
    }
}
