//! One table for a spreadsheet, with a row for each number.

use std::io::{Result, Write};

use oddsmith::formats::spreadsheet_text;
use oddsmith::{Number, printable};

use oddsmith_ask::Report;
use oddsmith_ask::presentation::{Entry, Value, outward};

/// Writes `report` as CSV with the columns `answer`, `item`, `value`, `numerator`, `denominator`,
/// `low` and `high`. A fraction takes two columns, since a spreadsheet would read `7/16` as a date.
pub fn csv(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut rows = vec![
        [
            "answer",
            "item",
            "value",
            "numerator",
            "denominator",
            "low",
            "high",
        ]
        .map(String::from),
    ];
    collect(&report.shown.entries, "", &mut rows);
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        // Unwrapped, so that a closed pipe is still seen as one.
        writer
            .write_record(row)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                _ => unreachable!("all rows are equally long"),
            })?;
    }
    writer.flush()
}

fn collect(entries: &[Entry], item: &str, rows: &mut Vec<[String; 7]>) {
    let within = |name: &str| {
        if item.is_empty() {
            name.to_owned()
        } else {
            format!("{item} / {name}")
        }
    };
    for Entry { key, value, .. } in entries {
        let row = |item: &str, [value, numerator, denominator, low, high]: [String; 5]| {
            [
                (*key).into(),
                spreadsheet_text(&printable(item)).into(),
                value,
                numerator,
                denominator,
                low,
                high,
            ]
        };
        match value {
            Value::Number(number) => rows.push(row(item, cells(number))),
            Value::Series(series) => {
                let numbers = series.keys.names().zip(series.rendered(cells));
                rows.extend(numbers.map(|(name, cells)| row(&within(&name), cells)));
            }
            Value::Table(table) => table
                .rows
                .iter()
                .filter_map(|record| record.split_first())
                .for_each(|(first, rest)| {
                    collect(rest, &within(&plain(&first.value)), rows);
                }),
            other => {
                let mut cells = <[String; 5]>::default();
                cells[0] = spreadsheet_text(&printable(&plain(other))).into();
                rows.push(row(item, cells));
            }
        }
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Count(count) => count.to_string(),
        Value::Amount(amount) => amount.to_written(),
        Value::Estimate(value) => value.to_string(),
        Value::Text(text) | Value::Term { key: text, .. } => text.clone(),
        Value::List(keys, between) => keys.join(between),
        _ => String::new(),
    }
}

fn cells(number: &Number) -> [String; 5] {
    let [low, high] = outward(number).unwrap_or_default();
    let terms = number.exact().map(|value| {
        [
            value.numerator().to_string(),
            value.denominator().to_string(),
        ]
    });
    let [numerator, denominator] = terms.unwrap_or_default();
    let value = number.to_decimal(15);
    [
        if value.contains(['<', '±']) {
            "0".into()
        } else {
            value
        },
        numerator,
        denominator,
        low,
        high,
    ]
}
