//! Two versions of a game side by side, and how figures compare.

use indexmap::IndexMap;
use oddsmith::games::AnyGame;
use oddsmith::{Error, Number, Options, Result};

use super::Inquiry;
use crate::{Entry, Look, Report, Value};

/// Answers `inquiry` about two games, each with its name, and sets the answers beside their differences.
/// `changes` are the settings that made the second, for its title.
pub fn compare(
    games: [(&AnyGame, &str); 2],
    changes: &[String],
    inquiry: &Inquiry,
    options: &Options,
) -> Result<Report> {
    let [(a, name_a), (b, name_b)] = games;
    if std::mem::discriminant(a) != std::mem::discriminant(b) {
        return Err(Error::input("a race and a peg board have no figures in common"));
    }
    let (a, b) = (super::game(a, name_a, inquiry, options)?, super::game(b, name_b, inquiry, options)?);
    let changes = String::from_iter(changes.iter().map(|change| format!(" with {change}")));
    let rules_a = a.rules.iter().map(|rule| if b.rules.contains(rule) { rule.clone() } else { format!("A: {rule}") });
    let rules_b = b.rules.iter().filter(|rule| !a.rules.contains(rule)).map(|rule| format!("B: {rule}"));
    Ok(Report {
        title: format!("A: {}, against B: {}{changes}", a.title, b.title),
        rules: rules_a.chain(rules_b).collect(),
        entries: vec![Entry::new("comparison", "Side by side", rows([&a, &b]))],
        notes: [a.notes, b.notes].concat(),
    })
}

/// A row for each figure that either report has.
fn rows(reports: [&Report; 2]) -> Vec<Vec<Entry>> {
    let mut rows = IndexMap::<String, (String, [Value; 2])>::new();
    for (side, report) in reports.into_iter().enumerate() {
        for (key, label, value) in figures(&report.entries) {
            let row = rows.entry(key).or_insert_with(|| (label.clone(), [const { Value::Missing }; 2]));
            if row.0 != label {
                row.0 += &format!(" / {label}");
            }
            row.1[side] = value;
        }
    }
    for (key, (_, values)) in &mut rows {
        for (value, report) in values.iter_mut().zip(reports).filter(|(_, report)| report.get(key).is_none()) {
            implied(key, report).into_iter().for_each(|number| *value = number.into());
        }
    }
    let row = |(key, (label, [a, b])): (String, (_, [Value; 2]))| {
        let change = Entry::new("difference", "B − A", change(&key, &a, &b));
        let figure = Value::Term { key, label };
        vec![Entry::new("figure", "", figure), Entry::new("a", "A", a), Entry::new("b", "B", b), change]
    };
    rows.into_iter().map(row).collect()
}

/// A figure that `report` leaves out because its mean already tells it.
fn implied(key: &str, report: &Report) -> Option<Number> {
    match (key, report.get("mean")?.number()?) {
        ("variance" | "deviation", Number::Infinite) => Some(Number::Infinite),
        ("reach", _) => Some(Number::ONE),
        ("mean_if_reached", mean) => Some(mean),
        _ => None,
    }
}

/// The key, the label and the value of every figure that people see in full. Of a table, that is its first row.
fn figures(entries: &[Entry]) -> Vec<(String, String, Value)> {
    let each = |Entry { key, label, value }: &Entry| match value {
        Value::Number(_) | Value::Count(_) => vec![(key.to_string(), label.clone(), value.clone())],
        Value::Series(series) if series.look == Look::Full || *key == "long_run" => {
            (series.names.iter().zip(&series.numbers))
                .enumerate()
                .map(|(place, (name, number))| {
                    let label =
                        label.strip_prefix("Busiest squares: l").map_or(label.clone(), |rest| format!("L{rest}"));
                    let caption = if series.index == "square" { series.caption(place) } else { name.clone() };
                    (format!("{key}.{name}"), format!("{label}: {caption}"), number.clone().into())
                })
                .collect()
        }
        Value::Records(records) => {
            let Some((first, rest)) = records.first().and_then(|record| record.split_first()) else {
                return Vec::new();
            };
            let name = first.value.words().unwrap_or_default();
            let nested = |(inner, label, value)| {
                (format!("{key}.{name}.{inner}"), format!("{} {name}: {label}", first.label), value)
            };
            figures(rest).into_iter().map(nested).collect()
        }
        _ => Vec::new(),
    };
    entries.iter().flat_map(each).collect()
}

/// `after - before`. A count of turns that does not exist is a wait without end.
pub(super) fn change(key: &str, before: &Value, after: &Value) -> Value {
    let number = |value: &Value| match value {
        Value::Count(None) if ["quantile", "median", "p90", "p99", "shortest"].contains(&key) => Some(Number::Infinite),
        _ => value.number(),
    };
    let difference = number(before).zip(number(after)).map(|(before, after)| &after - &before);
    difference.filter(|difference| *difference != Number::Unknown).map_or(Value::Missing, Value::Number)
}
