//! Numbers, strings and tuples, each stored once. So a state names them by their index.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use oddsmith::{Fraction, IBig};

use super::{Id, Value};

#[derive(Default)]
pub struct Pool {
    numbers: IndexSet<Fraction, FixedState>,
    strings: IndexSet<Rc<str>, FixedState>,
    tuples: IndexSet<Box<[Value]>, FixedState>,
}

/// The types of number. A sum has the higher of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    Int,
    Fraction,
    Float,
}

impl Value {
    /// The type of a finite number whose value is known.
    pub fn rank(self) -> Option<Rank> {
        match self {
            Self::Bool(_) | Self::Int(_) | Self::Big(_) => Some(Rank::Int),
            Self::Fraction(_) => Some(Rank::Fraction),
            Self::Float(_) => Some(Rank::Float),
            _ => None,
        }
    }
}

impl Pool {
    /// The values that it holds.
    pub fn len(&self) -> usize {
        self.numbers.len() + self.strings.len() + self.tuples.len()
    }

    pub fn name(&mut self, text: &str) -> Id {
        let known = self.strings.get_index_of(text);
        known.unwrap_or_else(|| self.strings.insert_full(text.into()).0) as Id
    }

    pub fn known_name(&self, text: &str) -> Option<Id> {
        Some(self.strings.get_index_of(text)? as Id)
    }

    pub fn string(&mut self, text: &str) -> Value {
        Value::Str(self.name(text))
    }

    pub fn text(&self, id: Id) -> &Rc<str> {
        &self.strings[id as usize]
    }

    pub fn tuple(&mut self, items: &[Value]) -> Id {
        let known = self.tuples.get_index_of(items);
        known.unwrap_or_else(|| self.tuples.insert_full(items.into()).0) as Id
    }

    pub fn items(&self, id: Id) -> &[Value] {
        &self.tuples[id as usize]
    }

    /// With [`Rank::Int`], `value` must be whole.
    pub fn number(&mut self, rank: Rank, value: Fraction) -> Value {
        let wrap = match (rank, i64::try_from(value.numerator())) {
            (Rank::Int, Ok(word)) => return Value::Int(word),
            (Rank::Int, _) => Value::Big,
            (Rank::Fraction, _) => Value::Fraction,
            (Rank::Float, _) => Value::Float,
        };
        wrap(self.numbers.insert_full(value).0 as Id)
    }

    pub fn int(&mut self, value: impl Into<IBig>) -> Value {
        self.number(Rank::Int, value.into().into())
    }

    pub fn float(&mut self, value: Fraction) -> Value {
        self.number(Rank::Float, value)
    }

    /// The value of anything that has a [rank](Value::rank).
    pub fn fraction(&self, number: Value) -> Cow<'_, Fraction> {
        match number {
            Value::Bool(truth) => Cow::Owned(u8::from(truth).into()),
            Value::Int(word) => Cow::Owned(word.into()),
            Value::Big(id) | Value::Float(id) | Value::Fraction(id) => {
                Cow::Borrowed(&self.numbers[id as usize])
            }
            _ => unreachable!("it has a rank"),
        }
    }
}
