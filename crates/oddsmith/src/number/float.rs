//! What a binary float stands for: `0.1` for a tenth, and `0.16666666666666666` for a sixth.

use std::fmt;

use super::Fraction;

/// A float from a program or a spreadsheet. It prints as the exact number that it stands for.
///
/// That is its shortest decimal, unless the decimal is long and a simple fraction lies within the
/// float's rounding error.
///
/// ```
/// use oddsmith::Float;
///
/// assert_eq!(Float::Double(0.333333).to_string(), "0.333333");
/// assert_eq!(Float::Double(1.0 - 1.0 / 3.0).to_string(), "2/3");
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Float {
    /// 32 bits.
    Single(f32),
    /// 64 bits.
    Double(f64),
    /// A spreadsheet's number, which may have been saved with only 15 digits.
    Cell(f64),
}

impl Float {
    /// The numerator and denominator of the simple fraction that this is a rounding of.
    fn fraction(self) -> Option<(f64, f64)> {
        // A decimal of fewer digits was typed. The limit leaves room for a fraction whose last
        // digits happen to be zeros.
        let (value, scientific, long, coincidence) = match self {
            Self::Single(value) => (value.into(), format!("{value:e}"), 7, 1e-2),
            Self::Double(value) | Self::Cell(value) => (value, format!("{value:e}"), 13, 2.5e-4),
        };
        let (digits, exponent) = scientific.split_once('e')?;
        if digits.bytes().filter(u8::is_ascii_digit).count() < long {
            return None;
        }
        let size = value.abs();
        // A small chance is often `1 - p`, which keeps the error of the larger `p`.
        let arithmetic = 2.0 * f64::EPSILON * size.max((256.0 * size).min(0.5));
        let error = match self {
            Self::Single(_) => f64::from(f32::EPSILON) * size,
            Self::Double(_) => arithmetic,
            Self::Cell(_) => arithmetic + 5e-15 * 10f64.powi(exponent.parse().ok()?),
        };
        let (numerator, denominator) = convergent(size, error, coincidence)?;
        Some((numerator.copysign(value), denominator))
    }
}

/// The first convergent of the continued fraction of `value` that is within `error` of it.
///
/// An arbitrary number is that near to a fraction with a denominator up to q about q² × `error` of
/// the time, and the search ends when this passes `coincidence`. By Legendre's theorem, every such
/// fraction is a convergent. Euclid's remainders are exact in floats, and are |q × `value` - p|.
fn convergent(value: f64, error: f64, coincidence: f64) -> Option<(f64, f64)> {
    let mut before = (1.0, 0.0, 1.0);
    let mut last = (value.floor(), 1.0, value.fract());
    while last.1 * last.1 * error <= coincidence {
        let (numerator, denominator, remainder) = last;
        if remainder <= denominator * error {
            return Some((numerator, denominator));
        }
        let next = before.2 % remainder;
        let term = ((before.2 - next) / remainder).round();
        last = (
            term * numerator + before.0,
            term * denominator + before.1,
            next,
        );
        before = (numerator, denominator, remainder);
    }
    None
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.fraction(), *self) {
            (Some((whole, 1.0)), _) => write!(f, "{whole}"),
            (Some((numerator, denominator)), _) => write!(f, "{numerator}/{denominator}"),
            (None, Self::Single(value)) => write!(f, "{value}"),
            (None, Self::Double(value) | Self::Cell(value)) => write!(f, "{value}"),
        }
    }
}

impl Fraction {
    /// Whether this is what floats leave of a zero such as `1 - 0.9 - 0.1`: negative, but barely.
    pub fn is_negative_noise(&self) -> bool {
        self.is_negative() && self.to_f64() >= -1e-12
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_and_their_complements_are_recovered() {
        for denominator in (1..400u32).chain([1296, 10_007, 46_656]) {
            for numerator in (0..=denominator).filter(|&numerator| 400 * numerator >= denominator) {
                let exact = Fraction::new(numerator, denominator);
                let quotient = |numerator| f64::from(numerator) / f64::from(denominator);
                let saved = format!("{:.14e}", quotient(numerator)).parse().unwrap();
                let floats = [
                    Float::Double(quotient(numerator)),
                    Float::Double(1.0 - quotient(denominator - numerator)),
                    Float::Cell(saved),
                ];
                for float in &floats[..if denominator < 400 { 3 } else { 1 }] {
                    let is_short = !float.to_string().contains('/') && denominator > 400;
                    assert!(
                        is_short || float.to_string().parse::<Fraction>().unwrap() == exact,
                        "{float:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn other_floats_keep_their_decimals() {
        for (float, text) in [
            (Float::Double(0.1 + 0.2), "3/10"),
            (Float::Double(-7.0 / 3.0), "-7/3"),
            (Float::Double(0.333333333333), "0.333333333333"),
            (Float::Double(0.999999999999999), "0.999999999999999"),
            (
                Float::Double(std::f64::consts::FRAC_1_PI),
                "0.3183098861837907",
            ),
            (Float::Double(f64::NAN), "NaN"),
            (Float::Cell(0.999999999999999), "0.999999999999999"),
            (Float::Single(0.1), "0.1"),
            (Float::Single(51.0 / 52.0), "51/52"),
        ] {
            assert_eq!(float.to_string(), text);
        }
        for extreme in [f64::MIN_POSITIVE, f64::MIN_POSITIVE / 3.0, f64::MAX] {
            assert_eq!(Float::Double(extreme).to_string(), extreme.to_string());
        }
    }
}
