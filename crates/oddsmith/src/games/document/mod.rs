//! A TOML game file as a tree that remembers where each part was written, with settings laid over it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Fraction, Result, excerpt, limits};

/// Where something was written.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    source: &'a str,
    /// The part of `source` that is meant.
    pub written: &'a str,
    pub is_setting: bool,
}

impl Place<'_> {
    /// Gives `error` this place.
    pub fn mark(self, error: Error) -> Error {
        self.mark_part(error, self.written)
    }

    /// Gives `error` the place of `part`, a slice of what was written.
    pub fn mark_part(self, error: Error, part: &str) -> Error {
        let error = error.at_part(self.source, part);
        if self.is_setting { error.in_file("--set") } else { error }
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        self.mark(Error::input(message))
    }
}

pub(super) struct Node<'a> {
    pub value: Value<'a>,
    pub place: Place<'a>,
}

pub(super) enum Value<'a> {
    /// A string's contents, or a number or the like as it was written.
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Table(Vec<Entry<'a>>),
}

pub(super) struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub place: Place<'a>,
    pub node: Node<'a>,
}

/// Reads `text`, and then applies each `KEY=VALUE` of `settings`.
pub(super) fn parse<'a>(text: &'a str, settings: &'a [String]) -> Result<Node<'a>> {
    limits::check(text.len() as u64, limits::GAME_FILE_BYTES, "bytes in a game file")?;
    let text = text.trim_start_matches('\u{feff}');
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        Error::input(error.message().to_owned()).help(mend(text, span.start)).at(text, span)
    })?;
    let whole = Place { source: text, written: text, is_setting: false };
    let mut root = convert(Spanned::new(0..0, DeValue::Table(table.into_inner())), whole);
    settings.iter().try_for_each(|setting| root.set(setting))?;
    Ok(root)
}

/// What would most likely make TOML of the line that holds `position`.
fn mend(text: &str, position: usize) -> String {
    let start = text[..text.floor_char_boundary(position)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let quoted = |part: &str, is_plain: bool| {
        if is_plain {
            excerpt(part)
        } else {
            format!("\"{}\"", excerpt(part.trim_matches(['“', '”', '"', '‘', '’'])))
        }
    };
    let mended = line
        .split_once('=')
        .map(|(key, value)| (key.trim(), value.split('#').next().unwrap_or(value).trim()))
        .and_then(|(key, value)| {
            let (is_key, is_value) = (
                DeTable::parse(&format!("{key} = 0")).is_ok(),
                value.starts_with(['[', '{']) || DeValue::parse(value).is_ok(),
            );
            (!is_key || !is_value).then(|| format!("write {} = {}", quoted(key, is_key), quoted(value, is_value)))
        });
    match line.chars().find(|&c| c.is_whitespace() && !matches!(c, ' ' | '\t')) {
        Some(space) => format!("the line holds the invisible character {}; type it again", space.escape_unicode()),
        None => mended.unwrap_or_else(|| "a game file is TOML: one `key = value` a line, and each key once".into()),
    }
}

/// `parsed` is where the text that gave `value` stands.
fn convert<'a>(value: Spanned<DeValue<'a>>, parsed: Place<'a>) -> Node<'a> {
    let within = |span| Place { written: parsed.written.get(span).unwrap_or(parsed.written), ..parsed };
    let place = within(value.span());
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text),
        DeValue::Array(items) => Value::List(items.into_iter().map(|item| convert(item, parsed)).collect()),
        DeValue::Table(table) => Value::Table(
            (table.into_iter())
                .map(|(key, value)| Entry {
                    place: within(key.span()),
                    key: key.into_inner(),
                    node: convert(value, parsed),
                })
                .collect(),
        ),
        _ if place.written.contains('_') => Value::Text(place.written.replace('_', "").into()),
        _ => Value::Text(place.written.into()),
    };
    Node { value, place }
}

fn same_key(a: &str, b: &str) -> bool {
    let letters = |key: &'_ str| key.to_lowercase().replace([' ', '_'], "");
    a.eq_ignore_ascii_case(b) || (a.len() != b.len() && a.contains([' ', '_']) && letters(a) == letters(b))
}

