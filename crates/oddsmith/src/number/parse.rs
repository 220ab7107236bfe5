//! Numbers as people write them: `3`, `0.1`, `1e-13`, `1/3` and `25%`, each read exactly.

use std::str::FromStr;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::{Fraction, lcm};
use crate::{Error, Result, excerpt, limits};

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (body, divisor) = match (text.strip_suffix('%'), text.split_once('/')) {
            (Some(percent), _) => (percent, "100"),
            (None, terms) => terms.unwrap_or((text, "1")),
        };
        let (body, divisor) = Written::split(body)
            .zip(Written::split(divisor))
            .ok_or_else(|| {
                Error::input(format!("`{}` is not a number", excerpt(text)))
                    .help("write it like 3, 0.25, 1/4, 25% or 1e-9")
            })?;
        limits::check(text.len() as u64, limits::DIGITS, "characters in a number")?;
        let (body, divisor) = body.value().zip(divisor.value()).ok_or_else(|| {
            Error::limit(format!(
                "the exponent of `{}` is past the limit of {}",
                excerpt(text),
                limits::DIGITS
            ))
        })?;
        if divisor.is_zero() {
            return Err(Error::input(format!("`{}` divides by zero", excerpt(text))));
        }
        Ok(
            if divisor.numerator().is_one() && divisor.denominator().is_one() {
                body
            } else {
                &body / &divisor
            },
        )
    }
}

/// The parts of a decimal.
struct Written<'a> {
    is_negative: bool,
    integer: &'a str,
    decimals: &'a str,
    exponent: &'a str,
}

impl<'a> Written<'a> {
    fn split(text: &'a str) -> Option<Self> {
        let unsigned = |text: &'a str| text.strip_prefix(['+', '-']).unwrap_or(text);
        let text = text.trim();
        let (mantissa, exponent) = unsigned(text)
            .split_once(['e', 'E'])
            .unwrap_or((unsigned(text), "0"));
        let (integer, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let is_digits = [integer, decimals, unsigned(exponent)]
            .iter()
            .all(|part| part.bytes().all(|b| b.is_ascii_digit()));
        let is_whole = integer.len() + decimals.len() > 0 && !unsigned(exponent).is_empty();
        (is_digits && is_whole).then_some(Self {
            is_negative: text.starts_with('-'),
            integer,
            decimals,
            exponent,
        })
    }

    /// `None` if the exponent is past its limit.
    fn value(&self) -> Option<Fraction> {
        let exponent = self
            .exponent
            .parse::<i64>()
            .ok()
            .filter(|exponent| exponent.unsigned_abs() <= limits::DIGITS)?;
        let exponent = exponent - self.decimals.len() as i64;
        let digits: UBig = [self.integer, self.decimals].concat().parse().ok()?;
        let power = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
        let size = if exponent < 0 {
            Fraction::new(digits, power)
        } else {
            (digits * power).into()
        };
        Some(if self.is_negative { -&size } else { size })
    }
}

// A few characters, such as `1e-9999`, make thousands of bytes. So a reader counts what it has
// `spent`.
impl Fraction {
    /// Counts `copies` of this number.
    pub(crate) fn charge(&self, copies: usize, spent: &mut u64) -> Result<()> {
        *spent +=
            (self.numerator().bit_len() + self.denominator().bit_len()) as u64 / 8 * copies as u64;
        limits::check(*spent, limits::NUMBER_BYTES, "bytes of long numbers")
    }

    /// The numerators of `shares` over their least common denominator, and that denominator.
    pub(crate) fn weights(shares: &[Self], spent: &mut u64) -> Result<(Vec<UBig>, UBig)> {
        let mut one = UBig::ONE;
        let before = *spent;
        for share in shares {
            one = lcm(one, share.denominator());
            *spent = before + one.bit_len() as u64 / 8 * shares.len() as u64;
            limits::check(
                *spent,
                limits::WEIGHT_BYTES,
                "bytes of chances over their common denominators",
            )?;
        }
        let weight = |share: &Self| match share.numerator().unsigned_abs() {
            size if *share.denominator() == one => size,
            size => size * (&one / share.denominator()),
        };
        Ok((shares.iter().map(weight).collect(), one))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_mean_what_is_written() {
        let cases = [
            ("0.1", "1/10"),
            (".5", "1/2"),
            ("-2.", "-2"),
            ("25 %", "1/4"),
            ("1E-3", "1/1000"),
        ];
        for (text, value) in cases
            .into_iter()
            .chain([("2 / 6", "1/3"), ("1.5e+2", "150")])
        {
            assert_eq!(text.parse::<Fraction>().unwrap().to_string(), value);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in [
            "",
            ".",
            "1/0",
            "1/2/3",
            "1e",
            "e5",
            "--1",
            "1_0",
            "nan",
            "1e999999999",
            "1.2.3",
        ] {
            assert!(text.parse::<Fraction>().is_err(), "{text}");
        }
    }
}
