//! Proven bounds around rough solutions, by iterative refinement with an exact residual.
//!
//! Leave out the loops, and let P be the chances of moving between live states. The inverse N of
//! I − P has no negative entry, and its row sums are the expected numbers of moves. If M bounds
//! those, a residual r leaves an error N r of at most M·max|r| in each entry ahead, and r N of at
//! most M·Σ|r| in all entries together behind.

mod iterate;

use std::sync::{Arc, Mutex, OnceLock};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use self::iterate::{Iterate, Problem, ScaledVector};
use super::equations::{Equations, Side};
use super::rough::Rough;
use crate::chain::Naturals;
use crate::lazy::cached;
use crate::number::{Float128, Interval};
use crate::{Error, Options, Result};

/// More than the relative error of a norm in doubles, even as a sum over the most states.
const NORM_ERROR: f64 = 1e-6;
/// The share of a residual that one rough solve is asked to leave, at least and at most.
const TOLERANCES: (f64, f64) = (1e-14, 4e-2);

#[derive(Debug)]
pub(super) struct Refiner {
    /// Each state's weight to other states.
    leaving: Naturals,
    total_bits: usize,
    rough: Rough,
    most_moves: OnceLock<Float128>,
    /// The last iterate on each side. Questions often ask for the same again, or for more digits.
    latest: [Mutex<Option<Arc<Iterate>>>; 2],
}

/// An iterate, and how far it may be from the solution.
pub(super) struct Enclosure<'a> {
    problem: Problem<'a>,
    iterate: Arc<Iterate>,
    /// In terms of P: for each entry ahead, and for all together behind.
    radius: Float128,
}

impl Enclosure<'_> {
    /// A weighted sum of entries, which ascend.
    pub fn sum(&self, terms: &[(usize, UBig)]) -> Interval {
        assert!(terms.is_sorted_by_key(|term| term.0));
        let share = |run: &[(usize, UBig)]| {
            let weight = run.iter().map(|(_, weight)| weight).sum();
            Interval::ratio(&weight, &self.problem.unknown_factor(run[0].0))
        };
        let shares = terms.chunk_by(|a, b| a.0 == b.0).map(share);
        let share = match self.problem.side {
            Side::Ahead => shares.sum::<Interval>().high,
            Side::Behind => shares.fold(Float128::ZERO, |most, share| most.max(share.high)),
        };
        let radius = (self.radius * share).raised();
        // The truth is not negative, so an entry below zero is no nearer than zero is.
        let value = (self.iterate).sum(terms.iter().map(|(state, weight)| (*state, weight)));
        Interval {
            low: value.minus(radius),
            high: (value + radius).raised(),
        }
    }

    pub fn entry(&self, state: usize) -> Interval {
        self.sum(&[(state, UBig::ONE)])
    }

    pub fn entries(&self) -> impl Iterator<Item = Interval> {
        (0..self.problem.equations.size).map(|state| self.entry(state))
    }
}

impl Refiner {
    pub fn new(equations: &Equations) -> Self {
        let totals = (0..equations.size).map(|state| equations.chain.total(state).bit_len());
        Self {
            leaving: equations.weights_to(|from, to| to != from),
            total_bits: totals.max().unwrap_or(0),
            rough: Rough::new(equations),
            most_moves: OnceLock::new(),
            latest: Default::default(),
        }
    }

