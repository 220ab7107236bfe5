//! Proven bounds around rough solutions, by iterative refinement with an exact residual.
//!
//! Leave out the loops, and let P be the chances of moving between live states. The inverse N of
//! I − P has no negative entry, and its row sums are the expected numbers of moves. If M bounds
//! those, a residual r leaves an error N r of at most M·max|r| ahead, and r N of at most M·Σ|r|
//! behind.

use std::sync::{Mutex, OnceLock};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use super::equations::{Equations, Side};
use super::rough::Rough;
use crate::lazy::cached;
use crate::number::{Float128, Interval};
use crate::{Error, Options, Result};

#[derive(Debug)]
pub(super) struct Refiner {
    /// Each state's weight to other states.
    leaving: Vec<UBig>,
    rough: Rough,
    most_moves: OnceLock<Float128>,
    /// The last estimate on each side. Questions often ask for nearly the same again, or for more
    /// digits.
    latest: [Mutex<Option<Iterate>>; 2],
}

/// A solution x and its residual b − A x, both exact and times `2^scale`.
#[derive(Debug)]
struct Iterate {
    right: Vec<UBig>,
    x: Vec<IBig>,
    residual: Vec<IBig>,
    scale: usize,
}

impl Iterate {
    fn zero(right: &[UBig]) -> Self {
        let residual = right.iter().map(|value| value.clone().into()).collect();
        Self {
            right: right.to_vec(),
            x: vec![IBig::ZERO; right.len()],
            residual,
            scale: 0,
        }
    }

    /// The same x for another right-hand side, if few entries of that differ, and none has shrunk.
    fn adapted(mut self, right: &[UBig]) -> Option<Self> {
        let changed: Vec<usize> = (0..right.len())
            .filter(|&state| right[state] != self.right[state])
            .collect();
        if changed.len() > right.len() / 8
            || changed
                .iter()
                .any(|&state| right[state] < self.right[state])
        {
            return None;
        }
        for state in changed {
            self.residual[state] += (&right[state] - &self.right[state]) << self.scale;
            self.right[state].clone_from(&right[state]);
        }
        Some(self)
    }
}

impl Refiner {
    pub fn new(equations: &Equations) -> Self {
        let leaving = |from| {
            equations
                .chain
                .row(from)
                .filter(|&(to, _)| to != from)
                .map(|(_, weight)| weight)
                .sum()
        };
        let leaving: Vec<UBig> = (0..equations.size).map(leaving).collect();
        Self {
            rough: Rough::new(equations, &leaving),
            leaving,
            most_moves: OnceLock::new(),
            latest: Default::default(),
        }
    }

    /// Bounds on every entry, whose width is about `2^-bits` of the largest.
    pub fn solve(
        &self,
        equations: &Equations,
        side: Side,
        right: &[UBig],
        bits: i64,
        options: &Options,
    ) -> Result<Vec<Interval>> {
        // The moves m solve (I − P) m = 1, so an estimate with residual r ≤ 1/4 is at least 3m/4.
        let moves = *cached(&self.most_moves, || {
            let quarter = Float128::power_of_two(-2);
            let (estimate, _) =
                self.refine(equations, Side::Ahead, &self.leaving, |_| quarter, options)?;
            let most = self.largest(Side::Ahead, &estimate) * Float128::from_f64(1.34);
            self.exchange(Side::Ahead, Some(estimate));
            Ok(most)
        })?;
        let goal = |largest: Float128| largest * Float128::power_of_two(-bits) / moves;
        let (estimate, norm) = self.refine(equations, side, right, goal, options)?;
        let radius = (norm * moves).raised();
        let bounds = |(x, leaving): (&IBig, &UBig)| {
            let radius = if side == Side::Ahead {
                radius
            } else {
                (radius * Interval::ratio(&UBig::ONE, leaving).high).raised()
            };
            // The truth is not negative, so an estimate below zero is no nearer than zero is.
            let value = x.as_ubig().map_or(Float128::ZERO, |x| {
                Float128::scaled(x, -(estimate.scale as i64))
            });
            Interval {
                low: value.minus(radius),
                high: (value + radius).raised(),
            }
        };
        let intervals = estimate.x.iter().zip(&self.leaving).map(bounds).collect();
        self.exchange(side, Some(estimate));
        Ok(intervals)
    }

