//! One JSON object, with a key for each answer.

use std::io::{Result, Write};

use oddsmith::{Number, Rounding};

use super::{outward, render_each};
use crate::{Entry, Report, Value};

/// Writes `report` as one JSON object.
pub fn json(report: &Report, out: &mut dyn Write) -> Result<()> {
    let list = |key, lines: &[String]| Entry::new(key, "", Value::List(lines.to_vec(), ""));
    let about =
        [Entry::new("name", "", report.title.clone()), list("rules", &report.rules), list("notes", &report.notes)];
    out.write_all(b"{\n")?;
    separated(out, ",\n", about.iter().chain(&report.entries), |out, entry| member(out, "  ", entry))?;
    out.write_all(b"\n}\n")
}

fn separated<T>(
    out: &mut dyn Write,
    between: &str,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut dyn Write, T) -> Result<()>,
) -> Result<()> {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        out.write_all(if index == 0 { b"" } else { between.as_bytes() })?;
        write(out, item)
    })
}

fn member(out: &mut dyn Write, indent: &str, Entry { key, value, .. }: &Entry) -> Result<()> {
    write!(out, "{indent}\"{key}\": ")?;
    match value {
        Value::Number(value) => out.write_all(number(value).as_bytes()),
        Value::Count(count) => Ok(serde_json::to_writer(out, count)?),
        Value::Estimate(value) => Ok(serde_json::to_writer(out, value)?),
        Value::Text(text) | Value::Term { key: text, .. } => Ok(serde_json::to_writer(out, text)?),
        Value::List(names, _) => Ok(serde_json::to_writer(out, names)?),
        Value::Series(series) => {
            out.write_all(if series.is_keyed { b"{" } else { b"[" })?;
            let numbers = series.numbers.chunks(1024).flat_map(|numbers| render_each(numbers, number));
            separated(out, ",", series.names.iter().zip(numbers), |out, (name, number)| {
                out.write_all(b"\n    ")?;
                if series.is_keyed {
                    serde_json::to_writer(&mut *out, name)?;
                    out.write_all(b": ")?;
                }
                out.write_all(number.as_bytes())
            })?;
            out.write_all(if series.is_keyed { b"\n  }" } else { b"\n  ]" })
        }
        Value::Missing => out.write_all(b"null"),
        Value::Records(records) | Value::LongRecords(records, _) => {
            out.write_all(b"[")?;
            separated(out, ",", records, |out, record| {
                out.write_all(b"\n    {")?;
                separated(out, ", ", record, |out, entry| member(out, "", entry))?;
                out.write_all(b"}")
            })?;
            out.write_all(b"\n  ]")
        }
    }
}

fn number(number: &Number) -> String {
    let (double, Some((_, high))) = (number.to_f64(), number.bounds()) else {
        return format!(r#"{{"value": null, "exact": "{number}"}}"#);
    };
    // JSON's numbers have no largest, though doubles do.
    let value = serde_json::Number::from_f64(double)
        .map_or_else(|| high.to_digits(17, Rounding::Nearest).to_string(), |v| v.to_string());
    match outward(number) {
        Some([low, high]) => format!(r#"{{"value": {value}, "low": "{low}", "high": "{high}"}}"#),
        None => format!(r#"{{"value": {value}, "exact": "{high}"}}"#),
    }
}
