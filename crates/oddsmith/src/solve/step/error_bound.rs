//! The one account of how far stepped chances may be from the truth.

use crate::number::{Float128, Interval, Real};

/// A whole chance is held as 2^200, which keeps what is not dropped clear of subnormal numbers.
pub(super) const SCALE: i64 = 200;
/// Chances below 2 to this power cannot matter to any answer.
pub(super) const DEEP_FLOOR: i64 = -1070;

#[derive(Clone, Copy)]
pub(super) struct ErrorBound {
    /// The sum of the relative errors on any path.
    pub relative: f64,
    /// The computed chance of the paths that were given up.
    pub dropped: Float128,
    /// All that underflow can have taken away or, by rounding up, added.
    underflow: Float128,
}

impl ErrorBound {
    /// For stepping in the floats `R`.
    ///
    /// A weight or a product that underflows is off by less than [`Real::UNDERFLOW`], either way,
    /// and multiplies a chance of at most 1. Later steps only spread that error. The limit on work
    /// allows fewer than 2^50 terms. Leaps go on for more turns, but only with weights that do not
    /// underflow, and a product's error is 2^[`SCALE`] times smaller.
    pub fn new<R: Real>(relative: f64, dropped: Float128) -> Self {
        Self {
            relative,
            dropped,
            underflow: R::UNDERFLOW * Float128::power_of_two(53),
        }
    }

    /// For products of a chance that has this error and one that has `other`.
    pub fn and(self, other: Self) -> Self {
        Self {
            relative: self.relative + other.relative,
            dropped: self.dropped + other.dropped,
            underflow: self.underflow + other.underflow,
        }
    }

    /// Bounds on the chance that was computed as `value`.
    pub fn bounds(self, value: Float128) -> Interval {
        let Interval { low, high } = Interval::around(value, self.relative);
        // What was dropped has a relative error of its own, which at most doubles it. A factor
        // of 4 also covers the roundings in its own sum.
        let missing = self.dropped * Float128::power_of_two(2) + self.underflow;
        Interval {
            low: low.minus(self.underflow),
            high,
        }
        .or_more(missing)
    }
}
