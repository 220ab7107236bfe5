//! Markov chains: how a [`Game`] becomes one, and what its graph alone can tell.

mod arrivals;
mod builder;
mod explore;
mod fold;
mod game;
pub(crate) mod graph;
mod layered;
mod live;
mod model;
mod naturals;

use std::ops::Range;
use std::sync::Arc;

use dashu_int::UBig;

pub(crate) use arrivals::ArrivalTurns;
pub use builder::ChainBuilder;
pub(crate) use explore::explore_from;
pub use explore::{Explored, explore, explore_within};
pub(crate) use fold::{Folded, Turn, Turns};
pub(crate) use game::Mapped;
pub use game::{Game, Outcomes};
pub(crate) use layered::{Layered, Transitions};
pub(crate) use live::LiveChain;
pub use model::{Model, Names};
use naturals::Naturals;

use crate::Fraction;

/// A finite Markov chain on the states `0..states()`: a sparse matrix of integer weights over one
/// total per row. A state with no transitions absorbs.
///
/// Its clones share the matrix.
#[derive(Clone, Debug)]
pub struct Chain(Arc<Matrix>);

/// Compressed sparse rows.
#[derive(Clone, Debug)]
struct Matrix {
    offsets: Vec<u32>,
    /// A row may name a state more than once.
    targets: Vec<u32>,
    weights: Naturals,
    totals: Naturals,
    horizon: Option<Horizon>,
}

/// Where the exploration of a game was cut off.
#[derive(Clone, Copy, Debug)]
struct Horizon {
    turns: u64,
    /// From this state on, a row that is not empty is unknown. It holds a loop.
    first_state: usize,
}

impl Matrix {
    /// No rows yet, but room for about `states`.
    fn with_capacity(states: usize) -> Self {
        let mut offsets = Vec::with_capacity(states + 1);
        offsets.push(0);
        Self {
            offsets,
            targets: Vec::with_capacity(2 * states),
            weights: Naturals::with_capacity(2 * states),
            totals: Naturals::with_capacity(states),
            horizon: None,
        }
    }

    #[inline]
    fn states(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    fn edges(&self) -> usize {
        self.targets.len()
    }
}

impl Chain {
    /// The number of states.
    #[inline]
    pub fn states(&self) -> usize {
        self.0.states()
    }

    /// The number of stored transitions.
    #[inline]
    pub fn edges(&self) -> usize {
        self.0.edges()
    }

    /// The next states of all transitions, to lead some elsewhere. A shared matrix is copied first.
    fn targets_mut(&mut self) -> &mut [u32] {
        &mut Arc::make_mut(&mut self.0).targets
    }

    /// The next states of `state`, in order and once each, with their chances.
    pub fn chances(&self, state: usize) -> Vec<(usize, Fraction)> {
        let mut row: Vec<_> = self.row(state).collect();
        row.sort_by_key(|&(to, _)| to);
        let total = self.total(state);
        let merge = |run: &[(usize, UBig)]| {
            (
                run[0].0,
                Fraction::new(
                    run.iter().map(|(_, weight)| weight).sum::<UBig>(),
                    total.clone(),
                ),
            )
        };
        row.chunk_by(|a, b| a.0 == b.0).map(merge).collect()
    }

    /// Whether `state` is known never to be left.
    pub fn absorbs(&self, state: usize) -> bool {
        let is_cut_off = self
            .0
            .horizon
            .is_some_and(|horizon| state >= horizon.first_state);
        self.successors(state)
            .iter()
            .all(|&to| to as usize == state && !is_cut_off)
    }

    /// The number of turns that were explored from state 0, if the game goes on to states beyond
    /// them. Questions about more turns are refused.
    pub fn horizon(&self) -> Option<u64> {
        self.0.horizon.map(|horizon| horizon.turns)
    }

    /// The states that `state` leads to, some maybe more than once.
    #[inline]
    pub fn successors(&self, state: usize) -> &[u32] {
        &self.0.targets[self.edges_of(state)]
    }

    #[inline]
    pub(crate) fn edges_of(&self, state: usize) -> Range<usize> {
        self.0.offsets[state] as usize..self.0.offsets[state + 1] as usize
    }

    /// The next states of `state` with their weights.
    #[inline]
    pub(crate) fn row(&self, state: usize) -> impl Iterator<Item = (usize, UBig)> {
        self.edges_of(state)
            .map(|edge| (self.0.targets[edge] as usize, self.0.weights.get(edge)))
    }

    #[inline]
    pub(crate) fn weight(&self, edge: usize) -> UBig {
        self.0.weights.get(edge)
    }

    /// The sum of a row's weights: zero for an empty row.
    #[inline]
    pub(crate) fn total(&self, state: usize) -> UBig {
        self.0.totals.get(state)
    }

    /// The weights by transition and the totals by state, if all fit words.
    pub(crate) fn words(&self) -> Option<(&[u64], &[u64])> {
        self.0.weights.words().zip(self.0.totals.words())
    }
}
