//! The matrix I − L − U of a chain without loops, split for Gauss–Seidel sweeps.

use std::sync::OnceLock;

use crate::chain::graph::Groups;
use crate::cost;
use crate::solve::linear::equations::{Side, Term};

/// L or U.
#[derive(Debug, Default)]
struct Triangle(Groups<Term<f64>>);

impl Triangle {
    /// `sum` plus one row times `x`.
    #[inline(always)]
    fn row(&self, place: usize, sum: f64, x: &[f64]) -> f64 {
        self.0
            .get(place)
            .iter()
            .fold(sum, |sum, term| sum + term.value * x[term.state as usize])
    }

    fn transposed(&self) -> Self {
        let terms = || {
            let rows = self.0.iter().zip(0..);
            rows.flat_map(|(row, state)| {
                row.iter()
                    .map(move |&term| (term.state as usize, Term { state, ..term }))
            })
        };
        Self(Groups::sort(self.0.len(), terms))
    }
}

/// The matrix as one side sees it.
#[derive(Debug, Default)]
pub(super) struct Split {
    lower: Triangle,
    upper: Triangle,
}

impl Split {
    /// Solves `(I − L) x = b` in place.
    pub fn sweep_up(&self, x: &mut [f64]) {
        (0..x.len()).for_each(|place| x[place] = self.lower.row(place, x[place], x));
    }

    /// Solves `(I − U) x = b` in place.
    pub fn sweep_down(&self, x: &mut [f64]) {
        (0..x.len())
            .rev()
            .for_each(|place| x[place] = self.upper.row(place, x[place], x));
    }

    fn terms(&self, place: usize) -> impl Iterator<Item = (usize, f64)> {
        let terms = self
            .lower
            .0
            .get(place)
            .iter()
            .chain(self.upper.0.get(place));
        terms.map(|term| (term.state as usize, term.value))
    }

    /// The work of one round of BiCGSTAB.
    pub fn round_work(&self) -> f64 {
        cost::linear::krylov_round(
            self.lower.0.len(),
            self.lower.0.members.len() + self.upper.0.members.len(),
        )
    }
}

/// The chances of moving between places.
#[derive(Debug, Default)]
pub(super) struct Moves {
    ahead: Split,
    behind: OnceLock<Split>,
    /// The chance of leaving the system from each place.
    pub leaks: Vec<f64>,
}

impl Moves {
    pub fn len(&self) -> usize {
        self.leaks.len()
    }

    /// Adds the next place's moves: to which place, if any, and with what chance.
    pub fn push(&mut self, row: impl Iterator<Item = (Option<u32>, f64)>) {
        let place = self.len() as u32;
        let Split {
            lower: Triangle(lower),
            upper: Triangle(upper),
        } = &mut self.ahead;
        let mut leak = 0.0;
        for (to, value) in row {
            match to {
                Some(state) if state < place => lower.members.push(Term { state, value }),
                Some(state) => upper.members.push(Term { state, value }),
                None => leak += value,
            }
        }
        lower.push([]);
        upper.push([]);
        self.leaks.push(leak);
    }

    /// The moves from `place`.
    pub fn from(&self, place: usize) -> impl Iterator<Item = (usize, f64)> {
        self.ahead.terms(place)
    }

    /// The moves to `place`.
    pub fn to(&self, place: usize) -> impl Iterator<Item = (usize, f64)> {
        self.on(Side::Behind).terms(place)
    }

    pub fn on(&self, side: Side) -> &Split {
        let Split { lower, upper } = &self.ahead;
        match side {
            Side::Ahead => &self.ahead,
            Side::Behind => self.behind.get_or_init(|| Split {
                lower: upper.transposed(),
                upper: lower.transposed(),
            }),
        }
    }
}
