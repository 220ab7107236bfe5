//! The chance of having finished by evenly spread turns.

use oddsmith::{Fraction, Number, Options, Precision, Result, limits};

use super::gather::Gatherer;
use crate::Situation;
use crate::presentation::Series;
use crate::questions::{Histogram, round_up};

const MOST_BINS: u64 = 160;
const MARKS: [(&str, u8); 3] = [("median", 50), ("90%", 90), ("99%", 99)];

/// What is known of how long a game takes.
#[derive(Clone, Debug)]
pub enum Lengths {
    /// Its curve.
    Curve(Curve),
    /// Only the histogram of its summary, as the curve was too slow.
    Histogram(Series),
}

impl Lengths {
    pub(super) fn gather(situation: &Situation, gatherer: &mut Gatherer) -> Result<Option<Self>> {
        Ok(
            match gatherer.attempt("the curves of the length", |options| {
                Curve::of(situation, options)
            })? {
                Some(curve) => curve.map(Self::Curve),
                None => gatherer
                    .report
                    .find::<Histogram>()
                    .cloned()
                    .map(Self::Histogram),
            },
        )
    }
}

/// The chance of having finished by some turns.
#[derive(Clone, Debug)]
pub struct Curve {
    /// What a turn is called.
    pub unit: &'static str,
    /// At least two, evenly spaced unless the curve shares a chart.
    pub turns: Vec<u64>,
    /// The chance by each.
    pub by_then: Vec<Number>,
    /// The median and other percentiles, of those that are ever reached.
    pub marks: Vec<(&'static str, u64)>,
    /// The chance of ever finishing.
    pub reach: Number,
}

impl Curve {
    /// `None` if the target is reached at once or never.
    pub(super) fn of(situation: &Situation, options: &Options) -> Result<Option<Self>> {
        let length = situation.length(options)?;
        let options = &options.with(Precision::Approximate);
        let reach = length.reach(options)?;
        // It spans nearly all of the games that end, however few those are.
        let ending = reach.bounds().map_or(Fraction::ONE, |(low, _)| low.clone());
        let span = [1u16, 993].map(|share| &Fraction::new(share, 1000u16) * &ending);
        let levels = [
            &span[..],
            &MARKS.map(|(_, level)| Fraction::new(level, 100u8)),
        ]
        .concat();
        let quantiles = length.quantiles(&levels, options)?;
        let [Some(first), Some(last @ 1..), ref marked @ ..] = quantiles[..] else {
            return Ok(None);
        };
        let marks = MARKS
            .iter()
            .zip(marked)
            .filter_map(|(mark, turn)| Some((mark.0, turn.filter(|&turn| turn <= last)?)));
        let first = if first < last / 3 {
            0
        } else {
            first.saturating_sub(2)
        };
        let width = round_up((last - first).div_ceil(MOST_BINS).max(1));
        let turns = Vec::from_iter(
            (first / width..=last / width + 1).map(|bin| (bin * width).min(limits::TURNS)),
        );
        let by_then = length.curve(&turns, options)?;
        Ok(Some(Self {
            unit: situation.length_unit(),
            turns,
            by_then,
            marks: marks.collect(),
            reach,
        }))
    }

    /// Evenly spread turns, from the first of any of `curves` to the last of any.
    pub(super) fn span<'a>(curves: impl Iterator<Item = &'a Self> + Clone) -> Vec<u64> {
        let turns = curves.flat_map(|curve| curve.turns.iter().copied());
        let Some((first, last)) = turns.clone().min().zip(turns.max()) else {
            return Vec::new();
        };
        let width = (last - first) / MOST_BINS + 1;
        (0..)
            .map(|bin| first + bin * width)
            .take_while(|&turn| turn < last)
            .chain([last])
            .collect()
    }

    /// Adds those of the turns in `span` that lie outside its own.
    pub(super) fn widen(
        &mut self,
        situation: &Situation,
        span: &[u64],
        options: &Options,
    ) -> Result<()> {
        let own = self.turns[0]..=self.turns[self.turns.len() - 1];
        let mut turns = Vec::from_iter(span.iter().copied().filter(|turn| !own.contains(turn)));
        if !turns.is_empty() {
            let mut by_then = situation.length(options)?.curve(&turns, options)?;
            let before = turns.partition_point(|turn| turn < own.start());
            turns.splice(before..before, self.turns.drain(..));
            by_then.splice(before..before, self.by_then.drain(..));
            self.turns = turns;
            self.by_then = by_then;
        }
        Ok(())
    }
}
