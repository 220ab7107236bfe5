//! The fast path for numbers: nearly all that files hold fit two words.

use dashu_int::UBig;

use crate::{Fraction, Result};

/// An exact number.
#[derive(Clone)]
pub enum Literal {
    Words(Words),
    Other(Box<Fraction>),
}

/// `numerator / denominator / 10^places`, not always in lowest terms. The places are kept apart
/// because a double's seventeen digits fit a word, while their power of ten often does not.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    pub numerator: u64,
    pub denominator: u64,
    pub places: u8,
}

impl Literal {
    pub const ZERO: Self = Self::Words(Words {
        numerator: 0,
        denominator: 1,
        places: 0,
    });

    /// Reads just what [`Fraction`] does, and leaves it all but the plain forms.
    #[inline(always)]
    pub fn parse(text: &str) -> Result<Self> {
        match Words::parse(text) {
            Some(words) => Ok(Self::Words(words)),
            None => Self::parse_unusual(text),
        }
    }

    /// A decimal in another form, such as `.33` or `33 %`, still keeps its places.
    fn parse_unusual(text: &str) -> Result<Self> {
        let fraction: Fraction = text.parse()?;
        let decimal = || {
            let denominator = u64::try_from(fraction.denominator())
                .ok()
                .filter(|_| !text.contains('/'))?;
            let places =
                (0..=u64::MAX.ilog10()).find(|&places| 10u64.pow(places) % denominator == 0)?;
            let numerator = u64::try_from(fraction.numerator())
                .ok()?
                .checked_mul(10u64.pow(places) / denominator)?;
            Some(Words {
                numerator,
                denominator: 1,
                places: places as u8,
            })
        };
        Ok(decimal().map_or_else(|| Self::Other(Box::new(fraction)), Self::Words))
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Words(words) => words.numerator == 0,
            Self::Other(fraction) => fraction.is_zero(),
        }
    }
}

impl From<Literal> for Fraction {
    fn from(value: Literal) -> Self {
        match value {
            Literal::Words(Words {
                numerator,
                denominator,
                places,
            }) => Self::new(numerator, UBig::from(10u8).pow(places.into()) * denominator),
            Literal::Other(fraction) => *fraction,
        }
    }
}

impl Words {
    #[inline(always)]
    pub fn parse(text: &str) -> Option<Self> {
        let (mut numerator, mut rest) = digits(0, text.as_bytes())?;
        let mut places = 0;
        match rest {
            [b'/', below @ ..] => {
                return whole(below)
                    .filter(|&below| below != 0)
                    .map(|denominator| Self {
                        numerator,
                        denominator,
                        places: 0,
                    });
            }
            [b'.', decimals @ ..] => {
                (numerator, rest) = digits(numerator, decimals)?;
                places = (decimals.len() - rest.len()) as u64;
            }
            _ => {}
        }
        let shift = match rest {
            [] => 0,
            [b'%'] => 2,
            [b'e' | b'E', b'-', exponent @ ..] => whole(exponent)?,
            [b'e' | b'E', b'+', b'0', b'0'] => 0,
            _ => return None,
        };
        Some(Self {
            numerator,
            denominator: 1,
            places: places.checked_add(shift)?.try_into().ok()?,
        })
    }
}

/// The value of a text that is all digits.
#[inline]
pub fn integer(text: &str) -> Option<u64> {
    whole(text.as_bytes())
}

#[inline]
fn whole(text: &[u8]) -> Option<u64> {
    digits(0, text)
        .filter(|(_, rest)| rest.is_empty())
        .map(|(value, _)| value)
}

/// Appends the leading digits of `text`, at least one, to `value`, and gives what follows them.
#[inline]
fn digits(mut value: u64, text: &[u8]) -> Option<(u64, &[u8])> {
    let mut rest = text;
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        // A comparison is off the critical path, where a checked product is not.
        value = (value <= u64::MAX / 10)
            .then(|| value * 10)?
            .checked_add(u64::from(digit - b'0'))?;
        rest = tail;
    }
    (rest.len() < text.len()).then_some((value, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_agrees_with_fractions() {
        let pieces = [
            "0",
            "1",
            "25",
            "007",
            "9999999999",
            "18446744073709551615",
            ".",
            ".",
            "/",
            "%",
            "e-",
            "e+00",
            "-",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let text: String = (0..random.usize(..6))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            assert_eq!(
                Literal::parse(&text).map(Fraction::from).ok(),
                text.parse().ok(),
                "{text}"
            );
        }
    }
}
