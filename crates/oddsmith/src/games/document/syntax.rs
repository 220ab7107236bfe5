//! From TOML to the tree, with advice on what is not TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Content, Location, Member, Node};
use crate::{Error, Result, excerpt};

pub fn file(text: &str) -> Result<Node<'_>> {
    let table = DeTable::parse(text).map_err(|cause| {
        let span = cause.span().unwrap_or_default();
        // The parser has this limit, and tells it only in words.
        let error = match cause.message() {
            message if message.contains("recursion") => {
                Error::limit("the nesting is past the limit of 80 levels")
            }
            message => Error::input(message).help(mend(text, span.start)),
        };
        error.at(text, span)
    })?;
    let whole = Location {
        source: text,
        written: text,
        is_setting: false,
    };
    Ok(convert(
        Spanned::new(0..0, DeValue::Table(table.into_inner())),
        whole,
    ))
}

/// What is written at `place`. Anything that is not TOML is text, so that the shell's quotes are
/// enough.
pub fn value(place: Location<'_>) -> Node<'_> {
    let bare = |_| Node {
        value: Content::Text(place.written.into()),
        place,
    };
    DeValue::parse(place.written).map_or_else(bare, |parsed| convert(parsed, place))
}

/// What would most likely make TOML of the line that holds `position`.
fn mend(text: &str, position: usize) -> String {
    let start = text[..text.floor_char_boundary(position)]
        .rfind('\n')
        .map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let quoted = |part: &str, is_plain: bool| {
        if is_plain {
            excerpt(part)
        } else {
            format!(
                "\"{}\"",
                excerpt(part.trim_matches(['“', '”', '"', '‘', '’']))
            )
        }
    };
    let mended = line
        .split_once('=')
        .map(|(key, value)| (key.trim(), value.split('#').next().unwrap_or(value).trim()))
        .and_then(|(key, value)| {
            let is_key = DeTable::parse(&format!("{key} = 0")).is_ok();
            let is_value = value.starts_with(['[', '{']) || DeValue::parse(value).is_ok();
            (!is_key || !is_value).then(|| {
                format!(
                    "write {} = {}",
                    quoted(key, is_key),
                    quoted(value, is_value)
                )
            })
        });
    match line
        .chars()
        .find(|&c| c.is_whitespace() && !matches!(c, ' ' | '\t'))
    {
        Some(space) => format!(
            "the line holds the invisible character {}; type it again",
            space.escape_unicode()
        ),
        None => mended.unwrap_or_else(|| {
            "a game file is TOML: one `key = value` a line, and each key once".into()
        }),
    }
}

/// `parsed` is where the text that gave `value` stands.
fn convert<'a>(value: Spanned<DeValue<'a>>, parsed: Location<'a>) -> Node<'a> {
    let within = |span| Location {
        written: parsed.written.get(span).unwrap_or(parsed.written),
        ..parsed
    };
    let place = within(value.span());
    let value = match value.into_inner() {
        DeValue::String(text) => Content::Text(text),
        DeValue::Array(items) => Content::List(
            items
                .into_iter()
                .map(|item| convert(item, parsed))
                .collect(),
        ),
        DeValue::Table(table) => Content::Table(
            (table.into_iter())
                .map(|(key, value)| Member {
                    place: within(key.span()),
                    key: key.into_inner(),
                    node: convert(value, parsed),
                })
                .collect(),
        ),
        _ if place.written.contains('_') => Content::Text(place.written.replace('_', "").into()),
        _ => Content::Text(place.written.into()),
    };
    Node { value, place }
}
