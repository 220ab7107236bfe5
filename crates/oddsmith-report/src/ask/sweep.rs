//! The answers as one setting runs over a range.

use std::str::FromStr;

use oddsmith::games::AnyGame;
use oddsmith::{Error, Fraction, Number, Options, Result, Rounding, excerpt, limits};

use super::Inquiry;
use super::compare::extremes;
use crate::{Entry, Report, Value};

/// The values that one setting takes, as in `roll=d2..20`, `right=0.4..0.6:0.05` or `overshoot=stay|bounce`.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The setting's key.
    pub key: String,
    /// Each value, as it would be written.
    pub values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || {
            Error::input(format!("`{}` is not a sweep", excerpt(text)))
                .help("write it like roll=d2..20, right=0.4..0.6:0.05 or \"overshoot=stay|bounce\"")
        };
        let (key, values) = text.split_once('=').ok_or_else(malformed)?;
        let key = key.trim().to_owned();
        if values.contains('|') || (values.contains(',') && !values.contains("..")) {
            let between = if values.contains('|') { '|' } else { ',' };
            return Ok(Self { key, values: values.split(between).map(|value| value.trim().to_owned()).collect() });
        }
        // In `40%..60%:10%` every number has the suffix, and in `2..4d6` only the last.
        let (values, percent) = (values.replace('%', ""), if values.contains('%') { "%" } else { "" });
        let (head, tail) = values.split_once("..").ok_or_else(malformed)?;
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '/';
        let (prefix, first) = head.split_at(head.trim_end_matches(is_numeric).len());
        if prefix.ends_with('-') && !tail.starts_with(prefix) {
            return Err(Error::input("a range cannot pass through zero")
                .help("write both ends with the minus sign, or list the values: \"-1|0|+1\""));
        }
        let (last, suffix) = split_number(tail.strip_prefix(prefix).unwrap_or(tail), is_numeric);
        let (step, suffix) = suffix.strip_prefix(':').map_or(("1", suffix), |rest| split_number(rest, is_numeric));
        let [Ok(first), Ok(last), Ok(step)] = [first, last, step].map(str::parse::<Fraction>) else {
            return Err(malformed());
        };
        // Behind a minus sign, -5..-1 and -1..-5 are the same values.
        let (first, last) = if prefix.ends_with('-') && last < first { (last, first) } else { (first, last) };
        if step.is_zero() || last < first {
            return Err(Error::input("a sweep must go upward, by a step above 0"));
        }
        if first < last && &first + &step > last {
            return Err(Error::input("the step is longer than the range")
                .help("give one after a colon, as in right=0.4..0.6:0.05"));
        }
        limits::check(((&(&last - &first) / &step).to_f64() + 1.0) as u64, limits::COUNTER, "values in a sweep")?;
        let written = |value: Fraction| {
            let decimal = value.to_digits(15, Rounding::Nearest).to_string();
            let is_same = decimal.parse::<Fraction>().is_ok_and(|parsed| parsed == value);
            format!("{prefix}{}{suffix}{percent}", if is_same { decimal } else { value.to_string() })
        };
        let values = std::iter::successors(Some(first), |value| Some(value + &step)).take_while(|value| *value <= last);
        Ok(Self { key, values: values.map(written).collect() })
    }
}

fn split_number(text: &str, is_numeric: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(is_numeric).len())
}

impl Sweep {
    /// The game in the file `text` for each value, after `settings`.
    pub fn games<'a>(&'a self, text: &'a str, settings: &'a [String]) -> impl Iterator<Item = Result<AnyGame>> + 'a {
        (self.values.iter())
            .map(move |value| AnyGame::parse_with(text, &[settings, &[format!("{}={value}", self.key)]].concat()))
    }
}

/// Answers `inquiry`, or else finds the mean, for each game of a sweep.
pub fn sweep(
    text: &str,
    name: &str,
    settings: &[String],
    sweep: &Sweep,
    inquiry: &Inquiry,
    options: &Options,
) -> Result<Report> {
    let is_overridden = match sweep.key.to_lowercase().as_str() {
        "drop" => inquiry.pegs.drop.is_some(),
        "start" => !inquiry.race.setup.start.is_empty(),
        _ => false,
    };
    if is_overridden {
        return Err(Error::input(format!("--{0} would override the sweep of `{0}`", sweep.key)));
    }
    let (mut report, mut records, options) = (Report::default(), Vec::new(), options.split(sweep.values.len().min(8)));
    for (value, game) in sweep.values.iter().zip(sweep.games(text, settings)) {
        options.report("sweeping", records.len() as f64 / sweep.values.len() as f64)?;
        let in_context = |error: Error| error.context(format_args!("with {}={value}", sweep.key));
        let (game, mut inquiry) = (game.map_err(in_context)?, inquiry.clone());
        inquiry.race.common.mean |= matches!(game, AnyGame::Race(_)) && inquiry.race.is_empty();
        let Report { title, rules, mut entries, .. } =
            super::game(&game, name, &inquiry, &options).map_err(in_context)?;
        if entries.iter().any(|entry| entry.key == "prize_mean") {
            entries.retain(|entry| entry.value.is_scalar() || (entry.key == "drops" && inquiry.pegs.drops));
        }
        if records.is_empty() {
            (report.title, report.rules) = (title, rules);
        } else {
            report.rules.retain(|rule| rules.contains(rule));
        }
        records.push([vec![Entry::new("setting", sweep.key.clone(), value.clone())], entries].concat());
    }
    let ranked = first_varying(&records);
    report.add("sweep", format!("By {}", sweep.key), records);
    if let Some((term, numbers)) = ranked {
        report.add("ranked_by", "Ranked by", term);
        for (key, places) in ["lowest", "highest"].into_iter().zip(extremes(&numbers)) {
            let values = places.into_iter().map(|place| sweep.values[place].clone()).collect();
            report.add(key, format!("  {key} at"), Value::List(values, ", "));
        }
    }
    Ok(report)
}

/// The first figure that all records have and that differs among them, with its number in each.
fn first_varying(records: &[Vec<Entry>]) -> Option<(Value, Vec<Number>)> {
    let number = |entry: &Entry| match &entry.value {
        Value::Series(series) if entry.key == "wins" => series.numbers.first().cloned(),
        value => value.number(),
    };
    records.first()?.iter().find_map(|column| {
        let cells = records.iter().map(|record| number(record.iter().find(|entry| entry.key == column.key)?));
        let numbers: Vec<Number> = cells.collect::<Option<_>>()?;
        let (key, label) = match column.key {
            "wins" => ("wins.1", "The first seat's chance"),
            key => (key, column.label.as_str()),
        };
        let term = Value::Term { key: key.into(), label: label.into() };
        numbers.iter().any(|number| *number != numbers[0]).then_some((term, numbers))
    })
}
