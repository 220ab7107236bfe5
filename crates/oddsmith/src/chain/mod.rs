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
mod weights;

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
pub(crate) use naturals::Naturals;
use weights::Weights;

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
    /// For each state, the slot of its total. Its weights follow.
    slots: Vec<u32>,
    /// Renumbered copies of a chain share them.
    weights: Arc<Weights>,
    horizon: Option<Horizon>,
}

/// Where the exploration of a game was cut off.
#[derive(Clone, Copy, Debug)]
struct Horizon {
    turns: u64,
    /// From this state on, a row that is not empty is unknown. It holds a loop.
    first_state: usize,
}

impl Chain {
    /// The number of states.
    #[inline]
    pub fn states(&self) -> usize {
        self.0.slots.len()
    }

    /// The number of stored transitions.
    #[inline]
    pub fn edges(&self) -> usize {
        self.0.targets.len()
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

    /// Where the transitions of `state` lie in a list of all of them, state by state.
    #[inline]
    pub fn edges_of(&self, state: usize) -> Range<usize> {
        self.0.offsets[state] as usize..self.0.offsets[state + 1] as usize
    }

    /// The first `states` rows in turn: the slot of each one's total, and its next states. A pass
    /// over the chain is quicker so than state by state.
    #[inline]
    pub(crate) fn rows(
        &self,
        states: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &[u32])> + ExactSizeIterator {
        let targets = &self.0.targets[..];
        let edges = self.0.offsets[..=states].array_windows();
        let rows = self.0.slots[..states].iter().zip(edges);
        rows.map(move |(&slot, &[first, end])| {
            (slot as usize, &targets[first as usize..end as usize])
        })
    }

    /// The [successors](Self::successors) of `state` with their weights, whose sum stands for 1.
    #[inline]
    pub fn row(&self, state: usize) -> impl Iterator<Item = (usize, UBig)> {
        let weights = self.slots(state).map(|slot| self.weights().get(slot));
        let targets = self.successors(state).iter();
        targets.map(|&to| to as usize).zip(weights)
    }

    /// The weight from `state` to the states that `counts` accepts.
    #[inline]
    pub(crate) fn weight_to(&self, state: usize, counts: impl Fn(usize) -> bool) -> UBig {
        let slots = self.slots(state).zip(self.successors(state));
        let counted = slots.filter_map(|(slot, &to)| counts(to as usize).then_some(slot));
        match self.weights().words() {
            Some(words) => counted.map(|slot| words[slot]).sum::<u64>().into(),
            None => counted.map(|slot| self.weights().get(slot)).sum(),
        }
    }

    /// The sum of a row's weights: zero for an empty row.
    #[inline]
    pub(crate) fn total(&self, state: usize) -> UBig {
        self.weights().get(self.total_slot(state))
    }

    /// The slots of a row's weights.
    #[inline]
    pub(crate) fn slots(&self, state: usize) -> Range<usize> {
        let first = self.total_slot(state) + 1;
        first..first + self.edges_of(state).len()
    }

    #[inline]
    pub(crate) fn total_slot(&self, state: usize) -> usize {
        self.0.slots[state] as usize
    }

    /// The totals and weights, by slot.
    #[inline]
    pub(crate) fn weights(&self) -> &Naturals {
        &self.0.weights.numbers
    }

    /// The chances by slot, each within three roundings unless it underflows.
    pub(crate) fn rough_chances(&self) -> &[f64] {
        self.0.weights.chances()
    }
}
