//! Plays games with a seeded generator, as a check on rules and answers that uses no solver.

use crate::{Error, Fraction, Game, Outcomes, Result};

/// The mean of a simulated quantity, with its 95% interval by the normal approximation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    samples: u64,
    mean: f64,
    squares: f64,
}

impl Estimate {
    /// Takes in one sample, by Welford's method.
    pub(super) fn add(&mut self, sample: f64) {
        self.samples += 1;
        let gap = sample - self.mean;
        self.mean += gap / self.samples as f64;
        self.squares += gap * (sample - self.mean);
    }

    /// The number of samples.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// The mean of the samples.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The same with the true standard deviation in place of the samples'. That is far more reliable
    /// when rare outcomes weigh much, as the samples may hold none of them.
    #[must_use]
    pub fn with_deviation(self, deviation: f64) -> Self {
        Self { squares: deviation * deviation * (self.samples as f64 - 1.0), ..self }
    }

    /// Half the width of the interval; infinite with fewer than two samples.
    pub fn margin(&self) -> f64 {
        let samples = self.samples as f64;
        if samples < 2.0 { f64::INFINITY } else { 1.96 * (self.squares / (samples - 1.0) / samples).sqrt() }
    }
}

/// Draws outcomes of a game's steps.
pub(super) struct Player<State> {
    rng: fastrand::Rng,
    outcomes: Vec<(State, f64)>,
    failure: Option<Error>,
}

impl<State> Player<State> {
    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), outcomes: Vec::new(), failure: None }
    }

    /// A next state, or `None` if the game has ended.
    pub fn step(&mut self, game: &impl Game<State = State>, state: &State) -> Result<Option<State>> {
        self.outcomes.clear();
        game.step(state, self);
        let chosen = draw(&mut self.rng, self.outcomes.iter().map(|outcome| outcome.1));
        self.failure.take().map_or(Ok(chosen.map(|index| self.outcomes.swap_remove(index).0)), Err)
    }
}

/// The index of one of `weights`, in proportion to them.
pub(super) fn draw(rng: &mut fastrand::Rng, weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let (mut left, mut chosen) = (rng.f64() * weights.clone().sum::<f64>(), None);
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        (chosen, left) = (Some(index), left - weight);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

impl<State> Outcomes<State> for Player<State> {
    fn add(&mut self, state: State, weight: u64) {
        self.outcomes.push((state, weight as f64));
    }

    fn add_share(&mut self, state: State, weight: Fraction) {
        if weight.to_f64() > 1e300 {
            self.fail(Error::limit("the chances have too many digits to simulate"));
        }
        self.outcomes.push((state, weight.to_f64()));
    }

    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}
