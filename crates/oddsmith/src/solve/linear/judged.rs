//! When an answer's bounds are narrow enough.

use crate::Number;
use crate::number::{Float128, Interval};

/// What a question makes of solutions.
pub(crate) trait Judged {
    /// How many more bits would make it tight.
    fn missing_bits(&self) -> i64;
}

impl Judged for Number {
    fn missing_bits(&self) -> i64 {
        Number::missing_bits(self)
    }
}

impl<A: Judged> Judged for Vec<A> {
    fn missing_bits(&self) -> i64 {
        self.iter().map(A::missing_bits).max().unwrap_or(0)
    }
}

/// Gains less losses. Where they cancel no relative width can be met, and a fraction that shows
/// them equal may take hours. So the width need not go below about 1e-24 of their sum.
pub(crate) struct Balance {
    pub gains: Number,
    pub losses: Number,
}

impl Balance {
    pub fn net(&self) -> Number {
        &self.gains - &self.losses
    }
}

impl Judged for Balance {
    fn missing_bits(&self) -> i64 {
        let [gains, losses] = [&self.gains, &self.losses].map(Number::interval);
        let net = self.net();
        let width = net.bounds().map(|(low, high)| Interval::of(&(high - low)));
        let least_size = (gains.low + losses.low) * Float128::power_of_two(-50);
        let missing = |width: Interval| Interval::missing_bits(least_size, width.high);
        net.missing_bits().min(width.map_or(i64::MAX, missing))
    }
}
