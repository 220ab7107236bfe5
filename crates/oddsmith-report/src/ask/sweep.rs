//! The answers as one setting runs over a range.

use std::str::FromStr;

use oddsmith::games::AnyGame;
use oddsmith::{Error, Fraction, Number, Options, Result, excerpt, limits};

use super::Inquiry;
use super::rank::{Extreme, greatest, least};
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
        let written = |value: Fraction| format!("{prefix}{}{suffix}{percent}", value.to_written());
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
    let options = options.split(sweep.values.len().min(8));
    let version = |place: usize, options: &Options| {
        let setting = format!("{}={}", sweep.key, sweep.values[place]);
        let ask = |game: AnyGame| {
            let mut inquiry = inquiry.clone();
            inquiry.race.common.mean |= matches!(game, AnyGame::Race(_)) && inquiry.race.is_empty();
            super::game(&game, name, &inquiry, options)
        };
        let game = AnyGame::parse_with(text, &[settings, std::slice::from_ref(&setting)].concat());
        game.and_then(ask).map_err(|error| error.context(format_args!("with {setting}")))
    };
    let (mut report, mut records, mut ends) = (Report::default(), Vec::new(), Vec::new());
    for (place, value) in sweep.values.iter().enumerate() {
        options.report("sweeping", place as f64 / sweep.values.len() as f64)?;
        let Report { title, rules, mut entries, notes } = version(place, &options)?;
        if entries.iter().any(|entry| entry.key == "prize_mean") {
            entries.retain(|entry| entry.value.is_scalar() || (entry.key == "drops" && inquiry.pegs.drops));
        }
        entries
            .iter_mut()
            .filter(|entry| entry.key == "prize_mean")
            .for_each(|entry| entry.label = "Mean prize".into());
        if place == 0 {
            report.title = title + &String::from_iter(settings.iter().map(|setting| format!(" with {setting}")));
            report.rules = rules.clone();
        }
        report.rules.retain(|rule| rules.contains(rule));
        ends.extend((place == 0 || place + 1 == sweep.values.len()).then_some((value, rules)));
        report.notes.extend(Vec::from_iter(notes.into_iter().filter(|note| !report.notes.contains(note))));
        records.push([vec![Entry::new("setting", sweep.key.clone(), value.clone())], entries].concat());
    }
    // A rule that the setting changes is told for the first value and the last.
    let shared = std::mem::take(&mut report.rules);
    for (end, (value, rules)) in ends.into_iter().enumerate() {
        report.rules.extend(rules.into_iter().filter_map(|rule| match shared.contains(&rule) {
            true => (end == 0).then_some(rule),
            false => Some(format!("With {}={value}: {rule}", sweep.key)),
        }));
    }
    let ranked = first_varying(&records);
    report.add("sweep", format!("By {}", sweep.key), records);
    if let Some((key, term, numbers)) = ranked {
        report.add("ranked_by", "Ranked by", term);
        let again =
            |place, options: &Options| Ok(figure(&version(place, options)?.entries, key).unwrap_or(Number::Unknown));
        let extremes = [least(&numbers, &options, again)?, greatest(&numbers, &options, again)?];
        for ((key, among), extreme) in
            [("lowest", "lowest_among"), ("highest", "highest_among")].into_iter().zip(extremes)
        {
            let listed = |places: Vec<usize>| {
                Value::List(places.into_iter().map(|place| sweep.values[place].clone()).collect(), ", ")
            };
            match extreme {
                Extreme::Proven(places) => report.add(key, format!("  {key} at"), listed(places)),
                Extreme::Among(places) => {
                    report.add(key, format!("  {key} at"), Value::Missing);
                    report.add(among, "    bounds cannot tell among", listed(places));
                }
            }
        }
    }
    Ok(report)
}

/// The number with this key; of the wins, the first seat's.
pub(crate) fn figure(record: &[Entry], key: &str) -> Option<Number> {
    match &record.iter().find(|entry| entry.key == key)?.value {
        Value::Series(series) if key == "wins" => series.numbers.first().cloned(),
        value => value.number(),
    }
}

/// The first figure that all records have and that differs among them, or else may, with its number in each.
fn first_varying(records: &[Vec<Entry>]) -> Option<(&'static str, Value, Vec<Number>)> {
    let columns = records.first()?.iter().filter_map(|column| {
        let numbers: Vec<Number> = records.iter().map(|record| figure(record, column.key)).collect::<Option<_>>()?;
        let (key, label) = match column.key {
            "wins" => ("wins.1", "The first seat's chance"),
            key => (key, column.label.as_str()),
        };
        Some((column.key, Value::Term { key: key.into(), label: label.into() }, numbers))
    });
    let varying = columns.clone().find(|(.., numbers)| numbers.iter().any(|number| *number != numbers[0]));
    varying.or_else(|| columns.clone().find(|(.., numbers)| matches!(numbers[0], Number::Bounds(..))))
}
