//! Fractions in lowest terms.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_int::ops::{Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::Relaxed;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An exact rational number, always in lowest terms.
///
/// ```
/// use oddsmith::Fraction;
///
/// let tenth: Fraction = "0.1".parse()?;
/// assert_eq!((&tenth + &Fraction::new(2, 5u8)).to_string(), "1/2");
/// # Ok::<(), oddsmith::Error>(())
/// ```
// `RBig` always takes a full gcd, which is quadratic, while most of our denominators are powers
// of a small number. So the terms are kept lowest here.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Fraction(Relaxed);

impl Fraction {
    /// Zero.
    pub const ZERO: Self = Self(Relaxed::ZERO);
    /// One.
    pub const ONE: Self = Self(Relaxed::ONE);

    /// `numerator / denominator`.
    ///
    /// # Panics
    /// If `denominator` is zero.
    pub fn new(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Self {
        Self(
            Relaxed::from_parts(numerator.into(), denominator.into())
                .canonicalize()
                .relax(),
        )
    }

    /// From terms whose only common factors are twos.
    pub(crate) fn coprime(numerator: IBig, denominator: UBig) -> Self {
        Self(Relaxed::from_parts(numerator, denominator))
    }

    /// `count / denominator`, where every prime of `denominator` divides the much smaller `base`.
    pub(crate) fn over_power(count: UBig, denominator: UBig, base: &UBig) -> Self {
        let (numerator, mut denominator) =
            Relaxed::from_parts(count.into(), denominator).into_parts();
        let mut numerator = numerator.unsigned_abs();
        let mut probe = base >> base.trailing_zeros().unwrap_or(0);
        // Squaring the common factor finds a high power of it in few rounds.
        while !probe.is_one() && !numerator.is_zero() {
            let common = (&probe).gcd(&numerator).gcd(&denominator);
            numerator /= &common;
            denominator /= &common;
            probe = common.sqr();
        }
        Self::coprime(numerator.into(), denominator)
    }

    /// The numerator, which carries the sign.
    pub fn numerator(&self) -> &IBig {
        self.0.numerator()
    }

    /// The denominator.
    pub fn denominator(&self) -> &UBig {
        self.0.denominator()
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether it is below 0.
    pub fn is_negative(&self) -> bool {
        self.numerator().sign() == Sign::Negative
    }

    /// Its distance from 0.
    #[must_use]
    pub fn abs(&self) -> Self {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    /// The greatest whole number that is not above it.
    pub fn floor(&self) -> IBig {
        self.0.floor()
    }

    /// The greatest fraction of which both are whole multiples. Neither may be zero.
    #[must_use]
    pub fn gcd(&self, other: &Self) -> Self {
        let denominator = lcm(self.denominator().clone(), other.denominator());
        Self::coprime(self.numerator().gcd(other.numerator()).into(), denominator)
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The very value of a finite double.
    pub fn from_f64(double: f64) -> Self {
        let size = super::Float128::from_f64(double.abs()).to_fraction();
        if double < 0.0 { -&size } else { size }
    }

    /// The numerators of `fractions` over their least common denominator, and that denominator.
    pub fn over_common_denominator(fractions: &[Self]) -> (Vec<IBig>, UBig) {
        let common = fractions
            .iter()
            .fold(UBig::ONE, |common, f| lcm(common, f.denominator()));
        (
            fractions
                .iter()
                .map(|f| f.numerator() * (&common / f.denominator()))
                .collect(),
            common,
        )
    }
}

/// The least common multiple of two positive numbers.
pub(crate) fn lcm(a: UBig, b: &UBig) -> UBig {
    if a == *b { a } else { b / (&a).gcd(b) * a }
}

impl<T: Into<IBig>> From<T> for Fraction {
    fn from(integer: T) -> Self {
        Self::coprime(integer.into(), UBig::ONE)
    }
}

// Sums and products cancel first (Henrici), so a small operand costs no gcd of two large numbers.
impl Add for &Fraction {
    type Output = Fraction;

    fn add(self, other: Self) -> Fraction {
        let shared = self.denominator().gcd(other.denominator());
        let ours = self.denominator() / &shared;
        let theirs = other.denominator() / &shared;
        let sum = self.numerator() * theirs + other.numerator() * &ours;
        let common = (&sum).gcd(&shared);
        Fraction::coprime(sum / &common, other.denominator() / common * ours)
    }
}

impl Mul for &Fraction {
    type Output = Fraction;

    fn mul(self, other: Self) -> Fraction {
        let down = self.numerator().gcd(other.denominator());
        let up = other.numerator().gcd(self.denominator());
        Fraction::coprime(
            (self.numerator() / &down) * (other.numerator() / &up),
            (self.denominator() / up) * (other.denominator() / down),
        )
    }
}

impl Neg for &Fraction {
    type Output = Fraction;

    fn neg(self) -> Fraction {
        Fraction(-&self.0)
    }
}

impl Sub for &Fraction {
    type Output = Fraction;

    fn sub(self, other: Self) -> Fraction {
        self + &-other
    }
}

impl Div for &Fraction {
    type Output = Fraction;

    fn div(self, other: Self) -> Fraction {
        self * &Fraction(Relaxed::ONE / &other.0)
    }
}

impl<'a> Sum<&'a Fraction> for Fraction {
    fn sum<I: Iterator<Item = &'a Fraction>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &sum + term)
    }
}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.numerator(), self.denominator()).hash(state);
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.numerator())?;
        if self.denominator().is_one() {
            Ok(())
        } else {
            write!(f, "/{}", self.denominator())
        }
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As text, since other programs' numbers would round it.
impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(|error: crate::Error| de::Error::custom(error.message()))
    }
}
