//! The two arithmetics of an elimination.

use std::fmt::Debug;

use dashu_int::UBig;

use crate::number::{Prime, Real, Wide};
use crate::solve::linear::Term;

pub(in crate::solve::linear) trait Field: Copy + Debug {
    type Value: Copy + Debug;
    const ZERO: Self::Value;
    /// The work of a product and a sum while solving.
    const WORK: f64;

    fn weight(self, weight: &UBig) -> Self::Value;
    fn add(self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn mul(self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn invert(self, a: Self::Value) -> Option<Self::Value>;

    /// `sum + Σ term · x[term.state]`.
    fn dot(self, sum: Self::Value, terms: &[Term<Self::Value>], x: &[Self::Value]) -> Self::Value {
        terms.iter().fold(sum, |sum, term| self.add(sum, self.mul(term.value, x[term.state as usize])))
    }
}

impl Field for Prime {
    type Value = u64;
    const ZERO: u64 = 0;
    const WORK: f64 = 0.8;

    fn weight(self, weight: &UBig) -> u64 {
        self.natural(weight)
    }

    fn add(self, a: u64, b: u64) -> u64 {
        self.add(a, b)
    }

    fn mul(self, a: u64, b: u64) -> u64 {
        self.mul(a, b)
    }

    fn invert(self, a: u64) -> Option<u64> {
        self.invert(a)
    }

    #[inline]
    fn dot(self, sum: u64, terms: &[Term<u64>], x: &[u64]) -> u64 {
        terms.chunks(Prime::TERMS).fold(sum, |sum, terms| {
            let products = terms.iter().map(|term| u128::from(term.value) * u128::from(x[term.state as usize]));
            self.add(sum, self.reduce(products.sum()))
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::solve::linear) struct WideFloats;

impl Field for WideFloats {
    type Value = Wide;
    const ZERO: Wide = Wide::ZERO;
    const WORK: f64 = Wide::WORK;

    fn weight(self, weight: &UBig) -> Wide {
        Wide::scaled(weight, 0)
    }

    fn add(self, a: Wide, b: Wide) -> Wide {
        a + b
    }

    fn mul(self, a: Wide, b: Wide) -> Wide {
        a * b
    }

    fn invert(self, a: Wide) -> Option<Wide> {
        Some(Wide::ONE / a)
    }
}
