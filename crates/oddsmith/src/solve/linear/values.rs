//! A solution's entries, in a form that is cheap to combine before any becomes a [`Number`].

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::number::Span;
use crate::{Fraction, Number, parallel};

/// A weighted sum of entries, as (entry, weight) pairs.
pub(crate) type Sum = Vec<(usize, UBig)>;

/// Values that are not negative.
pub(crate) enum Values {
    /// Numerators over one denominator, not reduced.
    Exact(Vec<UBig>, UBig),
    Bounds(Vec<Span>),
}

fn weighted(value: Span, weight: &UBig) -> Span {
    value * Span::ratio(weight, &UBig::ONE)
}

impl Values {
    /// The `sums` of `entries`, or without any the entries themselves.
    pub(super) fn bounded(entries: Vec<Span>, sums: Option<&[Sum]>) -> Self {
        let total = |sum: &Sum| sum.iter().map(|(entry, weight)| weighted(entries[*entry], weight)).sum();
        Self::Bounds(sums.map(|sums| sums.iter().map(total).collect()).unwrap_or(entries))
    }

    pub fn get(&self, index: usize) -> Number {
        match self {
            Self::Exact(numerators, denominator) => {
                Fraction::new(numerators[index].clone(), denominator.clone()).into()
            }
            Self::Bounds(spans) => spans[index].into(),
        }
    }

    pub fn greatest(&self) -> Number {
        let place = match self {
            Self::Exact(numerators, _) => (0..numerators.len()).max_by_key(|&place| &numerators[place]),
            Self::Bounds(spans) => (0..spans.len()).max_by_key(|&place| spans[place].high),
        };
        place.map_or(Number::ZERO, |place| self.get(place))
    }

    /// The work of one gcd or product.
    fn entry_work(&self) -> (usize, f64) {
        match self {
            Self::Exact(numerators, whole) => (numerators.len(), 200.0 + (whole.bit_len() as f64 / 32.0).powi(2)),
            Self::Bounds(spans) => (spans.len(), 200.0),
        }
    }

    pub fn numbers(&self) -> Vec<Number> {
        let (count, work) = self.entry_work();
        parallel::map(count as f64 * work, 0..count, |index| self.get(index))
    }

    /// Each value times its own weight.
    pub fn times(self, weights: &[UBig]) -> Self {
        match self {
            Self::Exact(values, whole) => {
                Self::Exact(values.into_iter().zip(weights).map(|(v, w)| v * w).collect(), whole)
            }
            Self::Bounds(spans) => Self::Bounds(spans.into_iter().zip(weights).map(|(s, w)| weighted(s, w)).collect()),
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
            Self::Bounds(mut spans) => {
                spans.push(weighted(Span::ONE, extra));
                let total: Span = spans.iter().copied().sum();
                let scale = Span { low: Span::ONE.low / total.high, high: (Span::ONE.high / total.low).raised() };
                Self::Bounds(spans.into_iter().map(|span| span * scale).collect())
            }
        }
    }

    /// The sum of products with values from the same solver.
    pub fn dot(&self, other: &Self) -> Number {
        match (self, other) {
            (Self::Exact(ours, our_whole), Self::Exact(theirs, their_whole)) => {
                let work = ours.len() as f64 * self.entry_work().1 / 8.0;
                let parts = parallel::map(work, ours.chunks(64).zip(theirs.chunks(64)), |(ours, theirs)| {
                    ours.iter().zip(theirs).map(|(a, b)| a * b).sum::<UBig>()
                });
                Fraction::new(parts.into_iter().sum::<UBig>(), our_whole * their_whole).into()
            }
            (Self::Bounds(ours), Self::Bounds(theirs)) => {
                ours.iter().zip(theirs).map(|(&a, &b)| a * b).sum::<Span>().into()
            }
            _ => unreachable!("one solver gives one kind of values"),
        }
    }
}
