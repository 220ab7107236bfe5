//! Numbers as people write them: `3`, `0.1`, `1e-13`, `1/3` and `25%`, each read exactly.

use std::str::FromStr;

use dashu_int::{IBig, UBig};

use super::Fraction;
use crate::{Error, Result, excerpt, limits};

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        limits::check(text.len() as u64, limits::DIGITS, "characters in a number")?;
        let (body, divisor) = match (text.strip_suffix('%'), text.split_once('/')) {
            (Some(percent), _) => (percent, "100"),
            (None, Some(terms)) => terms,
            (None, None) => return decimal(text, text),
        };
        let (body, divisor) = (decimal(body.trim(), text)?, decimal(divisor.trim(), text)?);
        if divisor.is_zero() {
            return Err(Error::input(format!("`{}` divides by zero", excerpt(text))));
        }
        Ok(&body / &divisor)
    }
}

/// Reads `text`, a part of the number `whole`.
fn decimal(text: &str, whole: &str) -> Result<Fraction> {
    let malformed = || {
        Error::input(format!("`{}` is not a number", excerpt(whole))).help("write it like 3, 0.25, 1/4, 25% or 1e-9")
    };
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (integer, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [integer, decimals].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(malformed());
    }
    let digits: UBig = digits.parse().map_err(|_| malformed())?;
    let exponent: IBig = exponent.parse().map_err(|_| malformed())?;
    let exponent = i64::try_from(exponent).ok().filter(|e| e.unsigned_abs() <= limits::DIGITS);
    let exponent = exponent.ok_or_else(|| {
        let limit = limits::DIGITS;
        Error::limit(format!("the exponent of `{}` is past the limit of {limit}", excerpt(whole)))
    })? - decimals.len() as i64;
    let power = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
    let size = if exponent < 0 { Fraction::new(digits, power) } else { (digits * power).into() };
    Ok(if mantissa.starts_with('-') { -&size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_mean_what_is_written() {
        let cases = [("0.1", "1/10"), (".5", "1/2"), ("-2.", "-2"), ("25 %", "1/4"), ("1E-3", "1/1000")];
        for (text, value) in cases.into_iter().chain([("2 / 6", "1/3"), ("1.5e+2", "150")]) {
            assert_eq!(text.parse::<Fraction>().unwrap().to_string(), value);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", ".", "1/0", "1/2/3", "1e", "e5", "--1", "1_0", "nan", "1e999999999", "1.2.3"] {
            assert!(text.parse::<Fraction>().is_err(), "{text}");
        }
    }
}
