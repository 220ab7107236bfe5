//! Answers with their names, in no particular format.

use std::collections::BTreeMap;

use oddsmith::Number;

/// All that one command found out.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// What it is about.
    pub title: String,
    /// The rules and the unit as they were understood.
    pub rules: Vec<String>,
    /// The answers, in the order to show them.
    pub entries: Vec<Entry>,
    /// Remarks that are no answers, such as what was left out.
    pub notes: Vec<String>,
}

/// One answer.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name for programs.
    pub key: &'static str,
    /// Its name for people.
    pub label: String,
    /// The answer.
    pub value: Value,
}

/// The shapes that answers take.
#[derive(Clone, Debug)]
pub enum Value {
    /// A number that is exact or has proven bounds.
    Number(Number),
    /// A whole number, if there is one.
    Count(Option<u64>),
    /// A figure that is not known, or has no meaning.
    Missing,
    /// A figure from a simulation, which is not proven.
    Estimate(f64),
    /// Words.
    Text(String),
    /// Which figure a row of a table is about.
    Term {
        /// Its name for programs, such as `mean` or `slots.3`.
        key: String,
        /// Its name for people.
        label: String,
    },
    /// Names in order, and what people see between them.
    List(Vec<String>, &'static str),
    /// A number for each turn, square, slot or the like.
    Series(Series),
    /// Rows of a table, each with its own entries.
    Records(Vec<Vec<Entry>>),
    /// The same, of which people see only the first so many.
    LongRecords(Vec<Vec<Entry>>, usize),
}

/// A number for each of some things.
#[derive(Clone, Debug)]
pub struct Series {
    /// What the things are, such as `square`.
    pub index: &'static str,
    /// The name of each.
    pub names: Vec<String>,
    /// Whether programs get the numbers by name, and not as an array.
    pub is_keyed: bool,
    /// The number of each.
    pub numbers: Vec<Number>,
    /// Words for people beside some of the names, by place.
    pub remarks: BTreeMap<usize, String>,
    /// How people see them.
    pub look: Look,
}

/// How people see a [`Series`]. Programs always get all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Every number in full, with a bar.
    Full,
    /// Bars with short numbers.
    Chart,
    /// Only this many of the largest.
    Largest(usize),
}

impl Series {
    /// Numbers for the things `first`, `first + 1` and so on.
    pub fn counted(index: &'static str, first: usize, numbers: Vec<Number>) -> Self {
        let names = (first..first + numbers.len()).map(|name| name.to_string()).collect();
        Self { index, names, is_keyed: false, numbers, remarks: BTreeMap::new(), look: Look::Full }
    }

    /// Numbers by name.
    pub fn keyed(index: &'static str, pairs: impl IntoIterator<Item = (String, Number)>) -> Self {
        let (names, numbers) = pairs.into_iter().unzip();
        Self { index, names, is_keyed: true, numbers, remarks: BTreeMap::new(), look: Look::Full }
    }

    /// The same, shown another way.
    #[must_use]
    pub fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// The name at a place, with any remark.
    pub fn caption(&self, place: usize) -> String {
        let name = &self.names[place];
        self.remarks.get(&place).map_or_else(|| name.clone(), |remark| format!("{name} ({remark})"))
    }

    /// The places of the numbers that people see, in the order they see them.
    pub fn shown(&self) -> Vec<usize> {
        self.shown_as(self.look)
    }

    /// The same, for another look than its own.
    pub(crate) fn shown_as(&self, look: Look) -> Vec<usize> {
        let mut places = Vec::from_iter(0..self.numbers.len());
        if let Look::Largest(count) = look {
            places = crate::ask::rank::descending(&self.numbers);
            places.retain(|&place| self.numbers[place] != Number::ZERO);
            places.truncate(count);
        }
        places
    }
}

impl Value {
    /// Whether it fits in one cell of a table.
    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Series(_) | Self::Records(_) | Self::LongRecords(..))
    }

    /// How people read it, unless it holds numbers that are exact or bounded.
    pub(crate) fn words(&self) -> Option<String> {
        Some(match self {
            Self::Count(count) => count.map_or("none".into(), |count| count.to_string()),
            Self::Missing => "n/a".into(),
            Self::Estimate(value) if *value != 0.0 && value.abs() < 1e-4 => format!("{value:.2e}"),
            Self::Estimate(value) => format!("{value:.5}"),
            Self::Text(text) | Self::Term { label: text, .. } => text.clone(),
            Self::List(names, between) if names.len() > 20 => {
                let (first, last) = (names[..12].join(between), names[names.len() - 2..].join(between));
                format!("{first}{between}… {} more …{between}{last}", names.len() - 14)
            }
            Self::List(names, _) if names.is_empty() => "none".into(),
            Self::List(names, between) => names.join(between),
            Self::Number(_) | Self::Series(_) | Self::Records(_) | Self::LongRecords(..) => return None,
        })
    }

    /// Its size, if it is a number or a count.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Count(count) => count.map(|count| Number::Exact(count.into())),
            _ => None,
        }
    }
}

macro_rules! values {
    ($($source:ty => $make:expr),*) => {
        $(impl From<$source> for Value {
            fn from(source: $source) -> Self { $make(source) }
        })*
    };
}
values!(
    Number => Self::Number,
    Option<Number> => |number: Option<Number>| number.map_or(Self::Count(None), Self::Number),
    Option<u64> => Self::Count,
    usize => |count| Self::Count(Some(count as u64)),
    String => Self::Text,
    Series => Self::Series,
    Vec<Vec<Entry>> => Self::Records
);

impl Entry {
    /// An answer with its two names.
    pub fn new(key: &'static str, label: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { key, label: label.into(), value: value.into() }
    }

    /// The first entry with each key in `records`: the columns of their table.
    pub(crate) fn columns(records: &[Vec<Self>]) -> Vec<&Self> {
        let mut columns = Vec::<&Self>::new();
        for entry in records.iter().flatten() {
            if columns.iter().all(|column| column.key != entry.key) {
                columns.push(entry);
            }
        }
        columns
    }
}

impl Report {
    /// Adds an answer, in place of any with the same key.
    pub fn add(&mut self, key: &'static str, label: impl Into<String>, value: impl Into<Value>) {
        self.entries.retain(|entry| entry.key != key);
        self.entries.push(Entry::new(key, label, value));
    }

    /// The answer with this key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }
}
