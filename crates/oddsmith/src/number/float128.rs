//! A non-negative float with 128 bits and no underflow, for work that doubles cannot prove.

use std::ops::{Add, Div, Mul};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Fraction;

/// `mantissa · 2^exponent`, with the top bit set unless it is zero, so that the derived order is
/// the numeric one. Every operation rounds toward zero and loses less than `2^-125` of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Float128 {
    exponent: i64,
    mantissa: (u64, u64),
}

impl Float128 {
    pub const ZERO: Self = Self {
        exponent: i64::MIN / 2,
        mantissa: (0, 0),
    };
    pub const ONE: Self = Self::power_of_two(0);

    pub const fn power_of_two(power: i64) -> Self {
        Self::new(1, power)
    }

    #[inline]
    const fn new(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }
        let shift = mantissa.leading_zeros();
        Self::normal(mantissa << shift, exponent - shift as i64)
    }

    #[inline]
    const fn normal(mantissa: u128, exponent: i64) -> Self {
        Self {
            exponent,
            mantissa: ((mantissa >> 64) as u64, mantissa as u64),
        }
    }

    #[inline]
    fn bits(self) -> u128 {
        u128::from(self.mantissa.0) << 64 | u128::from(self.mantissa.1)
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.mantissa.0 == 0
    }

    /// The least power of two that is above it.
    pub fn magnitude(self) -> i64 {
        self.exponent + 128
    }

    /// `value · 2^exponent`, rounded down.
    pub fn scaled(value: &UBig, exponent: i64) -> Self {
        if let Ok(mantissa) = u128::try_from(value) {
            return Self::new(mantissa, exponent);
        }
        let excess = value.bit_len() - 128;
        Self::scaled(&(value >> excess), exponent + excess as i64)
    }

    /// `numerator / denominator`, rounded down once.
    pub fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        if let (Ok(numerator), Ok(denominator)) =
            (u128::try_from(numerator), u64::try_from(denominator))
        {
            return Self::new(numerator, 0).over_word(denominator);
        }
        let shift = (129 + denominator.bit_len()).saturating_sub(numerator.bit_len());
        Self::scaled(&((numerator << shift) / denominator), -(shift as i64))
    }

    fn over_word(self, divisor: u64) -> Self {
        if self.is_zero() {
            return self;
        }
        let divisor = u128::from(divisor);
        let high = self.bits() / divisor;
        let low = ((self.bits() - high * divisor) << 64) / divisor;
        let shift = high.leading_zeros();
        Self::normal(
            high << shift | low >> (64 - shift),
            self.exponent - i64::from(shift),
        )
    }

    /// A finite double that is not negative, exactly.
    pub fn from_f64(value: f64) -> Self {
        let field = (value.to_bits() >> 52 & 0x7ff) as i64;
        let fraction = value.to_bits() & ((1 << 52) - 1);
        Self::new(
            (fraction | u64::from(field != 0) << 52).into(),
            field.max(1) - 1075,
        )
    }

    /// A double within two roundings of it, short of underflow and overflow.
    pub fn to_f64(self) -> f64 {
        let power = (self.exponent + 64).clamp(-2000, 2000) as i32;
        self.mantissa.0 as f64 * 2f64.powi(power / 2) * 2f64.powi(power - power / 2)
    }

    pub fn floor(self) -> UBig {
        match self.exponent {
            0.. => UBig::from(self.bits()) << self.exponent as usize,
            _ => self.aligned_to(Self::normal(0, 0)).into(),
        }
    }

    pub fn to_fraction(self) -> Fraction {
        match self.exponent {
            _ if self.is_zero() => Fraction::ZERO,
            0.. => (UBig::from(self.bits()) << self.exponent as usize).into(),
            _ => Fraction::coprime(self.bits().into(), UBig::ONE << -self.exponent as usize),
        }
    }

    /// An upper bound on the exact result of which this is the rounding, after up to four
    /// operations.
    #[inline]
    pub fn raised(self) -> Self {
        if self.is_zero() {
            self
        } else {
            self + Self::power_of_two(self.exponent + 6)
        }
    }

    /// A lower bound on `self - other`, or zero.
    pub fn minus(self, other: Self) -> Self {
        if other.is_zero() {
            return self;
        }
        if other >= self {
            return Self::ZERO;
        }
        let taken = other.aligned_to(self) + u128::from(other.exponent < self.exponent);
        Self::new(self.bits() - taken, self.exponent)
    }

    /// The mantissa in the units of a `larger` number.
    #[inline]
    fn aligned_to(self, larger: Self) -> u128 {
        self.bits()
            .unbounded_shr((larger.exponent - self.exponent).min(128) as u32)
    }
}

impl Add for Float128 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) = if self.exponent >= other.exponent {
            (self, other)
        } else {
            (other, self)
        };
        match large.bits().overflowing_add(small.aligned_to(large)) {
            (sum, false) => Self::normal(sum, large.exponent),
            (sum, true) => Self::normal(1 << 127 | sum >> 1, large.exponent + 1),
        }
    }
}

impl Mul for Float128 {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        let (low, high) = self.bits().carrying_mul(other.bits(), 0);
        let exponent = self.exponent + other.exponent + 128;
        if high >> 127 == 1 {
            Self::normal(high, exponent)
        } else {
            Self::normal(high << 1 | low >> 127, exponent - 1)
        }
    }
}

impl Div for Float128 {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::scaled(
            &((UBig::from(self.bits()) << 129) / other.bits()),
            self.exponent - other.exponent - 129,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_rounds_down_by_less_than_its_bound() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut draw = || {
            let mantissa = [u128::MAX, 1, rng.u128(1..), rng.u128(1..1 << 64)][rng.usize(..4)];
            Float128::new(mantissa, rng.i64(-140..140))
        };
        let kept = &Fraction::ONE - &Float128::power_of_two(-125).to_fraction();
        for _ in 0..3000 {
            let a = draw();
            let b = draw();
            let x = a.to_fraction();
            let y = b.to_fraction();
            let ratio = Float128::ratio(&a.bits().into(), &b.mantissa.0.into());
            let quotient = Fraction::new(a.bits(), b.mantissa.0);
            for (got, truth) in [
                (a + b, &x + &y),
                (a * b, &x * &y),
                (a / b, &x / &y),
                (ratio, quotient),
            ] {
                assert!(&truth * &kept < got.to_fraction() && got.to_fraction() <= truth);
                assert!(truth <= got.raised().to_fraction());
            }
            assert!(a.minus(b).to_fraction() <= (&x - &y).max(Fraction::ZERO));
            assert_eq!(a.cmp(&b), x.cmp(&y));
        }
    }

    #[test]
    fn doubles_convert_exactly() {
        for value in [0.0, 5e-324, 2.5e-310, 0.1, 1.0, 1e300] {
            assert_eq!(Float128::from_f64(value).to_fraction().to_f64(), value);
            assert_eq!(Float128::from_f64(value).to_f64(), value);
        }
    }
}
