//! Signed fixed point in 128 bits.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use crate::Fraction;
use crate::solve::step::layer::Cell;

/// A chance in units of 2^-126, rounded down.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Chance(i128);

impl Chance {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << 126);
    /// More than the units by which a product is off: three dropped parts of 4 each, and 1 for the
    /// chance itself, while the other factor is below 2^126.
    pub const ERROR: f64 = 13.0;

    pub fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        let units = (numerator << 126) / denominator;
        Self(units.try_into().expect("a chance is at most 1"))
    }

    pub fn of(chance: &Fraction) -> Self {
        Self::ratio(&chance.numerator().unsigned_abs(), chance.denominator())
    }
}

impl Cell<Chance> for i128 {
    #[inline(always)]
    fn plus(self, other: &Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(&self, chance: &Chance) -> Self {
        let halves = |value: i128| (value >> 64, i128::from(value as u64));
        let (high, low) = halves(*self);
        let (chance_high, chance_low) = halves(chance.0);
        // The chance is not negative, which spares a correction for its sign.
        let chance_high = i128::from(chance_high as u64);
        let middle = ((low as u128 * chance_high as u128) >> 64) as i128;
        (high * chance_high + ((high * chance_low) >> 64) + middle) << 2
    }
}
