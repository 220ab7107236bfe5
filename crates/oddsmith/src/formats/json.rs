//! PyDTMC's JSON: a list of `{"state_from", "state_to", "probability"}`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::value::RawValue;

use super::table::Role;
use super::text::{Text, state_name};
use super::value::Value;
use super::{Edges, Model, Reading};
use crate::{Error, Result};

const SHAPE: &str = r#"write a list like [{"state_from": "a", "state_to": "b", "probability": 0.5}]"#;

pub fn is_like(text: Text) -> bool {
    text.0.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}

pub fn read(text: Text, reading: &Reading) -> Result<Model> {
    // Raw values keep the digits of a number, and their place in the text.
    let items: Vec<&RawValue> = serde_json::from_str(text.0).map_err(|cause| malformed(text, text.0, &cause))?;
    let (mut edges, mut roles) = (Edges::new(), HashMap::default());
    for item in items.iter().map(|item| item.get()) {
        let fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(item).map_err(|cause| malformed(text, item, &cause))?;
        // Every item has the same few keys, so each key's role is worked out once.
        let with_role = |(key, raw)| (*roles.entry(key).or_insert_with_key(|key: &String| Role::of(key)), raw);
        let fields: Vec<(_, &RawValue)> = fields.into_iter().map(with_role).collect();
        let field = |role: Role, key: &str| {
            let mut found = fields.iter().filter(|field| field.0 == Some(role)).map(|(_, raw)| raw.get());
            match (found.next(), found.next()) {
                (Some(raw), None) => scalar(text, raw).map(|value| (raw, value)),
                _ => Err(text.error(item, format!("a transition needs one `{key}`")).help(SHAPE)),
            }
        };
        let mut state = |role, key| {
            field(role, key).and_then(|(raw, name)| text.at(raw, state_name(&name).map(|name| edges.state(name))))
        };
        let (from, to) = (state(Role::From, "state_from")?, state(Role::To, "state_to")?);
        let (raw, chance) = field(Role::Chance, "probability")?;
        text.at(raw, Value::parse(&chance).and_then(|chance| edges.push(from, to, chance, text.place(item))))?;
    }
    edges.finish_at(reading, |error, place| text.locate(error, place))
}

/// The content of a string, or the text of a number.
fn scalar<'a>(text: Text, raw: &'a str) -> Result<Cow<'a, str>> {
    match raw.bytes().next() {
        Some(b'"') if !raw.contains('\\') => Ok(raw[1..raw.len() - 1].into()),
        Some(b'"') => serde_json::from_str(raw).map(Cow::Owned).map_err(|cause| malformed(text, raw, &cause)),
        Some(b'-' | b'0'..=b'9') => Ok(raw.into()),
        _ => Err(text.expected("a string or a number", raw)),
    }
}

/// Places a failure to parse `part`.
fn malformed(text: Text, part: &str, cause: &serde_json::Error) -> Error {
    let above: usize = part.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.place(part) as usize + above + cause.column().saturating_sub(1);
    let (message, help) = match cause {
        _ if cause.is_eof() => ("the JSON ends early", "is the file cut off?"),
        _ if cause.is_data() => ("the JSON is not a list of transitions", SHAPE),
        _ => ("the JSON is malformed", SHAPE),
    };
    Error::input(message).help(help).at(text.0, offset..offset + 1)
}
