//! An estimate of a solution in fixed point, whose residual is therefore exact.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::chain::Naturals;
use crate::number::Float128;
use crate::solve::linear::equations::{Equations, Side};

/// One side of some equations. Dividing by `leaving` turns A into I − P.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub equations: &'a Equations,
    pub side: Side,
    /// Each state's weight to other states.
    pub leaving: &'a Naturals,
    /// The bits of the largest total.
    pub total_bits: usize,
}

/// Doubles times `2^exponent`, in terms of P.
pub(super) struct ScaledVector {
    pub values: Vec<f64>,
    pub exponent: i64,
}

/// A solution times `2^scale`.
#[derive(Clone, Debug)]
pub(super) struct Iterate {
    x: Integers,
    scale: usize,
    /// No entry has more bits.
    bits: usize,
}

#[derive(Clone, Debug)]
enum Integers {
    Words(Vec<i128>),
    Big(Vec<IBig>),
}

/// The bits that are left in an `i128` for each of two terms of a sum.
const WORD_BITS: usize = 126;

/// The nearest double. The processor converts only one word, and a residual seldom needs more.
#[inline]
fn rounded(value: i128) -> f64 {
    #[cold]
    #[inline(never)]
    fn wide(value: i128) -> f64 {
        value as f64
    }
    i64::try_from(value).map_or_else(|_| wide(value), |word| word as f64)
}

impl Problem<'_> {
    /// The bits by which a product with the matrix can exceed its factor's entries.
    pub fn growth(&self) -> usize {
        match self.side {
            Side::Ahead => self.total_bits + 1,
            Side::Behind => self.total_bits + (self.equations.size + 1).ilog2() as usize + 1,
        }
    }

    /// What a state's equation is divided by.
    fn equation_divisor(&self, state: usize) -> UBig {
        match self.side {
            Side::Ahead => self.leaving.get(state),
            Side::Behind => UBig::ONE,
        }
    }

    /// What a state's unknown is multiplied by.
    pub fn unknown_factor(&self, state: usize) -> UBig {
        match self.side {
            Side::Ahead => UBig::ONE,
            Side::Behind => self.leaving.get(state),
        }
    }
}

impl Iterate {
    pub fn zero(size: usize) -> Self {
        Self {
            x: Integers::Words(vec![0; size]),
            scale: 0,
            bits: 0,
        }
    }

    fn whole(&self, state: usize) -> IBig {
        match &self.x {
            Integers::Words(x) => x[state].into(),
            Integers::Big(x) => x[state].clone(),
        }
    }

