//! The floats that approximate stepping runs on: doubles first, and 128-bit ones when those fall
//! short.

use std::ops::{Add, Div, Mul};

use dashu_int::UBig;

use super::Float128;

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
    const UNDERFLOW: Float128;
    /// The work of a product and a sum.
    const WORK: f64;

    /// `numerator / denominator`, within three roundings.
    fn ratio(numerator: &UBig, denominator: &UBig) -> Self;
    fn from_float128(value: Float128) -> Self;
    fn to_float128(self) -> Float128;
}

impl Real for f64 {
    const ZERO: Self = 0.0;
    const ROUNDOFF: f64 = f64::EPSILON / 2.0;
    const LEAST: Self = 2.0 * f64::MIN_POSITIVE;
    const UNDERFLOW: Float128 = Float128::power_of_two(-1073);
    const WORK: f64 = 1.0;

    #[inline]
    fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        match (u64::try_from(numerator), u64::try_from(denominator)) {
            (Ok(numerator), Ok(denominator)) => numerator as f64 / denominator as f64,
            _ => Float128::ratio(numerator, denominator).to_f64(),
        }
    }

    fn from_float128(value: Float128) -> Self {
        value.to_f64()
    }

    fn to_float128(self) -> Float128 {
        Float128::from_f64(self)
    }
}

impl Real for Float128 {
    const ZERO: Self = Self::ZERO;
    const ROUNDOFF: f64 = 1.0 / (1u128 << 125) as f64;
    const LEAST: Self = Self::ZERO;
    /// They never underflow, but leaps drop what is under 2^-5000, for up to 2^61 turns.
    const UNDERFLOW: Float128 = Float128::power_of_two(-4900);
    const WORK: f64 = crate::cost::FLOAT128_TERM;

    fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        Self::ratio(numerator, denominator)
    }

    fn from_float128(value: Float128) -> Self {
        value
    }

    fn to_float128(self) -> Float128 {
        self
    }
}
