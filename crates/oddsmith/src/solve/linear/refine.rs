//! Proven bounds around rough solutions, by iterative refinement with an exact residual.
//!
//! Leave out the loops, and let P be the chances of moving between live states. The inverse N of
//! I − P has no negative entry, and its row sums are the expected numbers of moves. If M bounds
//! those, a residual r leaves an error N r of at most M·max|r| ahead, and r N of at most M·Σ|r| behind.

use std::sync::{Mutex, OnceLock};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use super::rough::Rough;
use super::{Side, System, cached};
use crate::number::{Span, Wide};
use crate::{Error, Options, Result};

#[derive(Debug)]
pub(super) struct Refiner {
    /// Each state's weight to other states.
    leaving: Vec<UBig>,
    rough: Rough,
    most_moves: OnceLock<Wide>,
    /// The last estimate on each side. Questions often ask for nearly the same again, or for more digits.
    latest: [Mutex<Option<Estimate>>; 2],
}

/// A solution x and its residual b − A x, both exact and times `2^scale`.
#[derive(Debug)]
struct Estimate {
    right: Vec<UBig>,
    x: Vec<IBig>,
    residual: Vec<IBig>,
    scale: usize,
}

impl Estimate {
    fn zero(right: &[UBig]) -> Self {
        let residual = right.iter().map(|value| value.clone().into()).collect();
        Self { right: right.to_vec(), x: vec![IBig::ZERO; right.len()], residual, scale: 0 }
    }

