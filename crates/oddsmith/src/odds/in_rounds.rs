//! A length in rounds, on a chain in which every round takes the same number of steps.

use std::ops::RangeInclusive;

use super::{Length, Odds, Shortest};
use crate::{Fraction, Number, Options, Result, limits};

/// The target must be reached only at the end of a round.
#[derive(Clone, Debug)]
pub(crate) struct InRounds {
    pub odds: Odds,
    /// The steps in a round.
    pub steps_per_round: u64,
}

impl InRounds {
    fn steps(&self, rounds: u64) -> u64 {
        rounds.saturating_mul(self.steps_per_round)
    }

    /// A limit on steps, checked in the rounds that were asked for.
    fn check(&self, rounds: u64, steps: u64, what: &str) -> Result<()> {
        limits::check(rounds, steps / self.steps_per_round, what)
    }

    fn per_round(&self, steps: &Number) -> Number {
        steps / &Fraction::from(self.steps_per_round).into()
    }
}

impl Length for InRounds {
    fn is_possible(&self) -> Result<bool> {
        self.odds.is_possible()
    }

    fn is_sure(&self) -> Result<bool> {
        self.odds.is_sure()
    }

    fn reach(&self, options: &Options) -> Result<Number> {
        self.odds.under(options).reach()
    }

    fn miss(&self, options: &Options) -> Result<Number> {
        self.odds.under(options).miss()
    }

    fn mean_if_reached(&self, options: &Options) -> Result<Option<Number>> {
        Ok(self
            .odds
            .under(options)
            .mean_if_reached()?
            .map(|steps| self.per_round(&steps)))
    }

    fn variance(&self, options: &Options) -> Result<Number> {
        Ok(self.per_round(&self.per_round(&self.odds.under(options).variance()?)))
    }

    fn within(&self, rounds: u64, options: &Options) -> Result<Number> {
        self.check(rounds, limits::TURNS, "rounds")?;
        self.odds.under(options).within(self.steps(rounds))
    }

    fn distribution(&self, rounds: u64, options: &Options) -> Result<Vec<Number>> {
        self.check(rounds, limits::LISTED_TURNS, "rounds in a distribution")?;
        let by_step = self.odds.under(options).distribution(self.steps(rounds))?;
        Ok(by_step
            .into_iter()
            .step_by(self.steps_per_round as usize)
            .collect())
    }

    fn curve(&self, rounds: &[u64], options: &Options) -> Result<Vec<Number>> {
        self.odds.under(options).curve(&Vec::from_iter(
            rounds.iter().map(|&round| self.steps(round)),
        ))
    }

    fn quantiles(&self, levels: &[Fraction], options: &Options) -> Result<Vec<Option<u64>>> {
        let steps = self.odds.under(options).quantiles(levels)?;
        Ok(steps
            .into_iter()
            .map(|steps| Some(steps? / self.steps_per_round))
            .collect())
    }

    fn mode(&self, options: &Options) -> Result<Option<u64>> {
        Ok(self
            .odds
            .under(options)
            .mode()?
            .map(|steps| steps / self.steps_per_round))
    }

    fn shortest(&self, options: &Options) -> Result<Option<Shortest>> {
        let by_round = |Shortest { route, chance }| Shortest {
            route: route
                .into_iter()
                .step_by(self.steps_per_round as usize)
                .collect(),
            chance,
        };
        Ok(self.odds.under(options).shortest()?.map(by_round))
    }

    fn excluded(&self, ranges: &[RangeInclusive<u64>]) -> Result<Vec<bool>> {
        let steps = ranges
            .iter()
            .map(|rounds| self.steps(*rounds.start())..=self.steps(*rounds.end()));
        self.odds.excluded(&Vec::from_iter(steps))
    }
}
