//! Cards, large dice and the items of arrays, which are drawn only as far as they are looked at.

use oddsmith::UBig;
use ruff_python_ast::CmpOp;

use super::Weights;
use crate::machine::{Machine, Outcome, Values, holds};
use crate::value::{Id, Kind, Value};

/// The fewest faces of a die that is more likely to be compared than read.
const LARGE: i128 = 50;

impl Machine {
    /// A whole number from `least` to `most`.
    pub fn roll(&mut self, least: i64, most: i64) -> Outcome {
        if i128::from(most) - i128::from(least) + 1 >= LARGE {
            return Ok(Value::Hidden(
                self.heap.add(Kind::Die, &[least, most].map(Value::Int)),
            ));
        }
        let face = self.draw(|_| Weights::Even((most - least + 1) as usize))?;
        let face = Value::Int(least + face as i64);
        self.tell("gave", face);
        Ok(face)
    }

    /// Cards that hold `items` in a random order.
    pub fn shuffled(&mut self, items: &[Value]) -> Outcome<Vec<Value>> {
        let mut values = Vec::with_capacity(items.len());
        let mut cards = Vec::new();
        for &item in items {
            match self.unless_revealed(item) {
                Value::Hidden(card) if self.heap.kind(card) == Kind::Card => {
                    cards.push((self.heap.items(card)[0], card));
                }
                value => values.push(value),
            }
        }
        // All the hidden cards of a deck are just its values, whatever their order was.
        cards.sort_unstable();
        for run in cards.chunk_by(|a, b| a.0 == b.0) {
            let deck = self.heap.items(run[0].0.object().expect("it is a deck"));
            match deck.len() == run.len() && run.is_sorted_by(|a, b| a < b) {
                true => values.extend_from_slice(deck),
                false => values.extend(run.iter().map(|&(_, card)| Value::Hidden(card))),
            }
        }
        values.sort_unstable();
        self.spend(4 * values.len())?;
        let deck = self.heap.object(Kind::Deck, &values);
        let card = |_| Value::Hidden(self.heap.add(Kind::Card, &[deck]));
        Ok(values.iter().map(card).collect())
    }

    fn unless_revealed(&self, mut value: Value) -> Value {
        while let Value::Hidden(id) = value
            && self.heap.kind(id) == Kind::Revealed
        {
            value = self.heap.items(id)[0];
        }
        value
    }

    /// The value itself, or what it turns out to be if it is hidden.
    #[inline]
    pub fn reveal(&mut self, value: Value) -> Outcome {
        match value {
            Value::Hidden(id) => self.turn_over(id),
            _ => Ok(value),
        }
    }

    fn turn_over(&mut self, mut id: Id) -> Outcome {
        loop {
            match self.heap.kind(id) {
                Kind::Card => self.deal(id)?,
                Kind::Thunk => self.force(id)?,
                Kind::Die => {
                    let [least, most] = self.heap.fields(id).map(Value::word);
                    let faces = usize::try_from(most.abs_diff(least))
                        .unwrap_or(usize::MAX)
                        .saturating_add(1);
                    self.check_outcomes(faces)?;
                    let show =
                        |this: &mut Self, face| this.show(id, Value::Int(least + face as i64));
                    self.settle(id, |_| Weights::Even(faces), show)?;
                }
                _ => {}
            }
            match self.heap.items(id)[0] {
                Value::Hidden(inner) => id = inner,
                value => return Ok(value),
            }
        }
    }

    /// Whatever its function draws is recorded in its value, as with any draw that was put off.
    fn force(&mut self, thunk: Id) -> Outcome<()> {
        let was_dirty = self.heap.is_dirty;
        let call = Values::from_slice(self.heap.items(thunk));
        let value = self.call(call[0], &call[1..])?;
        self.heap.replace(thunk, Kind::Revealed, &[value]);
        self.heap.is_dirty = was_dirty || self.heap.is_new(thunk);
        Ok(())
    }

    /// Whether looking at it may draw.
    pub fn is_pending(&self, value: Value) -> bool {
        matches!(
            self.unless_revealed(value),
            Value::Hidden(_) | Value::Uniform(_)
        )
    }

    fn show(&mut self, hidden: Id, value: Value) {
        self.heap.replace(hidden, Kind::Revealed, &[value]);
        self.tell("found", value);
    }

    /// Each value that is left in the deck is as likely for this card as for any other.
    fn deal(&mut self, card: Id) -> Outcome<()> {
        let deck = self.heap.items(card)[0].object().expect("it is a deck");
        let runs =
            |this: &Self| Vec::from_iter(this.heap.items(deck).chunk_by(Value::eq).map(<[_]>::len));
        let weights =
            |this: &Self| Weights::Listed(runs(this).into_iter().map(UBig::from).collect());
        self.settle(card, weights, |this, outcome| {
            let index = runs(this)[..outcome].iter().sum();
            let value = this.heap.edit(deck).remove(index);
            this.show(card, value);
        })
    }

    /// Compares a hidden die with a whole number, and draws no more than that needs.
    pub fn compare_die(&mut self, op: CmpOp, die: Value, other: Value) -> Outcome<Option<bool>> {
        let (die, bound) = match (die, other) {
            (Value::Hidden(die), Value::Int(_) | Value::Counter(_))
                if self.heap.kind(die) == Kind::Die =>
            {
                (die, self.look(other)?.word())
            }
            _ => return Ok(None),
        };
        let [least, most] = self.heap.fields(die).map(|end| i128::from(end.word()));
        let bound = i128::from(bound);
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
        self.settle(
            die,
            |_| Weights::Listed(faces.collect()),
            |this, outcome| {
                let (first, last, truth) = spans[outcome];
                let ends = [first, last].map(|end| Value::Int(end as i64));
                if first == last {
                    this.show(die, ends[0]);
                } else {
                    this.heap.replace(die, Kind::Die, &ends);
                    this.tell(&format!("found a roll from {first} to"), ends[1]);
                }
                Some(truth)
            },
        )
    }
}
