//! The draws of `random`. All others are made of these.

use oddsmith::Fraction;

use super::Definition;
use crate::chance::Weights;
use crate::machine::{Machine, Outcome, fault};
use crate::value::{Kind, Value};

pub const ALL: &[Definition] = &[
    ("random.random()", |m, _| Ok(m.uniform())),
    ("random.randint(a b)", |m, a| {
        let (least, most) = (m.word(a[0])?, m.word(a[1])?);
        roll(m, least, most)
    }),
    ("random.randrange(start stop? step?)", |m, a| {
        let range = m.call(
            m.builtin("range"),
            &Vec::from_iter(a.iter().map_while(|part| part.given())),
        )?;
        if m.size(range)? == 0 {
            return fault("ValueError", "empty range for randrange()");
        }
        choice(m, range)
    }),
    ("random.choice(seq)", |m, a| choice(m, a[0])),
    ("random.shuffle(x)", |m, a| {
        let list = m.object_of(a[0], Kind::List)?;
        *m.heap.edit(list) = m.shuffled(&m.heap.items(list).to_vec())?;
        Ok(Value::None)
    }),
    ("random._weighted(population weights)", weighted),
];

fn roll(m: &mut Machine, least: i64, most: i64) -> Outcome {
    if least > most {
        return fault(
            "ValueError",
            format!("empty range for randint({least}, {most})"),
        );
    }
    m.roll(least, most)
}

fn choice(m: &mut Machine, population: Value) -> Outcome {
    let population = m.look(population)?;
    let size = m.size(population)?;
    if size == 0 {
        return fault("IndexError", "cannot choose from an empty sequence");
    }
    if let Value::Range(range) = population
        && let (start, 1, _) = m.range(range)
    {
        return m.roll(start, start + (size as i64 - 1));
    }
    m.check_outcomes(size)?;
    let index = m.draw(|_| Weights::Even(size))?;
    picked(m, population, index)
}

fn weighted(m: &mut Machine, arguments: &[Value]) -> Outcome {
    let weights = m
        .collect(arguments[1])?
        .into_iter()
        .map(|weight| Ok(m.number(weight)?.1));
    let weights: Vec<Fraction> = weights.collect::<Outcome<_>>()?;
    if weights.len() != m.size(arguments[0])? {
        return fault(
            "ValueError",
            "the number of weights does not match the population",
        );
    }
    if weights.iter().any(Fraction::is_negative) || weights.iter().all(Fraction::is_zero) {
        return fault(
            "ValueError",
            "no weight may be negative, and one must be positive",
        );
    }
    let index = m.draw(|_| Weights::of(&weights))?;
    picked(m, arguments[0], index)
}

fn picked(m: &mut Machine, population: Value, index: usize) -> Outcome {
    let item = m.item(population, Value::count(index))?;
    m.tell("gave", item);
    Ok(item)
}
