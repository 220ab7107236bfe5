//! The chances of moving between states, by row and by column, as elimination needs them.

use std::sync::OnceLock;

use crate::chain::graph::Groups;
use crate::solve::linear::equations::Term;

#[derive(Debug, Default)]
pub(super) struct Moves {
    rows: Groups<Term<f64>>,
    columns: OnceLock<Groups<Term<f64>>>,
    /// The chance of leaving the system from each state.
    pub leaks: Vec<f64>,
}

fn terms(terms: &[Term<f64>]) -> impl Iterator<Item = (usize, f64)> {
    terms.iter().map(|term| (term.state as usize, term.value))
}

impl Moves {
    pub fn len(&self) -> usize {
        self.leaks.len()
    }

    /// Adds the next state's moves: to which state, if any, and with what chance.
    pub fn push(&mut self, row: impl Iterator<Item = (Option<u32>, f64)>) {
        let mut leak = 0.0;
        for (to, value) in row {
            match to {
                Some(state) => self.rows.members.push(Term { state, value }),
                None => leak += value,
            }
        }
        self.rows.push([]);
        self.leaks.push(leak);
    }

    /// The moves from `state`.
    pub fn from(&self, state: usize) -> impl Iterator<Item = (usize, f64)> {
        terms(self.rows.get(state))
    }

    /// The moves to `state`.
    pub fn to(&self, state: usize) -> impl Iterator<Item = (usize, f64)> {
        let transposed = || {
            self.rows.iter().zip(0..).flat_map(|(row, state)| {
                terms(row).map(move |(to, value)| (to, Term { state, value }))
            })
        };
        let columns = (self.columns).get_or_init(|| Groups::sort(self.len(), transposed));
        terms(columns.get(state))
    }
}
