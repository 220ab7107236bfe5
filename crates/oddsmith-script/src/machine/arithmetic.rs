//! Arithmetic on numbers whose values are known. It is exact wherever the result is rational.

use dashu_int::ops::{BitTest, NthRoot, UnsignedAbs};
use oddsmith::{Fraction, UBig};
use ruff_python_ast::Operator;

use super::{Machine, Outcome, fault, unsupported, within_limit};
use crate::limits;
use crate::value::{Rank, Value};

/// The result, if it is a word too.
#[inline]
pub(super) fn on_words(op: Operator, a: i64, b: i64) -> Option<i64> {
    match op {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        Operator::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        _ => None,
    }
}

fn bits(value: &Fraction) -> usize {
    value.numerator().unsigned_abs().bit_len() + value.denominator().bit_len() - 1
}

fn check_bits(bits: usize) -> Outcome<()> {
    within_limit(bits, limits::BITS, "bits in a number")
}

impl Machine {
    /// `None` unless both are numbers.
    pub(super) fn arithmetic(
        &mut self,
        op: Operator,
        a: Value,
        b: Value,
    ) -> Outcome<Option<Value>> {
        let Some(rank) = a.rank().zip(b.rank()).map(|(a, b)| a.max(b)) else {
            return self.with_infinity(op, a, b);
        };
        let (x, y) = (&*self.pool.fraction(a), &*self.pool.fraction(b));
        let (whole_x, whole_y) = (x.numerator(), y.numerator());
        let (rank, result) = match op {
            Operator::Add => (rank, x + y),
            Operator::Sub => (rank, x - y),
            Operator::Mult => (rank, x * y),
            Operator::Div | Operator::FloorDiv | Operator::Mod if y.is_zero() => {
                return fault("ZeroDivisionError", "division by zero");
            }
            Operator::Div if rank == Rank::Int => (Rank::Float, x / y),
            Operator::Div => (rank, x / y),
            Operator::FloorDiv if rank == Rank::Float => (rank, (x / y).floor().into()),
            Operator::FloorDiv => (Rank::Int, (x / y).floor().into()),
            Operator::Mod => (rank, x - &(y * &(x / y).floor().into())),
            Operator::Pow => return self.power(rank, &x.clone(), &y.clone()).map(Some),
            _ if rank != Rank::Int => return Ok(None),
            Operator::BitAnd => (rank, (whole_x & whole_y).into()),
            Operator::BitOr => (rank, (whole_x | whole_y).into()),
            Operator::BitXor => (rank, (whole_x ^ whole_y).into()),
            Operator::MatMult => return Ok(None),
            _ if y.is_negative() => return fault("ValueError", "negative shift count"),
            Operator::LShift | Operator::RShift => {
                let shift = usize::try_from(whole_y).unwrap_or(usize::MAX);
                check_bits(shift)?;
                let is_left = op == Operator::LShift;
                (
                    rank,
                    if is_left {
                        whole_x << shift
                    } else {
                        whole_x >> shift
                    }
                    .into(),
                )
            }
        };
        let is_logical = matches!(op, Operator::BitAnd | Operator::BitOr | Operator::BitXor);
        if is_logical && matches!((a, b), (Value::Bool(_), Value::Bool(_))) {
            return Ok(Some(Value::Bool(!result.is_zero())));
        }
        self.checked_number(rank, result).map(Some)
    }

    pub fn checked_number(&mut self, rank: Rank, value: Fraction) -> Outcome {
        let bits = bits(&value);
        check_bits(bits)?;
        // Long numbers take longer than their length, and stay in the pool.
        self.spend((bits / 64 + 1) * (bits / 512 + 4) / 4)?;
        Ok(self.pool.number(rank, value))
    }

    fn power(&mut self, rank: Rank, base: &Fraction, exponent: &Fraction) -> Outcome {
        if base.is_zero() && exponent.is_negative() {
            return fault(
                "ZeroDivisionError",
                "zero cannot be raised to a negative power",
            );
        }
        let times = usize::try_from(exponent.numerator().unsigned_abs()).unwrap_or(usize::MAX);
        let (rank, root) = match usize::try_from(exponent.denominator()) {
            Ok(1) if rank == Rank::Int && exponent.is_negative() => (Rank::Float, base.clone()),
            Ok(1) => (rank, base.clone()),
            _ if base.is_negative() => return unsupported("a complex number"),
            Ok(degree @ ..64) if let Some(root) = rational_root(base, degree) => {
                (Rank::Float, root)
            }
            _ => return self.rounded(base.to_f64().powf(exponent.to_f64())),
        };
        check_bits(bits(&root).saturating_sub(1).saturating_mul(times))?;
        let power = Fraction::new(root.numerator().pow(times), root.denominator().pow(times));
        let power = if exponent.is_negative() {
            &Fraction::ONE / &power
        } else {
            power
        };
        self.checked_number(rank, power)
    }

    /// A double that stands in for an irrational number.
    pub fn rounded(&mut self, double: f64) -> Outcome {
        if !double.is_finite() {
            return fault(
                if double.is_nan() {
                    "ValueError"
                } else {
                    "OverflowError"
                },
                "math domain error",
            );
        }
        self.has_rounded = true;
        Ok(self.pool.float(Fraction::from_f64(double)))
    }

    /// As much as a search for a best value needs.
    fn with_infinity(&mut self, op: Operator, a: Value, b: Value) -> Outcome<Option<Value>> {
        let (is_negative, finite) = match (a, b) {
            (Value::Infinity { is_negative }, finite) => (is_negative, finite),
            (finite, Value::Infinity { is_negative }) => {
                (is_negative != (op == Operator::Sub), finite)
            }
            _ => return Ok(None),
        };
        let (_, finite) = self.number(finite)?;
        let is_negative = match op {
            Operator::Add | Operator::Sub => is_negative,
            Operator::Mult if !finite.is_zero() => is_negative != finite.is_negative(),
            _ => return unsupported("this use of infinity"),
        };
        Ok(Some(Value::Infinity { is_negative }))
    }
}

fn rational_root(value: &Fraction, degree: usize) -> Option<Fraction> {
    let root = |whole: &UBig| {
        Some(NthRoot::nth_root(whole, degree)).filter(|root| root.pow(degree) == *whole)
    };
    Some(Fraction::new(
        root(value.numerator().as_ubig()?)?,
        root(value.denominator())?,
    ))
}
