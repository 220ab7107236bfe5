//! Two versions of a game side by side.

use indexmap::IndexMap;
use oddsmith::{Error, Number, Options, Result};

use super::request::Request;
use crate::presentation::{Entry, Keys, Look, Presentation, Value};
use crate::questions::{LongRun, Mean, MeanIfReached, Pick, Reach, Variance};
use crate::{Report, Situation, Subject};

/// Answers `request` about both, and sets the answers beside their differences. `changes` are the
/// settings that made the second, for its title.
pub(super) fn compare(
    [a, b]: [&Subject; 2],
    changes: &[String],
    request: &Request,
    options: &Options,
) -> Result<Report> {
    let situations = [a.at(&request.setup)?, b.at(&request.setup)?];
    if situations[0].kind() != situations[1].kind() {
        return Err(Error::input(
            "games of different kinds have no figures in common",
        ));
    }
    let mut request = request.clone();
    // The summary of a ring shows only its busiest squares.
    if request.questions.is_empty()
        && situations
            .iter()
            .any(|situation| situation.race().is_ok_and(|race| race.is_ring()))
    {
        request.questions.push(LongRun.into());
    }
    let mut a = request.report(a, options)?;
    let mut b = request.report(b, options)?;
    add_implied(&mut a, &b, &situations[0]);
    add_implied(&mut b, &a, &situations[1]);

    let [rules_a, rules_b] = [&a.shown.rules, &b.shown.rules];
    let of_a = rules_a.iter().map(|rule| {
        if rules_b.contains(rule) {
            rule.clone()
        } else {
            format!("A: {rule}")
        }
    });
    let of_b = rules_b
        .iter()
        .filter(|rule| !rules_a.contains(rule))
        .map(|rule| format!("B: {rule}"));
    let shown = Presentation {
        rules: of_a.chain(of_b).collect(),
        entries: vec![Entry::new("comparison", "Side by side", rows([&a, &b]))],
        notes: [&a.shown.notes[..], &b.shown.notes].concat(),
    };
    let title = format!("A: {}, against B: {}{}", a.title, b.title, with(changes));
    Ok(Report {
        title,
        shown,
        ..Report::default()
    })
}

/// Some settings, to follow a title.
pub(super) fn with(settings: &[String]) -> String {
    settings
        .iter()
        .map(|setting| format!(" with {setting}"))
        .collect()
}

/// Adds the figures that only `other` has, where `report` left them out because its mean tells
/// them.
fn add_implied(report: &mut Report, other: &Report, situation: &Situation) {
    fn imply<Q: Pick>(
        answer: &Q::Answer,
        report: &mut Report,
        other: &Report,
        situation: &Situation,
    ) {
        if other.find::<Q>().is_some() && report.find::<Q>().is_none() {
            Q::default().present(answer, situation, &mut report.shown);
        }
    }
    match report.find::<Mean>().cloned() {
        None => {}
        Some(Number::Infinite) => imply::<Variance>(&Number::Infinite, report, other, situation),
        mean => {
            imply::<Reach>(&Number::ONE, report, other, situation);
            imply::<MeanIfReached>(&mean, report, other, situation);
        }
    }
}

/// One figure that can be compared.
struct Comparable {
    key: String,
    label: String,
    value: Value,
}

/// A row for each figure that either report has.
fn rows(reports: [&Report; 2]) -> Vec<Vec<Entry>> {
    let mut rows = IndexMap::<String, (String, [Value; 2])>::new();
    for (side, report) in reports.into_iter().enumerate() {
        for Comparable { key, label, value } in figures(&report.shown.entries) {
            let (labels, values) = rows
                .entry(key)
                .or_insert_with(|| (label.clone(), [const { Value::Unknown }; 2]));
            if *labels != label {
                *labels += &format!(" / {label}");
            }
            values[side] = value;
        }
    }
    let size = |value: &Value| {
        if matches!(value, Value::Never) {
            Number::Infinite
        } else {
            value.number().unwrap_or(Number::Unknown)
        }
    };
    let row = |(key, (label, [a, b])): (String, (String, [Value; 2]))| {
        let difference = Entry::new("difference", "B − A", &size(&b) - &size(&a));
        vec![
            Entry::new("figure", "", Value::Term { key, label }),
            Entry::new("a", "A", a),
            Entry::new("b", "B", b),
            difference,
        ]
    };
    rows.into_iter().map(row).collect()
}

/// Every figure that people see in full. Of a table, that is its first row.
fn figures(entries: &[Entry]) -> Vec<Comparable> {
    let each = |Entry { key, label, value }: &Entry| match value {
        Value::Number(_) | Value::Count(_) | Value::Amount(_) | Value::Never | Value::Absent => {
            vec![Comparable {
                key: key.to_string(),
                label: label.to_string(),
                value: value.clone(),
            }]
        }
        Value::Series(series) if series.look == Look::Full => {
            let item = |(index, number): (usize, &Number)| {
                let name = series.keys.name(index);
                let caption = if matches!(series.keys, Keys::Places(..)) {
                    series.caption(index).into()
                } else {
                    name.clone()
                };
                Comparable {
                    key: format!("{key}.{name}"),
                    label: format!("{label}: {caption}"),
                    value: number.clone().into(),
                }
            };
            series.numbers.iter().enumerate().map(item).collect()
        }
        Value::Table(table) => {
            let Some((first, rest)) = table.rows.first().and_then(|row| row.split_first()) else {
                return Vec::new();
            };
            let Some(name) = first.value.number() else {
                return Vec::new();
            };
            let nested = |inner: Comparable| Comparable {
                key: format!("{key}.{name}.{}", inner.key),
                label: format!("{} {name}: {}", first.label, inner.label),
                value: inner.value,
            };
            figures(rest).into_iter().map(nested).collect()
        }
        _ => Vec::new(),
    };
    entries.iter().flat_map(each).collect()
}
