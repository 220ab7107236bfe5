//! Dice, of which a comparison draws only the side that they fall on.

use oddsmith::UBig;
use ruff_python_ast::{CmpOp, Operator};

use super::Weights;
use crate::machine::{Machine, Outcome, Stop, holds};
use crate::value::{Id, Kind, Place, Value};

/// The fewest faces of a die that stays hidden, until one from the same call is read in full.
const MIDDLING: i128 = 8;
/// The fewest of one that always does.
const LARGE: i128 = 1000;

impl Machine {
    /// A whole number from `least` to `most`.
    pub fn roll(&mut self, least: i64, most: i64) -> Outcome {
        let faces = i128::from(most) - i128::from(least) + 1;
        let is_middling = (MIDDLING..LARGE).contains(&faces) && self.tape.is_exploring();
        let place = is_middling.then(|| self.place_of_faces()).flatten();
        if faces < LARGE && place.is_none() {
            let face = self.draw(|_| Weights::Even(faces as usize))?;
            let face = Value::Int(least + face as i64);
            self.tell("gave", face);
            return Ok(face);
        }
        if place.is_some() {
            // The state is here, and not at each of its few comparisons.
            self.draw(|_| Weights::Even(1))?;
        }
        let place = place.map_or(Value::None, |place| Value::Int(place.into()));
        let items = [Value::Int(least), Value::Int(most), place];
        Ok(Value::Hidden(self.heap.add(Kind::Die, &items)))
    }

    /// A hidden die, and what has been added to it.
    fn die(&self, value: Value) -> Option<(Id, Value)> {
        let Value::Hidden(id) = value else {
            return None;
        };
        match (self.heap.kind(id), self.heap.items(id)) {
            (Kind::Die, _) => Some((id, Value::Int(0))),
            (Kind::Shifted, &[die, offset]) => Some((self.die(die)?.0, offset)),
            _ => None,
        }
    }

    /// The place to keep, if `value` stands on a middling die that is to be read.
    pub fn die_place(&self, value: Value) -> Option<Place> {
        let place = self.heap.items(self.die(value)?.0)[2].given()?;
        Some(place.word() as Place)
    }

    pub(super) fn read_die(&mut self, die: Id) -> Outcome<()> {
        if let Some(place) = self.die_place(Value::Hidden(die)) {
            return Err(Stop::Needs(place));
        }
        let [least, most] = self.heap.fields(die).map(Value::word);
        let faces = usize::try_from(most.abs_diff(least))
            .unwrap_or(usize::MAX)
            .saturating_add(1);
        self.check_outcomes(faces)?;
        let show = |this: &mut Self, face| this.show(die, Value::Int(least + face as i64));
        self.settle(die, |_| Weights::Even(faces), show)
    }

    /// A middling die plus or minus a whole number, as in `roll + bonus`.
    pub fn shift_die(&mut self, op: Operator, a: Value, b: Value) -> Outcome<Option<Value>> {
        let (die, shift) = match op {
            Operator::Add if self.die_place(b).is_some() => (b, a),
            Operator::Add | Operator::Sub if self.die_place(a).is_some() => (a, b),
            _ => return Ok(None),
        };
        let Some((die, offset)) = self.die(die).filter(|_| self.builtin_type(shift) == "int")
        else {
            return Ok(None);
        };
        let items = [Value::Hidden(die), self.binary(op, offset, shift)?];
        Ok(Some(Value::Hidden(self.heap.add(Kind::Shifted, &items))))
    }

    /// Compares a hidden die with a whole number, and draws no more than that needs.
    pub fn compare_die(&mut self, op: CmpOp, die: Value, other: Value) -> Outcome<Option<bool>> {
        let Some((die, offset)) = self.die(die).filter(|_| self.builtin_type(other) == "int")
        else {
            return Ok(None);
        };
        let (Value::Int(other), Value::Int(offset)) = (self.look(other)?, self.look(offset)?)
        else {
            return Ok(None);
        };
        let [least, most] = self.heap.fields(die).map(|end| i128::from(end.word()));
        let bound = i128::from(other) - i128::from(offset);
        let parts = [
            (least, most.min(bound - 1)),
            (least.max(bound), most.min(bound)),
            (least.max(bound + 1), most),
        ];
        let mut spans: Vec<(i128, i128, bool)> = Vec::new();
        for (first, last) in parts.into_iter().filter(|(first, last)| first <= last) {
            let truth = holds(op, first.cmp(&bound));
            match spans.last_mut() {
                Some(span) if span.2 == truth => span.1 = last,
                _ => spans.push((first, last, truth)),
            }
        }
        if let [(.., truth)] = spans[..] {
            return Ok(Some(truth));
        }
        let faces = spans
            .iter()
            .map(|(first, last, _)| UBig::from((last - first + 1) as u128));
        self.heap.is_dirty |= self.die_place(Value::Hidden(die)).is_some();
        self.settle(
            die,
            |_| Weights::Listed(faces.collect()),
            |this, outcome| {
                let (first, last, truth) = spans[outcome];
                let ends = [first, last].map(|end| Value::Int(end as i64));
                if first == last {
                    this.show(die, ends[0]);
                } else {
                    this.heap.edit(die)[..2].copy_from_slice(&ends);
                    this.tell(&format!("found a roll from {first} to"), ends[1]);
                }
                Some(truth)
            },
        )
    }
}
