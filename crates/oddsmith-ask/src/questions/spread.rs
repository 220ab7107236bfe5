//! The outline of the length that a summary gives.

use std::cmp::Ordering;

use oddsmith::{Fraction, Number, Options, Result, limits};
use serde::{Deserialize, Serialize};

use super::ask::Ask;
use crate::Situation;
use crate::presentation::{Keys, Look, Presentation, Series, Value};

/// The key and the label of each that a summary gives.
pub(super) const PERCENTILES: [(&str, &str); 3] = [
    ("median", "Median"),
    ("p90", "90th percentile"),
    ("p99", "99th percentile"),
];

/// Some quantiles of the length.
#[derive(Clone, Debug)]
pub struct Marks {
    /// The median, and the 90th and 99th percentile.
    pub percentiles: [Option<u64>; 3],
    /// The histogram that holds most of the games that end, unless they take no turn.
    pub histogram: Option<Histogram>,
}

/// The usual percentiles, in one pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Percentiles;

impl Ask for Percentiles {
    const NAME: &str = "percentiles";
    type Answer = Marks;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<Marks> {
        let length = situation.length(options)?;
        let percent = |percent: u8| Fraction::new(percent, 100u8);
        let ending = length
            .reach(options)?
            .bounds()
            .map_or(Fraction::ONE, |(low, _)| low.clone());
        let levels = [
            percent(50),
            percent(90),
            percent(99),
            &percent(1) * &ending,
            &percent(97) * &ending,
        ];
        let turns = length.quantiles(&levels, options)?;
        let span = turns[3].zip(turns[4]).filter(|&(_, last)| last > 0);
        Ok(Marks {
            percentiles: [turns[0], turns[1], turns[2]],
            histogram: span.map(|(first, last)| Histogram { first, last }),
        })
    }

    fn present(&self, marks: &Marks, situation: &Situation, shown: &mut Presentation) {
        for ((key, label), turns) in PERCENTILES.into_iter().zip(marks.percentiles) {
            shown.add(
                key,
                format!("{label}{}", situation.of_unit()),
                Value::turns(turns),
            );
        }
    }
}

/// The chances of about ten round ranges of turns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// A turn in the first range.
    pub first: u64,
    /// A turn in the last. One more has all later turns.
    pub last: u64,
}

impl Ask for Histogram {
    const NAME: &str = "histogram";
    type Answer = Series;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<Series> {
        const BINS: u64 = 10;
        let length = situation.length(options)?;
        let last = self.last.clamp(1, limits::TURNS);
        let first = self.first.min(last);
        let width = round_up((last - first + 1).div_ceil(BINS));
        let bins = first.saturating_sub(1) / width + 1..=last.div_ceil(width);
        let edges = Vec::from_iter(
            [0].into_iter()
                .chain(bins.map(|bin| (bin * width).min(limits::TURNS))),
        );
        let by_then = [vec![Number::ZERO], length.curve(&edges[1..], options)?].concat();
        let name = |pair: &[u64]| match (pair[0], pair[1]) {
            (0, end @ 2..) => format!("≤ {end}"),
            (_, end) if width == 1 => end.to_string(),
            (_, end) => format!("{}–{end}", end - width + 1),
        };
        let mut names = Vec::from_iter(edges.windows(2).map(name));
        let mut chances = length.between(&edges, &by_then)?;
        let rest = &length.reach(options)? - &by_then[names.len()];
        if rest.compare(&Fraction::ZERO).is_some_and(Ordering::is_gt) {
            names.push(format!("> {}", edges[names.len()]));
            chances.push(rest);
        }
        Ok(Series {
            look: Look::Chart,
            ..Series::new(situation.length_unit(), Keys::Words(names), chances)
        })
    }

    fn present(&self, bins: &Series, _: &Situation, shown: &mut Presentation) {
        shown.add(
            "histogram",
            format!("Chance of taking so many {}s", bins.index),
            bins.clone(),
        );
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `value`, which is positive.
pub(crate) fn round_up(value: u64) -> u64 {
    let power = 10u64.pow(value.ilog10());
    [1, 2, 5, 10]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&round| round >= value)
        .unwrap_or(value)
}
