//! The questions about how long a game takes, whoever plays it.

use std::ops::RangeInclusive;

use super::{Odds, Shortest};
use crate::{Fraction, Number, Options, Result};

/// The length of a game: one player's turns, or the rounds until the first of several finishes.
/// The methods mean what those of [`Odds`] with the same names do.
#[expect(missing_docs, reason = "they are documented on `Odds`")]
pub trait Length: Send + Sync {
    fn is_possible(&self) -> Result<bool>;
    fn is_sure(&self) -> Result<bool>;
    fn reach(&self, options: &Options) -> Result<Number>;
    fn miss(&self, options: &Options) -> Result<Number>;
    fn mean_if_reached(&self, options: &Options) -> Result<Option<Number>>;
    fn variance(&self, options: &Options) -> Result<Number>;
    fn within(&self, turns: u64, options: &Options) -> Result<Number>;
    fn distribution(&self, turns: u64, options: &Options) -> Result<Vec<Number>>;
    fn curve(&self, turns: &[u64], options: &Options) -> Result<Vec<Number>>;
    fn quantiles(&self, levels: &[Fraction], options: &Options) -> Result<Vec<Option<u64>>>;
    fn mode(&self, options: &Options) -> Result<Option<u64>>;
    fn shortest(&self, options: &Options) -> Result<Option<Shortest>>;

    /// For each of some ranges of turns, whether the graph proves that no game ends in it.
    fn excluded(&self, ranges: &[RangeInclusive<u64>]) -> Result<Vec<bool>>;

    fn mean(&self, options: &Options) -> Result<Number> {
        let mean = if self.is_sure()? {
            self.mean_if_reached(options)?
        } else {
            None
        };
        Ok(mean.unwrap_or(Number::Infinite))
    }

    /// The chance of finishing after each of some ascending `turns` and by the next, given their
    /// [curve](Self::curve).
    fn between(&self, turns: &[u64], curve: &[Number]) -> Result<Vec<Number>> {
        let mut chances = Vec::from_iter(
            curve
                .windows(2)
                .map(|pair| (&pair[1] - &pair[0]).at_least_zero()),
        );
        zero_the_impossible(self, &mut chances, |bin| turns[bin] + 1..=turns[bin + 1])?;
        Ok(chances)
    }
}

/// Bounds cannot tell a zero from a tiny chance, but the graph can. `turns` says what each chance
/// is of.
pub(super) fn zero_the_impossible(
    length: &(impl Length + ?Sized),
    chances: &mut [Number],
    turns: impl Fn(usize) -> RangeInclusive<u64>,
) -> Result<()> {
    let doubtful = Vec::from_iter((0..chances.len()).filter(|&place| chances[place].may_be_zero()));
    if !doubtful.is_empty() {
        let excluded =
            length.excluded(&Vec::from_iter(doubtful.iter().map(|&place| turns(place))))?;
        for (place, _) in doubtful
            .into_iter()
            .zip(excluded)
            .filter(|&(_, is_excluded)| is_excluded)
        {
            chances[place] = Number::ZERO;
        }
    }
    Ok(())
}

impl Length for Odds {
    fn is_possible(&self) -> Result<bool> {
        self.is_possible()
    }

    fn is_sure(&self) -> Result<bool> {
        self.is_sure()
    }

    fn reach(&self, options: &Options) -> Result<Number> {
        self.under(options).reach()
    }

    fn miss(&self, options: &Options) -> Result<Number> {
        self.under(options).miss()
    }

    fn mean(&self, options: &Options) -> Result<Number> {
        self.under(options).mean()
    }

    fn mean_if_reached(&self, options: &Options) -> Result<Option<Number>> {
        self.under(options).mean_if_reached()
    }

    fn variance(&self, options: &Options) -> Result<Number> {
        self.under(options).variance()
    }

    fn within(&self, turns: u64, options: &Options) -> Result<Number> {
        self.under(options).within(turns)
    }

    fn distribution(&self, turns: u64, options: &Options) -> Result<Vec<Number>> {
        self.under(options).distribution(turns)
    }

    fn curve(&self, turns: &[u64], options: &Options) -> Result<Vec<Number>> {
        self.under(options).curve(turns)
    }

    fn quantiles(&self, levels: &[Fraction], options: &Options) -> Result<Vec<Option<u64>>> {
        self.under(options).quantiles(levels)
    }

    fn mode(&self, options: &Options) -> Result<Option<u64>> {
        self.under(options).mode()
    }

    fn shortest(&self, options: &Options) -> Result<Option<Shortest>> {
        self.under(options).shortest()
    }

    fn excluded(&self, ranges: &[RangeInclusive<u64>]) -> Result<Vec<bool>> {
        self.excluded(ranges)
    }
}
