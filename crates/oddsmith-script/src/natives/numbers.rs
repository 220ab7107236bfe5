//! Conversions, rounding and `math`.

use oddsmith::{Fraction, IBig};
use ruff_python_ast::{CmpOp, Operator, UnaryOp};

use super::Definition;
use crate::limits;
use crate::machine::{Machine, Outcome, fault, within_limit};
use crate::value::{Kind, Rank, Value};

pub const ALL: &[Definition] = &[
    ("bool(value?)", |m, a| {
        m.truth(a[0].or(Value::None)).map(Value::Bool)
    }),
    ("_is_counter(value)", |_, a| {
        Ok(Value::Bool(matches!(a[0], Value::Counter(_))))
    }),
    ("int(value? base?)", int),
    ("float(value?)", float),
    ("abs(value)", |m, a| match m.call_special("__abs__", a)? {
        Some(size) => Ok(size),
        None if m.satisfies(CmpOp::Lt, a[0], Value::Int(0))? => m.unary(UnaryOp::USub, a[0]),
        None => m.unary(UnaryOp::UAdd, a[0]),
    }),
    ("round(number ndigits?)", round),
    ("math.floor(x)", |m, a| floor_of(m, a[0])),
    ("fractions.Fraction(numerator? denominator?)", fraction),
    ("_terms(number)", |m, a| {
        let (_, number) = m.number(a[0])?;
        let terms = [
            m.pool.int(number.numerator().clone()),
            m.pool.int(number.denominator().clone()),
        ];
        Ok(m.tuple(&terms))
    }),
    ("math.exp(x)", |m, a| irrational(m, a[0], f64::exp)),
    ("math._log(x)", |m, a| irrational(m, a[0], f64::ln)),
    ("math.log2(x)", |m, a| irrational(m, a[0], f64::log2)),
    ("math.log10(x)", |m, a| irrational(m, a[0], f64::log10)),
    ("math.sin(x)", |m, a| irrational(m, a[0], f64::sin)),
    ("math.cos(x)", |m, a| irrational(m, a[0], f64::cos)),
    ("math.tan(x)", |m, a| irrational(m, a[0], f64::tan)),
    ("math.atan(x)", |m, a| irrational(m, a[0], f64::atan)),
    ("math.tanh(x)", |m, a| irrational(m, a[0], f64::tanh)),
    ("math._double(x)", |m, a| irrational(m, a[0], |x| x)),
];

fn irrational(m: &mut Machine, x: Value, function: fn(f64) -> f64) -> Outcome {
    let (_, x) = m.number(x)?;
    match function(x.to_f64()) {
        f64::NEG_INFINITY => fault("ValueError", "math domain error"),
        double => m.rounded(double),
    }
}

/// Whether it is a counter whose type is `int`.
fn is_whole_counter(m: &Machine, value: Value) -> bool {
    matches!(value, Value::Counter(_)) && m.builtin_type(value) == "int"
}

fn floor_of(m: &mut Machine, value: Value) -> Outcome {
    let whole = match m.reveal(value)? {
        value if is_whole_counter(m, value) => return Ok(value),
        Value::Uniform(id) => m.floor_uniform(id)?,
        value => Fraction::floor(&m.number(value)?.1),
    };
    Ok(m.pool.int(whole))
}

fn int(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let value = m.reveal(arguments[0].or(Value::Int(0)))?;
    if let Some(whole) = m.call_special("__int__", &[value])? {
        return Ok(whole);
    }
    if m.builtin_type(value) == "str" {
        let text = m.text(value)?;
        let base = m.word(arguments[1].or(Value::Int(10)))?;
        within_limit(text.len(), limits::BITS / 8, "digits in a number")?;
        return match IBig::from_str_radix(text.trim(), base.clamp(0, 99) as u32) {
            Ok(whole) => Ok(m.pool.int(whole)),
            Err(_) => fault(
                "ValueError",
                format!("invalid literal for int(): {}", m.repr(value)?),
            ),
        };
    }
    if is_whole_counter(m, value) || !m.satisfies(CmpOp::Lt, value, Value::Int(0))? {
        return floor_of(m, value);
    }
    let size = m.unary(UnaryOp::USub, value)?;
    let size = floor_of(m, size)?;
    m.unary(UnaryOp::USub, size)
}

fn parsed(m: &mut Machine, text: Value) -> Outcome<Fraction> {
    let text = m.text(text)?;
    let parsed = text.trim().parse().ok().filter(|_| !text.contains('%'));
    parsed.map_or_else(
        || fault("ValueError", format!("'{text}' is not a number")),
        Ok,
    )
}

fn float(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let value = m.reveal(arguments[0].or(Value::Int(0)))?;
    if let Some(number) = m.call_special("__float__", &[value])? {
        return Ok(number);
    }
    if m.builtin_type(value) != "str" {
        let zero = m.pool.float(Fraction::ZERO);
        return m.binary(Operator::Add, zero, value);
    }
    let text = m.text(value)?;
    match text.parse::<f64>() {
        Ok(double) if double.is_infinite() => Ok(Value::Infinity {
            is_negative: double < 0.0,
        }),
        Ok(double) if double.is_nan() => Ok(m.import("nan")),
        _ if text.contains('/') => fault("ValueError", format!("'{text}' is not a number")),
        _ => parsed(m, value).map(|number| m.pool.float(number)),
    }
}

fn fraction(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let numerator = m.look(arguments[0].or(Value::Int(0)))?;
    let numerator = match numerator {
        Value::Str(_) => parsed(m, numerator)?,
        _ => m.number(numerator)?.1,
    };
    let numerator = m.pool.number(Rank::Fraction, numerator);
    m.binary(Operator::Div, numerator, arguments[1].or(Value::Int(1)))
}

/// Halves go to the even neighbour.
pub fn nearest(value: &Fraction) -> IBig {
    let raised = value + &Fraction::new(1, 2u8);
    let whole = raised.floor();
    let is_tie = raised.denominator().is_one();
    if is_tie && &whole % 2 != 0 {
        whole - 1
    } else {
        whole
    }
}

fn round(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let value = m.reveal(arguments[0])?;
    let digits = arguments[1].given();
    if m.heap.as_kind(value, Kind::Instance).is_some()
        && let Some(rounded) = m.call_special(
            "__round__",
            &Vec::from_iter([value].into_iter().chain(digits)),
        )?
    {
        return Ok(rounded);
    }
    let ten = m.pool.number(Rank::Fraction, 10.into());
    let scale = m.binary(Operator::Pow, ten, digits.unwrap_or(Value::Int(0)))?;
    let (_, factor) = m.number(scale)?;
    let (rank, whole) = match value {
        _ if is_whole_counter(m, value) && factor >= Fraction::ONE => return Ok(value),
        Value::Uniform(_) => {
            let half = m.pool.float(Fraction::new(1, 2u8));
            let scaled = m.binary(Operator::Mult, value, scale)?;
            let raised = m.binary(Operator::Add, scaled, half)?;
            let whole = floor_of(m, raised)?;
            (Rank::Float, m.number(whole)?.1)
        }
        _ => m
            .number(value)
            .map(|(rank, number)| (rank, nearest(&(&number * &factor)).into()))?,
    };
    m.checked_number(digits.map_or(Rank::Int, |_| rank), &whole / &factor)
}
