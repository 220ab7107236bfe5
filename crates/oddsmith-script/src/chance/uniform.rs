//! `random()`: a point of an interval, which comparisons narrow and arithmetic moves.

use oddsmith::{Fraction, IBig};
use ruff_python_ast::{CmpOp, Operator};

use super::Weights;
use crate::machine::{Machine, Outcome, Stop, fault};
use crate::state::CONTINUOUS;
use crate::value::{Id, Kind, Value};

/// A draw from an interval, times a factor that is not zero, plus an offset.
struct Linear {
    interval: Id,
    factor: Fraction,
    offset: Fraction,
}

impl Linear {
    /// Most are compared as they were drawn.
    fn is_identity(&self) -> bool {
        self.offset.is_zero() && self.factor == Fraction::ONE
    }

    fn at(&self, draw: &Fraction) -> Fraction {
        if self.is_identity() {
            draw.clone()
        } else {
            &(draw * &self.factor) + &self.offset
        }
    }

    fn draw_for(&self, value: &Fraction) -> Fraction {
        if self.is_identity() {
            value.clone()
        } else {
            &(value - &self.offset) / &self.factor
        }
    }
}

/// What it would take the draw's very value to answer.
fn unanswerable<T>() -> Outcome<T> {
    Err(Stop::Needs(CONTINUOUS))
}

impl Machine {
    /// A new draw between 0 and 1.
    pub fn uniform(&mut self) -> Value {
        let [zero, one] = [0, 1].map(Value::Int);
        let interval = self.heap.object(Kind::Interval, &[zero, one]);
        Value::Uniform(self.heap.add(Kind::Uniform, &[interval, one, zero]))
    }

    fn linear(&self, uniform: Id) -> Linear {
        let [interval, factor, offset] = self.heap.fields(uniform);
        Linear {
            interval: interval.object().expect("it is an interval"),
            factor: self.pool.fraction(factor).into_owned(),
            offset: self.pool.fraction(offset).into_owned(),
        }
    }

    /// The least and the greatest value that it may still have.
    fn ends(&self, linear: &Linear) -> Outcome<[Fraction; 2]> {
        let Some(ends) = self.heap.items(linear.interval).first_chunk::<2>() else {
            return unanswerable();
        };
        let mut ends = ends.map(|end| linear.at(&self.pool.fraction(end)));
        ends.sort();
        Ok(ends)
    }

    /// Draws between which two of the ascending `cuts` the value lies. They begin and end with its ends.
    fn narrow(&mut self, linear: &Linear, cuts: &[Fraction]) -> Outcome<usize> {
        let widths = |_: &Self| {
            Weights::of(&Vec::from_iter(
                cuts.windows(2).map(|pair| &pair[1] - &pair[0]),
            ))
        };
        self.settle(linear.interval, widths, |this, part| {
            let ends = [part, part + 1].map(|end| linear.draw_for(&cuts[end]));
            let ends = ends.map(|end| this.pool.float(end));
            this.heap.replace(linear.interval, Kind::Interval, &ends);
            if this.story.is_some() {
                let high = this.pool.float(cuts[part + 1].clone());
                this.tell(
                    &format!("found a draw between {} and", cuts[part].to_f64()),
                    high,
                );
            }
            part
        })
    }

    pub fn compare_uniform(&mut self, op: CmpOp, uniform: Id, other: Value) -> Outcome<bool> {
        let linear = self.linear(uniform);
        let is_below = match other {
            Value::Uniform(other) => {
                return self.compare_uniforms(op, &linear, &self.linear(other));
            }
            _ if matches!(op, CmpOp::Eq | CmpOp::NotEq) => return Ok(op == CmpOp::NotEq),
            Value::Infinity { is_negative } => !is_negative,
            _ => {
                let (_, bound) = self.number(other)?;
                let [low, high] = self.ends(&linear)?;
                high <= bound || (low < bound && self.narrow(&linear, &[low, bound, high])? == 0)
            }
        };
        Ok(is_below == matches!(op, CmpOp::Lt | CmpOp::LtE))
    }

    /// Afterwards the two depend on each other, so neither can be looked at again.
    fn compare_uniforms(&mut self, op: CmpOp, a: &Linear, b: &Linear) -> Outcome<bool> {
        if a.interval == b.interval {
            return unanswerable();
        }
        if matches!(op, CmpOp::Eq | CmpOp::NotEq) {
            return Ok(op == CmpOp::NotEq);
        }
        let ([a_low, a_high], [b_low, b_high]) = (self.ends(a)?, self.ends(b)?);
        // The area of the part of a quadrant, with this corner, in which a is below b.
        let beyond = |a: &Fraction, b: &Fraction| {
            let side = (b - a).max(Fraction::ZERO);
            &(&side * &side) / &2.into()
        };
        let inner = &beyond(&a_low, &b_high) + &beyond(&a_high, &b_low);
        let below = &inner - &(&beyond(&a_high, &b_high) + &beyond(&a_low, &b_low));
        let above = &(&(&a_high - &a_low) * &(&b_high - &b_low)) - &below;
        let is_below = self.draw(|_| Weights::of(&[below, above]))? == 0;
        [a, b]
            .iter()
            .for_each(|linear| self.heap.edit(linear.interval).clear());
        let truth = is_below == matches!(op, CmpOp::Lt | CmpOp::LtE);
        self.tell("gave", Value::Bool(truth));
        Ok(truth)
    }

    /// The whole number just below it.
    pub fn floor_uniform(&mut self, uniform: Id) -> Outcome<IBig> {
        let linear = self.linear(uniform);
        let [low, high] = self.ends(&linear)?;
        let first = low.floor();
        let count = usize::try_from(-Fraction::floor(&-&high) - &first).unwrap_or(usize::MAX);
        self.check_outcomes(count)?;
        self.spend(count)?;
        let inner = (1..count).map(|cut| Fraction::from(&first + cut));
        let cuts = Vec::from_iter([low].into_iter().chain(inner).chain([high]));
        Ok(first
            + if count > 1 {
                self.narrow(&linear, &cuts)?
            } else {
                0
            })
    }

    pub fn uniform_binary(&mut self, op: Operator, a: Value, b: Value) -> Outcome {
        let (uniform, other, is_first) = match (a, b) {
            (Value::Uniform(id), other) => (id, other, true),
            (other, Value::Uniform(id)) => (id, other, false),
            _ => unreachable!("one of them is"),
        };
        let Linear {
            interval,
            factor,
            offset,
        } = self.linear(uniform);
        let (_, other) = self.number(other)?;
        let (factor, offset) = match (op, is_first) {
            (Operator::Add, _) => (factor, &offset + &other),
            (Operator::Sub, true) => (factor, &offset - &other),
            (Operator::Sub, false) => (-&factor, &other - &offset),
            (Operator::Mult, _) if other.is_zero() => return Ok(self.pool.float(other)),
            (Operator::Mult, _) => (&factor * &other, &offset * &other),
            (Operator::Div | Operator::FloorDiv, true) if other.is_zero() => {
                return fault("ZeroDivisionError", "division by zero");
            }
            (Operator::Div | Operator::FloorDiv, true) => (&factor / &other, &offset / &other),
            _ => return unanswerable(),
        };
        let items = [
            Value::Object(interval),
            self.pool.float(factor),
            self.pool.float(offset),
        ];
        let result = self.heap.add(Kind::Uniform, &items);
        if op != Operator::FloorDiv {
            return Ok(Value::Uniform(result));
        }
        let whole = self.floor_uniform(result)?;
        Ok(self.pool.float(whole.into()))
    }
}
