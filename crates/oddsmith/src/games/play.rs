//! Plays games with a seeded generator, as a check on rules and answers that uses no solver.

use crate::{Error, Fraction, Game, Outcomes, Result};

/// The standard deviations on either side of a normal variable's mean that hold 95% of it.
const Z: f64 = 1.96;

/// The mean of a simulated quantity, with its 95% interval by the normal approximation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    samples: u64,
    mean: f64,
    squares: f64,
}

impl Estimate {
    /// From samples, each with the times that it came.
    pub fn of(counted: impl IntoIterator<Item = (f64, u64)>) -> Self {
        let mut estimate = Self::default();
        for (sample, times) in counted {
            (0..times).for_each(|_| estimate.add(sample));
        }
        estimate
    }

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

    /// Half the width of the interval. It is infinite unless some samples differ, as samples that
    /// are all alike say nothing of the spread.
    pub fn margin(&self) -> f64 {
        if self.squares == 0.0 {
            f64::INFINITY
        } else {
            self.margin_of((self.squares / (self.samples as f64 - 1.0)).sqrt())
        }
    }

    /// The same by the true standard deviation in place of the samples'. That is far more reliable
    /// when rare outcomes weigh much, as the samples may hold none of them.
    pub fn margin_of(&self, deviation: f64) -> f64 {
        Z * deviation / (self.samples as f64).sqrt()
    }

    /// For samples that are 0 or 1: the distance to the farther end of Wilson's interval, which
    /// holds even when all are alike.
    pub fn margin_of_share(&self) -> f64 {
        let prior = Z * Z / self.samples as f64;
        let half_width = (prior * (self.mean * (1.0 - self.mean) + prior / 4.0)).sqrt();
        (half_width + prior * (0.5 - self.mean).abs()) / (1.0 + prior)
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
        Self {
            rng: fastrand::Rng::with_seed(seed),
            outcomes: Vec::new(),
            failure: None,
        }
    }

    /// A next state, or `None` if the game has ended.
    pub fn step(
        &mut self,
        game: &impl Game<State = State>,
        state: &State,
    ) -> Result<Option<State>> {
        self.outcomes.clear();
        game.step(state, self);
        let chosen = draw(&mut self.rng, self.outcomes.iter().map(|outcome| outcome.1));
        self.failure.take().map_or(
            Ok(chosen.map(|index| self.outcomes.swap_remove(index).0)),
            Err,
        )
    }
}

/// The index of one of `weights`, in proportion to them.
pub(super) fn draw(
    rng: &mut fastrand::Rng,
    weights: impl Iterator<Item = f64> + Clone,
) -> Option<usize> {
    let mut left = rng.f64() * weights.clone().sum::<f64>();
    let mut chosen = None;
    for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        chosen = Some(index);
        left -= weight;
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