    /// A weighted sum of the entries that are positive, rounded down.
    pub fn sum<'a>(&self, terms: impl IntoIterator<Item = (usize, &'a UBig)>) -> Float128 {
        let term = |(state, weight)| Some(self.whole(state).as_ubig()? * weight);
        let sum = terms.into_iter().filter_map(term).sum();
        Float128::scaled(&sum, -(self.scale as i64))
    }

    /// The largest entry in terms of P, within a few roundings of doubles.
    pub fn largest(&self, problem: Problem) -> Float128 {
        let largest = match (&self.x, problem.leaving.words()) {
            (Integers::Words(x), Some(leaving)) => {
                let size = |(&x, &leaving): (&i128, &u64)| match problem.side {
                    Side::Ahead => rounded(x),
                    Side::Behind => rounded(x) * leaving as f64,
                };
                Float128::from_f64(x.iter().zip(leaving).map(size).fold(0.0, f64::max))
            }
            _ => {
                let size = |state| self.whole(state).unsigned_abs() * problem.unknown_factor(state);
                let largest = (0..problem.equations.size).map(size).max();
                Float128::scaled(&largest.unwrap_or_default(), 0)
            }
        };
        largest * Float128::power_of_two(-(self.scale as i64))
    }

    /// `right − A x` or `right − x A`. Each entry is within three roundings of the exact one, or
    /// else negligible beside the largest.
    pub fn residual(&self, problem: Problem, right: &Naturals) -> ScaledVector {
        self.word_residual(problem, right)
            .unwrap_or_else(|| self.big_residual(problem, right))
    }

    fn word_residual(&self, problem: Problem, right: &Naturals) -> Option<ScaledVector> {
        let Integers::Words(x) = &self.x else {
            return None;
        };
        let weights = problem.equations.chain.weights().words()?;
        let right = right.words()?;
        let right_bits = right.iter().fold(0, |any, word| any | word).bit_len();
        if (self.bits + problem.growth()).max(right_bits + self.scale) > WORD_BITS {
            return None;
        }
        // With room for the rough solver's padding. Taken first, it leaves no hole in the heap.
        let mut values = Vec::with_capacity(problem.equations.chain.states());
        let shifted = |&word: &u64| i128::from(word) << self.scale;
        let mut residual: Vec<i128> = right.iter().map(shifted).collect();
        if self.bits > 0 {
            let times = |state: usize, slot: usize| x[state] * i128::from(weights[slot]);
            (problem.equations).subtract_product(problem.side, &mut residual, times);
        }
        let rough = |(&residual, &leaving): (&i128, &u64)| match problem.side {
            Side::Ahead => rounded(residual) / leaving as f64,
            Side::Behind => rounded(residual),
        };
        values.extend(residual.iter().zip(problem.leaving.words()?).map(rough));
        Some(ScaledVector {
            values,
            exponent: -(self.scale as i64),
        })
    }

    fn big_residual(&self, problem: Problem, right: &Naturals) -> ScaledVector {
        let equations = problem.equations;
        let shifted = |value: UBig| IBig::from(value << self.scale);
        let mut residual: Vec<IBig> = right.iter().map(shifted).collect();
        let weights = equations.chain.weights();
        equations.subtract_product(problem.side, &mut residual, |state, slot| match &self.x {
            Integers::Words(x) => IBig::from(x[state]) * weights.get(slot),
            Integers::Big(x) => &x[state] * weights.get(slot),
        });
        let size = |(state, residual): (usize, &IBig)| {
            Float128::ratio(&residual.unsigned_abs(), &problem.equation_divisor(state))
        };
        let sizes: Vec<Float128> = residual.iter().enumerate().map(size).collect();
        let peak = sizes.iter().max().filter(|peak| !peak.is_zero());
        let magnitude = peak.map_or(0, |peak| peak.magnitude());
        let rough = |(size, residual): (Float128, &IBig)| {
            let size = (size * Float128::power_of_two(-magnitude)).to_f64();
            match residual.sign() {
                Sign::Positive => size,
                Sign::Negative => -size,
            }
        };
        ScaledVector {
            values: sizes.into_iter().zip(&residual).map(rough).collect(),
            exponent: magnitude - self.scale as i64,
        }
    }

    /// Adds `correction`, whose entries are at most `largest`, to at least `scale` binary places.
    pub fn add(&mut self, problem: Problem, correction: ScaledVector, largest: f64, scale: usize) {
        let shift = scale.saturating_sub(self.scale);
        self.scale += shift;
        let power = correction.exponent + self.scale as i64;
        let added_bits = Float128::from_f64(largest).magnitude() + power;
        let kept_bits = if self.bits == 0 { 0 } else { self.bits + shift };
        self.bits = kept_bits.max(added_bits.max(0) as usize) + 1;
        let fits = self.bits.max(shift) <= WORD_BITS && power.abs() < 1000;
        if let (Integers::Words(x), Some(leaving), true) =
            (&mut self.x, problem.leaving.words(), fits)
        {
            let factor = 2f64.powi(power as i32);
            for ((x, &leaving), value) in x.iter_mut().zip(leaving).zip(correction.values) {
                let value = match problem.side {
                    Side::Ahead => value,
                    Side::Behind => value / leaving as f64,
                };
                *x = (*x << shift) + (value * factor) as i128;
            }
            return;
        }
        let corrected = |(state, value): (usize, f64)| {
            let size = Float128::from_f64(value.abs()) * Float128::power_of_two(power);
            let size = IBig::from(size.floor() / problem.unknown_factor(state));
            (self.whole(state) << shift) + if value < 0.0 { -size } else { size }
        };
        let values = correction.values.into_iter().enumerate();
        self.x = Integers::Big(values.map(corrected).collect());
    }
}
