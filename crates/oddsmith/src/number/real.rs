//! The floats that approximate stepping runs on: doubles first, and wide ones when those fall short.

use std::ops::{Add, Div, Mul};

use dashu_int::UBig;

use super::Wide;

/// A float used on non-negative values only.
pub(crate) trait Real:
    Copy + PartialOrd + Send + Sync + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const ZERO: Self;
    /// The most that one operation changes its result by, relatively.
    const ROUNDOFF: f64;
    /// Below this, a value may have lost digits to underflow.
    const LEAST: Self;
    /// More than underflow changes one weight or one product by.
    const UNDERFLOW: Wide;
    /// The work of a product and a sum.
    const WORK: f64;

    /// `numerator / denominator`, within three roundings.
    fn ratio(numerator: &UBig, denominator: &UBig) -> Self;
    fn from_wide(value: Wide) -> Self;
    fn to_wide(self) -> Wide;
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ROUNDOFF: f64 = f64::EPSILON / 2.0;
    const LEAST: Self = 2.0 * f64::MIN_POSITIVE;
    const UNDERFLOW: Wide = Wide::power_of_two(-1073);
    const WORK: f64 = 1.0;

    #[inline]
    fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        match (u64::try_from(numerator), u64::try_from(denominator)) {
            (Ok(numerator), Ok(denominator)) => numerator as f64 / denominator as f64,
            _ => Wide::ratio(numerator, denominator).to_f64(),
        }
    }

    fn from_wide(value: Wide) -> Self {
        value.to_f64()
    }

    fn to_wide(self) -> Wide {
        Wide::from_f64(self)
    }
}

impl Real for Wide {
    const ZERO: Self = Self::ZERO;
    const ROUNDOFF: f64 = 1.0 / (1u128 << 125) as f64;
    const LEAST: Self = Self::ZERO;
    /// They never underflow, but leaps drop what is under 2^-5000, for up to 2^61 turns.
    const UNDERFLOW: Wide = Wide::power_of_two(-4900);
    const WORK: f64 = 8.0;

    fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        Self::ratio(numerator, denominator)
    }

    fn from_wide(value: Wide) -> Self {
        value
    }

    fn to_wide(self) -> Wide {
        self
    }
}