    /// The same x for another right-hand side, if few entries of that differ, and none has shrunk.
    fn adapted(mut self, right: &[UBig]) -> Option<Self> {
        let changed: Vec<usize> = (0..right.len()).filter(|&state| right[state] != self.right[state]).collect();
        if changed.len() > right.len() / 8 || changed.iter().any(|&state| right[state] < self.right[state]) {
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
    pub fn new(system: &System) -> Self {
        let leaving = |from| system.chain.row(from).filter(|&(to, _)| to != from).map(|(_, weight)| weight).sum();
        let leaving: Vec<UBig> = (0..system.size).map(leaving).collect();
        Self { rough: Rough::new(system, &leaving), leaving, most_moves: OnceLock::new(), latest: Default::default() }
    }

    /// Bounds on every entry, whose width is about `2^-bits` of the largest.
    pub fn solve(
        &self,
        system: &System,
        side: Side,
        right: &[UBig],
        bits: i64,
        options: &Options,
    ) -> Result<Vec<Span>> {
        // The moves m solve (I − P) m = 1, so an estimate with residual r ≤ 1/4 is at least 3m/4.
        let moves = *cached(&self.most_moves, || {
            let quarter = Wide::power_of_two(-2);
            let (estimate, _) = self.refine(system, Side::Ahead, &self.leaving, |_| quarter, options)?;
            let most = self.largest(Side::Ahead, &estimate) * Wide::from_f64(1.34);
            self.exchange(Side::Ahead, Some(estimate));
            Ok(most)
        })?;
        let goal = |largest: Wide| largest * Wide::power_of_two(-bits) / moves;
        let (estimate, norm) = self.refine(system, side, right, goal, options)?;
        let radius = (norm * moves).raised();
        let bounds = |(x, leaving): (&IBig, &UBig)| {
            let radius =
                if side == Side::Ahead { radius } else { (radius * Span::ratio(&UBig::ONE, leaving).high).raised() };
            // The truth is not negative, so an estimate below zero is no nearer than zero is.
            let value = x.as_ubig().map_or(Wide::ZERO, |x| Wide::scaled(x, -(estimate.scale as i64)));
            Span { low: value.minus(radius), high: (value + radius).raised() }
        };
        let spans = estimate.x.iter().zip(&self.leaving).map(bounds).collect();
        self.exchange(side, Some(estimate));
        Ok(spans)
    }

    fn exchange(&self, side: Side, estimate: Option<Estimate>) -> Option<Estimate> {
        std::mem::replace(&mut *self.latest[side as usize].lock().expect("nothing panics while it is locked"), estimate)
    }

    /// The largest entry of the solution in terms of P, less a few roundings.
    fn largest(&self, side: Side, Estimate { x, scale, .. }: &Estimate) -> Wide {
        let sizes = x.iter().map(UnsignedAbs::unsigned_abs).zip(&self.leaving);
        let largest = sizes.map(|(x, leaving)| if side == Side::Ahead { x } else { x * leaving }).max();
        Wide::scaled(&largest.unwrap_or_default(), -(*scale as i64))
    }

    /// Improves an estimate until the norm of its residual, which is returned with it, is at most
    /// `goal` of its largest entry. Fails, as for a limit, when doubles make no more headway.
    fn refine(
        &self,
        system: &System,
        side: Side,
        right: &[UBig],
        goal: impl Fn(Wide) -> Wide,
        options: &Options,
    ) -> Result<(Estimate, Wide)> {
        let mut estimate =
            self.exchange(side, None).and_then(|latest| latest.adapted(right)).unwrap_or_else(|| Estimate::zero(right));
        let mut last_norm = None;
        let longest_row = self.leaving.iter().map(BitTest::bit_len).max().unwrap_or(0);
        loop {
            let size = |(r, leaving): (&IBig, _)| match side {
                Side::Ahead => Wide::ratio(&r.unsigned_abs(), leaving),
                Side::Behind => Wide::scaled(&r.unsigned_abs(), 0),
            };
            let sizes: Vec<Wide> = estimate.residual.iter().zip(&self.leaving).map(size).collect();
            let peak = sizes.iter().copied().max().unwrap_or(Wide::ZERO).raised();
            let norm =
                if side == Side::Ahead { peak } else { sizes.iter().fold(Wide::ZERO, |sum, &s| (sum + s).raised()) };
            let norm = norm * Wide::power_of_two(-(estimate.scale as i64));
            let goal = goal(self.largest(side, &estimate));
            if norm <= goal {
                return Ok((estimate, norm));
            }
            if last_norm.replace(norm).is_some_and(|last| norm * Wide::power_of_two(4) > last) {
                return Err(Error::limit("the iteration does not converge"));
            }
            let magnitude = peak.magnitude();
            let rough = |(size, r): (Wide, &IBig)| {
                let size = (size * Wide::power_of_two(-magnitude)).to_f64();
                if r.sign() == Sign::Negative { -size } else { size }
            };
            let rough: Vec<f64> = sizes.into_iter().zip(&estimate.residual).map(rough).collect();
            let tolerance = ((goal / norm).to_f64() / 16.0).clamp(1e-12, 1e-3);
            let correction = self.rough.solve(side, &rough, tolerance, options)?;

            // The correction is kept to 2^-52 of the residual, which the new scale makes whole.
            let spare = if side == Side::Ahead { 0 } else { longest_row as i64 };
            let shift = (52 + spare - magnitude).max(0);
            let whole = |(correction, leaving): (f64, &UBig)| {
                let whole = IBig::from((correction * (1u64 << 52) as f64) as i128) << (magnitude + shift - 52) as usize;
                if side == Side::Ahead { whole } else { whole / leaving }
            };
            let correction: Vec<IBig> = correction.into_iter().zip(&self.leaving).map(whole).collect();
            let Estimate { x, residual, scale, .. } = &mut estimate;
            *scale += shift as usize;
            residual.iter_mut().for_each(|value| *value <<= shift as usize);
            x.iter_mut().zip(&correction).for_each(|(x, correction)| *x = (&*x << shift as usize) + correction);
            let chain = &system.chain;
            system.subtract_product(
                side,
                residual,
                |s| &correction[s] * chain.total(s),
                |s, e| &correction[s] * chain.weight(e),
            );
        }
    }
}
