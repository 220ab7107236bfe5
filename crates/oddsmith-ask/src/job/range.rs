//! The range of a sweep.

use std::str::FromStr;

use oddsmith::{Error, Fraction, Result, excerpt, limits};

/// The values that one setting takes, as in `roll=d2..20`, `right=0.4..0.6:0.05` or
/// `overshoot=stay|bounce`.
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
            return Ok(Self {
                key,
                values: values
                    .split(between)
                    .map(|value| value.trim().to_owned())
                    .collect(),
            });
        }
        // In `40%..60%:10%` every number has the suffix, and in `2..4d6` only the last.
        let percent = if values.contains('%') { "%" } else { "" };
        let values = values.replace('%', "");
        let (head, tail) = values.split_once("..").ok_or_else(malformed)?;
        let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '/';
        let (prefix, first) = head.split_at(head.trim_end_matches(is_numeric).len());
        if prefix.ends_with('-') && !tail.starts_with(prefix) {
            return Err(Error::input("a range cannot pass through zero")
                .help("write both ends with the minus sign, or list the values: \"-1|0|+1\""));
        }
        let (last, suffix) = split_number(tail.strip_prefix(prefix).unwrap_or(tail), is_numeric);
        let (step, suffix) = suffix
            .strip_prefix(':')
            .map_or(("1", suffix), |rest| split_number(rest, is_numeric));
        let [Ok(first), Ok(last), Ok(step)] = [first, last, step].map(str::parse::<Fraction>)
        else {
            return Err(malformed());
        };
        // Behind a minus sign, -5..-1 and -1..-5 are the same values.
        let (first, last) = if prefix.ends_with('-') && last < first {
            (last, first)
        } else {
            (first, last)
        };
        if step.is_zero() || last < first {
            return Err(Error::input("a sweep must go upward, by a step above 0"));
        }
        if first < last && &first + &step > last {
            return Err(Error::input("the step is longer than the range")
                .help("give one after a colon, as in right=0.4..0.6:0.05"));
        }
        limits::check(
            ((&(&last - &first) / &step).to_f64() + 1.0) as u64,
            limits::COUNTER,
            "values in a sweep",
        )?;
        let written = |value: Fraction| format!("{prefix}{}{suffix}{percent}", value.to_written());
        let values = std::iter::successors(Some(first), |value| Some(value + &step))
            .take_while(|value| *value <= last);
        Ok(Self {
            key,
            values: values.map(written).collect(),
        })
    }
}

fn split_number(text: &str, is_numeric: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(is_numeric).len())
}

impl Sweep {
    /// The setting with the value at an index, as `KEY=VALUE`.
    pub fn setting(&self, index: usize) -> String {
        format!("{}={}", self.key, self.values[index])
    }
}
