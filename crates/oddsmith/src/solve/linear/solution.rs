//! A solution's entries, in a form that is cheap to combine before any becomes a [`Number`].

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::chain::Naturals;
use crate::number::Interval;
use crate::{Fraction, Number, cost, parallel};

/// A weighted sum of entries, as (entry, weight) pairs in ascending order.
pub(crate) type WeightedSum = Vec<(usize, UBig)>;

/// Values that are not negative.
pub(crate) enum Solution {
    /// Numerators over one denominator, not reduced.
    Exact(Vec<UBig>, UBig),
    Bounds(Vec<Interval>),
}

pub(super) fn weighted(value: Interval, weight: &UBig) -> Interval {
    value * Interval::ratio(weight, &UBig::ONE)
}

impl Solution {
    /// The `sums` of `entries`, or without any the entries themselves.
    pub(super) fn bounded(entries: Vec<Interval>, sums: Option<&[WeightedSum]>) -> Self {
        let total = |sum: &WeightedSum| {
            sum.iter()
                .map(|(entry, weight)| weighted(entries[*entry], weight))
                .sum()
        };
        Self::Bounds(
            sums.map(|sums| sums.iter().map(total).collect())
                .unwrap_or(entries),
        )
    }

    pub fn get(&self, index: usize) -> Number {
        match self {
            Self::Exact(numerators, denominator) => {
                Fraction::new(numerators[index].clone(), denominator.clone()).into()
            }
            Self::Bounds(intervals) => intervals[index].into(),
        }
    }

    pub fn greatest(&self) -> Number {
        let place = match self {
            Self::Exact(numerators, _) => {
                (0..numerators.len()).max_by_key(|&place| &numerators[place])
            }
            Self::Bounds(intervals) => {
                (0..intervals.len()).max_by_key(|&place| intervals[place].high)
            }
        };
        place.map_or(Number::ZERO, |place| self.get(place))
    }

    /// The work of one gcd or product.
    fn entry_work(&self) -> (usize, f64) {
        match self {
            Self::Exact(numerators, whole) => {
                (numerators.len(), cost::linear::entry(whole.bit_len()))
            }
            Self::Bounds(intervals) => (intervals.len(), cost::linear::entry(0)),
        }
    }

    pub fn numbers(&self) -> Vec<Number> {
        let (count, work) = self.entry_work();
        parallel::map(count as f64 * work, 0..count, |index| self.get(index))
    }

    /// Each value times its own weight.
    pub fn times(self, weights: &Naturals) -> Self {
        match self {
            Self::Exact(values, whole) => Self::Exact(
                values
                    .into_iter()
                    .zip(weights.iter())
                    .map(|(v, w)| v * w)
                    .collect(),
                whole,
            ),
            Self::Bounds(intervals) => Self::Bounds(
                intervals
                    .into_iter()
                    .zip(weights.iter())
                    .map(|(s, w)| weighted(s, &w))
                    .collect(),
            ),
        }
    }

    /// Each value divided by `divisor`.
    pub fn over(self, divisor: &UBig) -> Self {
        match self {
            Self::Exact(values, whole) => Self::Exact(values, whole * divisor),
            Self::Bounds(intervals) => {
                let factor = Interval::ratio(&UBig::ONE, divisor);
                Self::Bounds(intervals.into_iter().map(|value| value * factor).collect())
            }
        }
    }

    pub fn intervals(&self) -> Vec<Interval> {
        match self {
            Self::Exact(values, whole) => {
                let interval = |value| Interval::ratio(value, whole);
                values.iter().map(interval).collect()
            }
            Self::Bounds(intervals) => intervals.clone(),
        }
    }

    /// Each value as a share of their sum together with `extra`, whose share comes last.
    pub fn shares(self, extra: &UBig) -> Self {
        match self {
            Self::Exact(mut values, whole) => {
                values.push(extra * whole);
                let total = values.iter().sum();
                Self::Exact(values, total)
            }
            Self::Bounds(mut intervals) => {
                intervals.push(weighted(Interval::ONE, extra));
                let total: Interval = intervals.iter().copied().sum();
                let scale = Interval::ONE / total;
                Self::Bounds(
                    intervals
                        .into_iter()
                        .map(|interval| interval * scale)
                        .collect(),
                )
            }
        }
    }

    /// The sum of products.
    pub fn dot(&self, other: &Self) -> Number {
        match (self, other) {
            (Self::Exact(ours, our_whole), Self::Exact(theirs, their_whole)) => {
                let work = ours.len() as f64 * self.entry_work().1 / 8.0;
                let parts = parallel::map(
                    work,
                    ours.chunks(64).zip(theirs.chunks(64)),
                    |(ours, theirs)| ours.iter().zip(theirs).map(|(a, b)| a * b).sum::<UBig>(),
                );
                Fraction::new(parts.into_iter().sum::<UBig>(), our_whole * their_whole).into()
            }
            _ => {
                let pairs = self.intervals().into_iter().zip(other.intervals());
                pairs.map(|(a, b)| a * b).sum::<Interval>().into()
            }
        }
    }
}