impl<'a> Node<'a> {
    fn set(&mut self, setting: &'a str) -> Result<()> {
        let at = |written: &'a str| Place { source: setting, written: written.trim(), is_setting: true };
        let malformed =
            || at(setting).error("a setting has no `=`").help("write it like roll=2d6 or \"squares.3=to 22\"");
        let (path, value) = setting.split_once('=').ok_or_else(malformed)?;
        limits::check(path.split('.').count() as u64, 8, "levels in a key").map_err(|error| at(path).mark(error))?;
        let (mut node, value, mut keys) = (self, at(value), path.split('.').peekable());
        while let Some(place) = keys.next().map(at) {
            let key = place.written.trim_matches('"');
            let Value::Table(entries) = &mut node.value else {
                return Err(place.error(format!("`{key}` cannot be set, as what comes before it is no table")));
            };
            let found = entries.iter().position(|entry| same_key(&entry.key, key));
            if keys.peek().is_none() {
                let known = || entries.iter().map(|entry| &entry.key);
                if found.is_none() && value.written.is_empty() {
                    return Err(place.error(format!("there is no `{key}` to remove")).suggest(key, known()));
                }
                found.map(|index| entries.remove(index));
                // A value that is not TOML is text, so that the shell's quotes are enough.
                let bare = |_| Node { value: Value::Text(value.written.into()), place: value };
                let node = DeValue::parse(value.written).map_or_else(bare, |parsed| convert(parsed, value));
                entries.extend((!value.written.is_empty()).then(|| Entry { key: key.into(), place, node }));
                break;
            }
            let index = found.unwrap_or_else(|| {
                entries.push(Entry { key: key.into(), place, node: Node { value: Value::Table(Vec::new()), place } });
                entries.len() - 1
            });
            node = &mut entries[index].node;
        }
        Ok(())
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.place.error("one value is needed here, not a list or a table")),
        }
    }

    pub fn list(&self) -> Result<&[Self]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.place.error("a list is needed here").help("write it like [1, 2, 3]")),
        }
    }

    pub fn entries(&self) -> Result<&[Entry<'a>]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self
                .place
                .error("a table is needed here")
                .help("write a [heading], and `key = value` lines under it")),
        }
    }

    /// The values of a table under each of `keys`, in any letter case. Any other key is an error.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Self>; N]> {
        let mut fields = [None; N];
        for Entry { key, place, node } in self.entries()? {
            let unknown = || match place.error(format!("unknown key `{}`", excerpt(key))) {
                error if key.parse::<u32>().is_ok() && keys.contains(&"squares") => {
                    error.help(format!("put it under [squares], or set squares.{key}"))
                }
                error if key == "players" => error.help("give the players with the question: --players N"),
                error => error.suggest(key, keys),
            };
            let index = keys.iter().position(|known| same_key(key, known)).ok_or_else(unknown)?;
            if fields[index].replace(node).is_some() {
                return Err(place.error(format!("`{key}` is given twice")));
            }
        }
        Ok(fields)
    }

    /// Whether it is a table with one of `keys`.
    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.entries().is_ok_and(|entries| entries.iter().any(|entry| keys.iter().any(|key| same_key(&entry.key, key))))
    }

    /// Reads the text with `read`, whose errors are about this place.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(self.text()?).map_err(|error| self.place.mark(error))
    }

    pub fn fraction(&self) -> Result<Fraction> {
        self.read(str::parse)
    }

    pub fn whole(&self, what: &str, range: RangeInclusive<u64>) -> Result<u32> {
        self.read(|text| whole(text, what, range))
    }

    /// The value that goes with the word that was written.
    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        self.read(|text| {
            let words = text.split([' ', '-', '_']).collect::<String>();
            let chosen = choices.iter().find(|(word, _)| same_key(word, &words)).map(|&(_, value)| value);
            chosen.ok_or_else(|| {
                Error::input(format!("`{}` is no choice for {what}", excerpt(text)))
                    .suggest(text, choices.iter().map(|c| c.0))
            })
        })
    }
}

/// The entries of a table that may be left out.
pub(super) fn entries<'n, 'a>(table: Option<&'n Node<'a>>) -> Result<&'n [Entry<'a>]> {
    table.map_or(Ok(&[]), Node::entries)
}

/// A whole number in `range`, which ends within a `u32`.
pub(super) fn whole(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u32> {
    let value = text.trim().parse::<u64>().ok().filter(|value| range.contains(value));
    value.map(|value| value as u32).ok_or_else(|| {
        let (low, high) = range.into_inner();
        Error::input(format!("{what} must be a whole number from {low} to {high}, not `{}`", excerpt(text.trim())))
    })
}