    fn exchange(&self, side: Side, estimate: Option<Iterate>) -> Option<Iterate> {
        std::mem::replace(
            &mut *self.latest[side as usize]
                .lock()
                .expect("nothing panics while it is locked"),
            estimate,
        )
    }

    /// The largest entry of the solution in terms of P, less a few roundings.
    fn largest(&self, side: Side, Iterate { x, scale, .. }: &Iterate) -> Float128 {
        let sizes = x.iter().map(UnsignedAbs::unsigned_abs).zip(&self.leaving);
        let largest = sizes
            .map(|(x, leaving)| if side == Side::Ahead { x } else { x * leaving })
            .max();
        Float128::scaled(&largest.unwrap_or_default(), -(*scale as i64))
    }

    /// Improves an estimate until the norm of its residual, which is returned with it, is at most
    /// `goal` of its largest entry. Fails when doubles make no more headway.
    fn refine(
        &self,
        equations: &Equations,
        side: Side,
        right: &[UBig],
        goal: impl Fn(Float128) -> Float128,
        options: &Options,
    ) -> Result<(Iterate, Float128)> {
        let mut estimate = self
            .exchange(side, None)
            .and_then(|latest| latest.adapted(right))
            .unwrap_or_else(|| Iterate::zero(right));
        let mut last_norm = None;
        let longest_row = self.leaving.iter().map(BitTest::bit_len).max().unwrap_or(0);
        loop {
            let size = |(r, leaving): (&IBig, _)| match side {
                Side::Ahead => Float128::ratio(&r.unsigned_abs(), leaving),
                Side::Behind => Float128::scaled(&r.unsigned_abs(), 0),
            };
            let sizes: Vec<Float128> = estimate
                .residual
                .iter()
                .zip(&self.leaving)
                .map(size)
                .collect();
            let peak = sizes
                .iter()
                .copied()
                .max()
                .unwrap_or(Float128::ZERO)
                .raised();
            let norm = if side == Side::Ahead {
                peak
            } else {
                sizes
                    .iter()
                    .fold(Float128::ZERO, |sum, &s| (sum + s).raised())
            };
            let norm = norm * Float128::power_of_two(-(estimate.scale as i64));
            let goal = goal(self.largest(side, &estimate));
            if norm <= goal {
                return Ok((estimate, norm));
            }
            if last_norm
                .replace(norm)
                .is_some_and(|last| norm * Float128::power_of_two(4) > last)
            {
                return Err(Error::no_convergence("the iteration does not converge"));
            }
            let magnitude = peak.magnitude();
            let rough = |(size, r): (Float128, &IBig)| {
                let size = (size * Float128::power_of_two(-magnitude)).to_f64();
                if r.sign() == Sign::Negative {
                    -size
                } else {
                    size
                }
            };
            let rough: Vec<f64> = sizes
                .into_iter()
                .zip(&estimate.residual)
                .map(rough)
                .collect();
            let tolerance = ((goal / norm).to_f64() / 16.0).clamp(1e-12, 1e-3);
            let correction = self.rough.solve(side, &rough, tolerance, options)?;

            // The correction is kept to 2^-52 of the residual, which the new scale makes whole.
            let spare = if side == Side::Ahead {
                0
            } else {
                longest_row as i64
            };
            let shift = (52 + spare - magnitude).max(0);
            let whole = |(correction, leaving): (f64, &UBig)| {
                let whole = IBig::from((correction * (1u64 << 52) as f64) as i128)
                    << (magnitude + shift - 52) as usize;
                if side == Side::Ahead {
                    whole
                } else {
                    whole / leaving
                }
            };
            let correction: Vec<IBig> = correction
                .into_iter()
                .zip(&self.leaving)
                .map(whole)
                .collect();
            let Iterate {
                x, residual, scale, ..
            } = &mut estimate;
            *scale += shift as usize;
            residual
                .iter_mut()
                .for_each(|value| *value <<= shift as usize);
            x.iter_mut()
                .zip(&correction)
                .for_each(|(x, correction)| *x = (&*x << shift as usize) + correction);
            let chain = &equations.chain;
            equations.subtract_product(
                side,
                residual,
                |s| &correction[s] * chain.total(s),
                |s, e| &correction[s] * chain.weight(e),
            );
        }
    }
}
