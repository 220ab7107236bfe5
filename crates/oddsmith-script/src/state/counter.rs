//! Arithmetic on forgotten numbers. It stays linear, so that a step can tell how it changes them.

use ruff_python_ast::Operator;

use crate::machine::{Machine, Outcome, Stop, Values};
use crate::value::{Id, Kind, Place, Value};

impl Machine {
    /// The place to keep when a counter's value is needed.
    pub fn counter_place(&self, counter: Id) -> Place {
        self.slots[self.heap.items(counter)[1].word() as usize]
    }

    /// A constant, and then slots and coefficients. The constant has the type of the whole.
    fn terms(&self, value: Value) -> Option<Values> {
        match value {
            Value::Counter(id) => Some(self.heap.items(id).into()),
            _ => value.rank().map(|_| Values::from_slice(&[value])),
        }
    }

    /// `None` if the result is not linear.
    pub fn counter_binary(&mut self, op: Operator, a: Value, b: Value) -> Outcome<Option<Value>> {
        let (Some(mut terms), Some(other)) = (self.terms(a), self.terms(b)) else {
            return Ok(None);
        };
        match (op, a, b) {
            (Operator::Add | Operator::Sub, ..) => {
                terms[0] = self.binary(op, terms[0], other[0])?;
                for &[slot, coefficient] in other[1..].as_chunks().0 {
                    let index = (1..terms.len())
                        .step_by(2)
                        .find(|&index| terms[index] == slot);
                    let index = index.unwrap_or(terms.len());
                    if index == terms.len() {
                        terms.extend([slot, Value::Int(0)]);
                    }
                    terms[index + 1] = self.binary(op, terms[index + 1], coefficient)?;
                }
            }
            (Operator::Mult | Operator::Div, Value::Counter(a), Value::Counter(b)) => {
                // Keep the one that is more likely to be a price than a count.
                let (a, b) = (self.counter_place(a), self.counter_place(b));
                let keeps_first =
                    op == Operator::Mult && self.places.grows(b) && !self.places.grows(a);
                return Err(Stop::Needs(if keeps_first { a } else { b }));
            }
            (Operator::Mult, _, Value::Counter(_)) => return self.counter_binary(op, b, a),
            (Operator::Mult | Operator::Div, Value::Counter(_), _) => {
                for index in (0..terms.len()).step_by(2) {
                    terms[index] = self.binary(op, terms[index], b)?;
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::Counter(self.heap.add(Kind::Counter, &terms))))
    }
}
