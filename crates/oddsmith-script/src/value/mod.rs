//! Python's values. Each is two words that can be copied: what never changes lies once in the
//! [`Pool`], and the rest in the [`Heap`].

mod heap;
mod pool;

pub use self::heap::{Heap, Kind};
pub use self::pool::{Pool, Rank};

/// An index into the pool, the heap, or one of the program's tables.
pub type Id = u32;

/// A variable or an attribute, as something that a state may keep or forget.
pub type Place = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// In a variable that has no value, and for an argument that was left out.
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    /// An `int` that is too large for a word.
    Big(Id),
    /// A `float`, which is exact here.
    Float(Id),
    Fraction(Id),
    Infinity {
        is_negative: bool,
    },
    Str(Id),
    /// One that holds only constants. Others are objects.
    Tuple(Id),
    /// Its start, stop and step are a tuple.
    Range(Id),
    Native(Id),
    Object(Id),
    /// A card of a shuffled deck, a die or an array's item, which is drawn when it is first looked at.
    Hidden(Id),
    /// A linear function of a draw from an interval.
    Uniform(Id),
    /// A linear function of numbers that the state has forgotten.
    Counter(Id),
    /// A string that the state has forgotten.
    Untold(Place),
}

impl Value {
    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    /// The value of an argument that may have been left out or given as `None`.
    pub fn given(self) -> Option<Self> {
        (!matches!(self, Self::Unbound | Self::None)).then_some(self)
    }

    /// The value of an argument, or `default` if it was left out.
    pub fn or(self, default: Self) -> Self {
        if self == Self::Unbound { default } else { self }
    }

    /// For the indexes and sizes that the machine itself keeps in objects.
    pub fn word(self) -> i64 {
        match self {
            Self::Int(word) => word,
            _ => unreachable!("the machine wrote a word here"),
        }
    }

    /// The object that it stands on.
    pub fn object(self) -> Option<Id> {
        match self {
            Self::Object(id) | Self::Hidden(id) | Self::Uniform(id) | Self::Counter(id) => Some(id),
            _ => None,
        }
    }
}
