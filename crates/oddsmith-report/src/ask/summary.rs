//! What is told when nothing is asked. No part of it may take long, so parts can be left out.

use oddsmith::{Fraction, Length, Number, Odds, Options, Precision, Result, unless_too_large};

use super::questions::{Questions, Subject};
use super::rank;
use crate::{Look, Report, Series, Value};

/// The work that an answer nobody asked for may take: about a second.
pub(super) const BRIEF: f64 = 8e8;

/// A report in the making.
pub(super) struct Summary<'a> {
    pub report: &'a mut Report,
    pub options: Options,
    left_out: Vec<String>,
}

impl<'a> Summary<'a> {
    pub fn new(report: &'a mut Report, options: &Options) -> Self {
        Self { report, options: options.split(8), left_out: Vec::new() }
    }

    /// Adds a part that `flags` would ask for, and tells whether it was quick enough.
    pub fn part(&mut self, flags: &str, add: impl FnOnce(&mut Report, &Options) -> Result<()>) -> Result<bool> {
        let is_patient = self.options.precision == Precision::Exact;
        let options = if is_patient { self.options.clone() } else { self.options.budget(BRIEF) };
        let is_added = unless_too_large(add(self.report, &options))?.is_some();
        self.left_out.extend((!is_added).then(|| flags.into()));
        Ok(is_added)
    }

    /// Whether, how soon and how surely the target is reached. Tells whether stepping through the
    /// whole game proved quick.
    pub fn length(&mut self, subject: &dyn Subject, odds: &mut Odds) -> Result<bool> {
        let alone = odds.clone();
        let length = subject.rounds().unwrap_or(&alone);
        let (is_sure, none) = (length.is_sure()?, Questions::default);
        Questions { reach: !is_sure, mean: true, ..none() }.answer(subject, odds, &self.options, self.report)?;
        if !is_sure && subject.rounds().is_none() {
            let trapped = odds.traps()?.concat().into_iter().map(|state| subject.name(state));
            let mut names = Vec::from_iter(trapped);
            names.sort_by_cached_key(|name| (name.len(), name.clone()));
            names.dedup();
            self.report.add("traps", "Can get stuck on", Value::List(names, ", "));
        }
        if !length.is_possible()? {
            return Ok(false);
        }
        self.part("--variance", |report, options| {
            Questions { variance: is_sure, ..none() }.answer(subject, odds, options, report)
        })?;
        self.part("--shortest", |report, options| {
            Questions { shortest: true, ..none() }.answer(subject, odds, options, report)
        })?;
        let (unit, mut outline) = (subject.length_unit(), None);
        self.part("--quantile", |report, options| {
            percentiles(length, &subject.of_unit(), options, report).map(|found| outline = Some(found))
        })?;
        let Some(outline) = outline else { return Ok(false) };
        self.part("--mode", |report, options| {
            Questions { mode: true, ..none() }.answer(subject, odds, options, report)
        })?;
        self.part("--distribution", |report, options| histogram(unit, outline, length, options, report))
    }

    /// Keeps only the largest of a series in sight.
    pub fn shorten(&mut self, key: &str, label: &str, count: usize) {
        for entry in self.report.entries.iter_mut().filter(|entry| entry.key == key) {
            if let Value::Series(series) = &mut entry.value
                && series.numbers.len() > count
            {
                (series.look, entry.label) = (Look::Largest(count), format!("{label}: {}", entry.label.to_lowercase()));
                let first = series.shown_as(Look::Largest(count + 1));
                if !rank::is_proven(first.iter().map(|&place| &series.numbers[place])) {
                    entry.label += " (bounds cannot rank those that look alike)";
                }
            }
        }
    }

    pub fn finish(self) {
        if !self.left_out.is_empty() {
            self.report.notes.push(format!("left out of the summary as too slow: {}", self.left_out.join(", ")));
        }
    }
}

/// What a histogram must cover.
struct Outline {
    reach: Number,
    /// Two turns between which most games end, of those that do.
    span: [Option<u64>; 2],
}

/// Adds some percentiles.
fn percentiles(length: &dyn Length, of_unit: &str, options: &Options, report: &mut Report) -> Result<Outline> {
    let percent = |percent: u8| Fraction::new(percent, 100u8);
    let reach = length.reach(options)?;
    let ending = reach.bounds().map_or(Fraction::ONE, |(low, _)| low.clone());
    let turns = length
        .quantiles(&[percent(50), percent(90), percent(99), &percent(1) * &ending, &percent(97) * &ending], options)?;
    let names = [("median", "Median"), ("p90", "90th percentile"), ("p99", "99th percentile")];
    names
        .into_iter()
        .zip(&turns)
        .for_each(|((key, label), turns)| report.add(key, format!("{label}{of_unit}"), *turns));
    Ok(Outline { reach, span: [turns[3], turns[4]] })
}

fn histogram(
    unit: &'static str,
    Outline { reach, span }: Outline,
    length: &dyn Length,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    const BINS: u64 = 10;
    let [Some(first), Some(last @ 1..)] = span else { return Ok(()) };
    let width = round_up((last - first + 1).div_ceil(BINS));
    let ends = (first.saturating_sub(1) / width + 1..=last.div_ceil(width))
        .map(|bin| (bin * width).min(oddsmith::limits::TURNS));
    let ends: Vec<u64> = ends.collect();
    let mut by_then = vec![Number::ZERO];
    by_then.extend(length.curve(&ends, options)?);
    let name = |(bin, &end): (usize, &u64)| match bin {
        0 if end > 1 => format!("≤ {end}"),
        _ if width == 1 => end.to_string(),
        _ => format!("{}–{end}", end - width + 1),
    };
    let mut bins: Vec<_> =
        ends.iter().enumerate().map(name).zip(length.between(&[&[0], &ends[..]].concat(), &by_then)?).collect();
    let rest = &reach - &by_then[ends.len()];
    if rest.compare(&Fraction::ZERO).is_some_and(std::cmp::Ordering::is_gt) {
        bins.push((format!("> {}", ends[ends.len() - 1]), rest));
    }
    report.add("histogram", format!("Chance of taking so many {unit}s"), Series::keyed(unit, bins).look(Look::Chart));
    Ok(())
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `value`.
fn round_up(value: u64) -> u64 {
    let power = 10u64.pow(value.ilog10());
    [1, 2, 5, 10].into_iter().map(|factor| factor * power).find(|&round| round >= value).unwrap_or(value)
}
