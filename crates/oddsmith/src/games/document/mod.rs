//! A TOML game file as a tree that remembers where each part was written, with settings laid over
//! it.

mod setting;
mod syntax;

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::{Error, Fraction, Hint, Result, cost, excerpt, limits, memory};

/// Where something was written.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    source: &'a str,
    /// The part of `source` that is meant.
    pub written: &'a str,
    pub is_setting: bool,
}

impl Location<'_> {
    /// Gives `error` this place.
    pub fn mark(self, error: Error) -> Error {
        self.mark_part(error, self.written)
    }

    /// Gives `error` the place of `part`, a slice of what was written.
    pub fn mark_part(self, error: Error, part: &str) -> Error {
        let error = error.at_part(self.source, part);
        if self.is_setting {
            error.in_setting()
        } else {
            error
        }
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        self.mark(Error::input(message))
    }

    /// An error about what was already given at `first`.
    fn repeats(self, first: Location, message: String) -> Error {
        let error = self.error(message);
        if std::ptr::eq(self.source, first.source) {
            error.also_at(self.source, first.written, "first given here")
        } else {
            error
        }
    }
}

pub(crate) struct Node<'a> {
    pub value: Content<'a>,
    pub place: Location<'a>,
}

pub(crate) enum Content<'a> {
    /// A string's contents, or a number or the like as it was written.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Table(Vec<Member<'a>>),
    /// What a setting leaves under `[squares]` in place of an action. Only the reader of races can
    /// tell which lists and ranges name the same squares. `had_entry` if one had just this key.
    Removed {
        had_entry: bool,
    },
}

pub(crate) struct Member<'a> {
    pub key: Cow<'a, str>,
    pub place: Location<'a>,
    pub node: Node<'a>,
}

impl Member<'_> {
    pub fn name(&self) -> String {
        self.key.trim().to_owned()
    }
}

/// Reads `text`, and then applies each `KEY=VALUE` of `settings`.
pub(crate) fn parse<'a>(text: &'a str, settings: &'a [String]) -> Result<Node<'a>> {
    limits::check(
        text.len() as u64,
        limits::GAME_FILE_BYTES,
        "bytes in a game file",
    )?;
    memory::afford(text.len() as u64 * cost::PARSED_BYTES_PER_BYTE)?;
    let mut root = syntax::file(text.trim_start_matches('\u{feff}'))?;
    settings.iter().try_for_each(|setting| root.set(setting))?;
    Ok(root)
}

fn same_key(a: &str, b: &str) -> bool {
    let letters = |key: &'_ str| key.to_lowercase().replace([' ', '_'], "");
    a.eq_ignore_ascii_case(b)
        || (a.len() != b.len() && a.contains([' ', '_']) && letters(a) == letters(b))
}

impl<'a> Node<'a> {
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Content::Text(text) => Ok(text.trim()),
            _ => Err(self
                .place
                .error("one value is needed here, not a list or a table")),
        }
    }

    pub fn list(&self) -> Result<&[Self]> {
        match &self.value {
            Content::List(items) => Ok(items),
            _ => Err(self
                .place
                .error("a list is needed here")
                .help("write it like [1, 2, 3]")),
        }
    }

    pub fn entries(&self) -> Result<&[Member<'a>]> {
        match &self.value {
            Content::Table(entries) => Ok(entries),
            _ => Err(self
                .place
                .error("a table is needed here")
                .help("write a [heading], and `key = value` lines under it")),
        }
    }

    /// The values of a table under each of `keys`, in any letter case. Any other key is an error.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Self>; N]> {
        let mut fields = [None; N];
        for Member { key, place, node } in self.entries()? {
            let unknown = || match place.error(format!("unknown key `{}`", excerpt(key))) {
                error if key.parse::<u32>().is_ok() && keys.contains(&"squares") => {
                    error.help(format!("put it under [squares], or set squares.{key}"))
                }
                error if key == "players" => {
                    error.hint("give the players with the question:", Hint::Players(None))
                }
                error => error.suggest(key, keys),
            };
            let index = keys
                .iter()
                .position(|known| same_key(key, known))
                .ok_or_else(unknown)?;
            if let Some(first) = fields[index].replace(node) {
                return Err(place.repeats(first.place, format!("`{key}` is given twice")));
            }
        }
        Ok(fields)
    }

    /// Whether it is a table with one of `keys`.
    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.entries().is_ok_and(|entries| {
            entries
                .iter()
                .any(|entry| keys.iter().any(|key| same_key(&entry.key, key)))
        })
    }

    /// Reads the text with `read`, whose errors are about this place.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(self.text()?).map_err(|error| self.place.mark(error))
    }

    /// A number, whose bytes are added to `spent`.
    pub fn fraction(&self, spent: &mut u64) -> Result<Fraction> {
        self.read(|text| {
            text.parse::<Fraction>()
                .and_then(|number| number.charge(1, spent).map(|()| number))
        })
    }

    pub fn whole(&self, what: &str, range: RangeInclusive<u64>) -> Result<u32> {
        self.read(|text| whole(text, what, range))
    }

    /// The value that goes with the word that was written.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.read(|text| {
            let words = text.split([' ', '-', '_']).collect::<String>();
            let chosen = choices
                .iter()
                .find(|(word, _)| same_key(word, &words))
                .map(|&(_, value)| value);
            chosen.ok_or_else(|| {
                Error::input(format!("`{}` is no choice for {what}", excerpt(text)))
                    .suggest(text, choices.iter().map(|c| c.0))
            })
        })
    }
}

/// The entries of a table that may be left out.
pub(crate) fn entries<'n, 'a>(table: Option<&'n Node<'a>>) -> Result<&'n [Member<'a>]> {
    table.map_or(Ok(&[]), Node::entries)
}

/// A whole number in `range`, which ends within a `u32`.
pub(crate) fn whole(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u32> {
    let value = text
        .trim()
        .parse::<u64>()
        .ok()
        .filter(|value| range.contains(value));
    value.map(|value| value as u32).ok_or_else(|| {
        let (low, high) = range.into_inner();
        Error::input(format!(
            "{what} must be a whole number from {low} to {high}, not `{}`",
            excerpt(text.trim())
        ))
    })
}