    /// Bounds on the solution, whose width is about `2^-bits` of its largest entry.
    pub fn solve<'a>(
        &'a self,
        equations: &'a Equations,
        side: Side,
        right: &Naturals,
        bits: i64,
        options: &Options,
    ) -> Result<Enclosure<'a>> {
        let problem = Problem {
            equations,
            side,
            leaving: &self.leaving,
            total_bits: self.total_bits,
        };
        let precision = Float128::power_of_two(-bits);
        // The moves m solve (I − P) m = 1. So for any right-hand side of at least 1, an iterate
        // with a residual of at most r is at least (1 − r) m.
        let moves = *cached(&self.most_moves, || {
            let counts_moves = |(right, leaving): (UBig, UBig)| {
                leaving <= right && right.bit_len() <= leaving.bit_len() + 6
            };
            let (right, goal) = match side == Side::Ahead
                && right.iter().zip(self.leaving.iter()).all(counts_moves)
            {
                true => (right, precision * Float128::from_f64(0.99)),
                false => (&self.leaving, Float128::power_of_two(-2)),
            };
            let side = Side::Ahead;
            let ahead = Problem { side, ..problem };
            let (iterate, norm) = self.refine(ahead, right, |_| goal, options)?;
            let excess = (1.0 + NORM_ERROR) / (1.0 - norm.to_f64());
            let most = iterate.largest(ahead) * Float128::from_f64(excess);
            if problem.side == side {
                self.exchange(side, Some(iterate));
            }
            Ok(most)
        })?;
        let goal = |largest: Float128| largest * precision / moves;
        let (iterate, norm) = self.refine(problem, right, goal, options)?;
        self.exchange(side, Some(iterate.clone()));
        Ok(Enclosure {
            problem,
            iterate,
            radius: (norm * moves).raised(),
        })
    }

    fn exchange(&self, side: Side, iterate: Option<Arc<Iterate>>) -> Option<Arc<Iterate>> {
        let latest = self.latest[side as usize].lock();
        let mut latest = latest.expect("nothing panics while it is locked");
        std::mem::replace(&mut *latest, iterate)
    }

    /// An iterate, and a bound on the norm of its residual that is at most `goal` of its largest
    /// entry. Fails when doubles make no more headway.
    fn refine(
        &self,
        problem: Problem,
        right: &Naturals,
        goal: impl Fn(Float128) -> Float128,
        options: &Options,
    ) -> Result<(Arc<Iterate>, Float128)> {
        let side = problem.side;
        let measured = |iterate: Arc<Iterate>| {
            let residual = iterate.residual(problem, right);
            let norm = Float128::from_f64(side.norm(&residual.values) * (1.0 + NORM_ERROR));
            let norm = norm * Float128::power_of_two(residual.exponent);
            (iterate, residual, norm)
        };
        let stalled = || Error::no_convergence("the iteration does not converge");
        let zero = measured(Iterate::zero(problem.equations.size).into());
        // The solution is no smaller than its right-hand side.
        let least = Float128::from_f64(Side::Ahead.norm(&zero.1.values))
            * Float128::power_of_two(zero.1.exponent);
        let latest = self.exchange(side, None).map(measured);
        let helps = |(.., norm): &(_, _, Float128)| *norm * Float128::power_of_two(2) < zero.2;
        let (mut iterate, mut residual, mut norm) = latest.filter(helps).unwrap_or(zero);
        loop {
            let goal = goal(iterate.largest(problem).max(least));
            if norm <= goal {
                return Ok((iterate, norm));
            }
            let tolerance = ((goal / norm).to_f64() / 3.0).clamp(TOLERANCES.0, TOLERANCES.1);
            let ScaledVector { values, exponent } = residual;
            let Some(values) = self.rough.solve(side, values, tolerance, options)? else {
                residual = iterate.residual(problem, right);
                continue;
            };
            // Unlike the greatest size, the sum of sizes shows a value that is no number.
            if !Side::Behind.norm(&values).is_finite() {
                return Err(stalled());
            }
            // Rounding to this many places adds little to the residual that is left.
            let spare = match side {
                Side::Ahead => 6,
                Side::Behind => 6 + problem.growth() as i64,
            };
            let scale = (spare - (norm * Float128::from_f64(tolerance)).magnitude()).max(0);
            let largest = Side::Ahead.norm(&values);
            let correction = ScaledVector { values, exponent };
            Arc::make_mut(&mut iterate).add(problem, correction, largest, scale as usize);
            let before = norm;
            (iterate, residual, norm) = measured(iterate);
            if norm > goal && norm * Float128::power_of_two(3) > before {
                return Err(stalled());
            }
        }
    }
}
