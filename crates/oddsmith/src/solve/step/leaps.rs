//! Leaps of 2^k turns by the squares of a small dense matrix, in wide floats.

use super::error_bound::ErrorBound;
use super::timeline::Part;
use crate::number::{Real, Span, Wide};
use crate::parallel;

type Matrix = Vec<Vec<Wide>>;

/// The chances at some turn: the live states, then all finished, all lost, and just arrived.
#[derive(Clone)]
pub(super) struct Position {
    chances: Vec<Wide>,
    pub doubt: ErrorBound,
}

impl Position {
    pub fn value(&self, part: Part) -> Wide {
        let (alive, [finished, lost, arrived]) = self.chances.split_last_chunk().expect("three parts follow");
        match part {
            Part::Alive => alive.iter().fold(Wide::ZERO, |sum, &chance| sum + chance),
            Part::Finished => *finished,
            Part::Lost => *lost,
            Part::Arrived => *arrived,
        }
    }

    pub fn bounds(&self, part: Part) -> Span {
        let own = |part| self.doubt.bounds(self.value(part));
        match part {
            // Errors grow with the turns, but late in a game they are errors in a small remainder.
            Part::Finished => own(part).and((own(Part::Alive) + own(Part::Lost)).complement()),
            _ => own(part),
        }
    }
}

pub(super) struct Leaps {
    /// The matrix of 2^k turns, for each k so far.
    powers: Vec<Matrix>,
    /// The relative error for each turn leapt. A square doubles its factor's error and adds one sum's
    /// roundings, so counting two sums for each turn covers every squaring and the leap itself.
    step_error: f64,
    pub position: Position,
    /// If the live states form a cycle: its length, and the factor by which a round of it shrinks them.
    pub decay: Option<(usize, Span)>,
}

impl Leaps {
    /// `rows` give each live state's chances of the live states, the goal and being lost, each
    /// within `error`.
    pub fn new(rows: impl Iterator<Item = Vec<Wide>>, chances: Vec<Wide>, error: f64, mut doubt: ErrorBound) -> Self {
        let size = chances.len();
        let mut matrix: Matrix = rows.map(|row| row.iter().chain([&row[size - 3]]).copied().collect()).collect();
        matrix.resize(size, vec![Wide::ZERO; size]);
        (size - 3..size - 1).for_each(|kept| matrix[kept][kept] = Wide::ONE);
        let sum_error = (size + 1) as f64 * Wide::ROUNDOFF;
        doubt.relative += sum_error;
        Self {
            powers: vec![matrix],
            step_error: error + 2.0 * sum_error,
            position: Position { chances, doubt },
            decay: None,
        }
    }

    /// A cycle of `turns`, each with its chance of being alive, and of arriving and being lost next.
    /// Every round is the last one times `factor`, within a relative `error`.
    pub fn cycle(turns: &[[Wide; 3]], (factor, error): (Wide, f64), ended: [Wide; 3], doubt: ErrorBound) -> Self {
        let (period, alive) = (turns.len(), turns[0][0]);
        let row = |(turn, &[now, arrives, is_lost]): (usize, &[Wide; 3])| {
            let mut row = vec![Wide::ZERO; period];
            row[(turn + 1) % period] = turns.get(turn + 1).map_or(alive * factor, |next| next[0]);
            row.into_iter().chain([arrives, is_lost]).map(|chance| chance / now).collect()
        };
        let chances = [alive].into_iter().chain(vec![Wide::ZERO; period - 1]).chain(ended).collect();
        // The quotients of a round multiply to `factor`, with one rounding each.
        let leaps =
            Self::new(turns.iter().enumerate().map(row), chances, error / period as f64 + Wide::ROUNDOFF, doubt);
        Self { decay: Some((period, Span::around(factor, period as f64 * leaps.step_error))), ..leaps }
    }

    /// The work of one squaring, for this many live states.
    pub fn squaring_work(states: usize) -> f64 {
        (states as f64 + 3.0).powi(3) * Wide::WORK / 2.0
    }

    /// The work of the next leap of `2^power` turns.
    pub fn work(&self, power: usize) -> f64 {
        let squarings = (power + 1).saturating_sub(self.powers.len());
        100.0 + squarings as f64 * Self::squaring_work(self.position.chances.len() - 3)
    }

    /// A bound on the chance of arriving on any later turn, if rounds surely shrink.
    pub fn later_arrivals(&self) -> Option<Wide> {
        let (period, _) = self.decay.filter(|(_, factor)| factor.high < Wide::ONE)?;
        let round = std::iter::successors(Some(self.after(&self.position, 0)), |now| Some(self.after(now, 0)));
        round.take(period).map(|position| position.bounds(Part::Arrived).high).max()
    }

    /// The position `2^power` turns on.
    pub fn ahead(&mut self, power: usize) -> Position {
        while let [.., last] = &self.powers[..]
            && self.powers.len() <= power
        {
            let square = parallel::map(Self::squaring_work(last.len()), last, |row| product(row, last));
            self.powers.push(square);
        }
        self.after(&self.position, power)
    }

    fn after(&self, Position { chances, doubt }: &Position, power: usize) -> Position {
        let mut doubt = *doubt;
        doubt.relative += self.step_error * (1u64 << power) as f64;
        Position { chances: product(chances, &self.powers[power]), doubt }
    }
}

fn product(row: &[Wide], matrix: &Matrix) -> Vec<Wide> {
    // Dropping what is far below any bound keeps the exponents from overflowing.
    const NEGLIGIBLE: Wide = Wide::power_of_two(-5000);
    let mut result = vec![Wide::ZERO; row.len()];
    for (&factor, other) in row.iter().zip(matrix).filter(|(factor, _)| **factor > NEGLIGIBLE) {
        result.iter_mut().zip(other).for_each(|(sum, &entry)| *sum = *sum + factor * entry);
    }
    result
}
