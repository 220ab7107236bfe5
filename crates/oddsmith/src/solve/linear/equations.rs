//! The matrix A = D − W, as every method sees it.

use std::ops::{AddAssign, SubAssign};

use dashu_int::UBig;
use dashu_int::ops::EstimatedLog2;

use crate::chain::Chain;
use crate::chain::graph::{Components, components};
use crate::cost;

/// Which side of the matrix the unknown is on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    /// `A x = b`: what is still to come from each state, when a turn on state i yields `bᵢ / Dᵢ`.
    Ahead,
    /// `x A = b`: the turns spent on each state, divided by its total, after starting as `b` says.
    Behind,
}

impl Side {
    /// The equation and the unknown in which the transition `from` → `to` appears.
    #[inline]
    pub(super) fn orient(self, from: usize, to: usize) -> (usize, usize) {
        if self == Self::Ahead {
            (from, to)
        } else {
            (to, from)
        }
    }
}

/// An entry of a sparse row. Solving is bound by memory, so it has no padding.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(super) struct Term<V: Copy> {
    pub state: u32,
    pub value: V,
}

/// How much a question asks of a system, for choosing a method.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// The number of right-hand sides.
    pub solves: usize,
    /// The number of entries that are read in full.
    pub entries: usize,
}

impl Demand {
    pub const ONE_NUMBER: Self = Self {
        solves: 1,
        entries: 1,
    };
}

/// The first `size` states of a chain, every one of which leads on to a later state.
#[derive(Debug)]
pub(crate) struct Equations {
    pub(super) chain: Chain,
    pub(super) size: usize,
    pub(super) components: Components,
}

impl Equations {
    pub(super) fn new(chain: Chain, size: usize) -> Self {
        Self {
            components: components(&chain, size),
            chain,
            size,
        }
    }

    /// Each state's total: the right-hand side that counts turns.
    pub fn totals(&self) -> Vec<UBig> {
        (0..self.size)
            .map(|state| self.chain.total(state))
            .collect()
    }

    /// The right-hand side that is 1 on `state` alone.
    pub fn unit(&self, state: usize) -> Vec<UBig> {
        (0..self.size)
            .map(|other| UBig::from(other == state))
            .collect()
    }

    /// Whether transitions within each component stay so near that elimination should be cheap.
    pub(super) fn is_narrow(&self) -> bool {
        let mut rank = vec![0; self.size];
        self.components
            .states
            .members
            .iter()
            .zip(0i64..)
            .for_each(|(&state, place)| rank[state as usize] = place);
        let work = |from: usize| {
            let inner = self
                .chain
                .successors(from)
                .iter()
                .filter(|&&to| self.are_linked(from, to as usize));
            let steps = inner.map(|&to| rank[to as usize] - rank[from]);
            let (back, on) = steps.fold((0, 0), |(back, on), step| (step.min(back), step.max(on)));
            ((1 - back) * (1 + on)) as f64
        };
        (0..self.size).map(work).sum::<f64>() < cost::linear::narrow(self.size, self.chain.edges())
    }

    /// Whether the two states lead to each other.
    #[inline]
    pub(super) fn are_linked(&self, from: usize, to: usize) -> bool {
        self.components.of.get(to) == Some(&self.components.of[from])
    }

    /// A guess at the bits of the solution's denominator: the rows' totals, multiplied along the
    /// heaviest path through the components.
    pub fn denominator_bits(&self) -> f64 {
        let mut heaviest = vec![0.0f64; self.components.states.len()];
        for (component, states) in self.components.states.iter().enumerate() {
            let next = states
                .iter()
                .flat_map(|&state| self.chain.successors(state as usize));
            let ahead = next.filter_map(|&to| self.components.of.get(to as usize));
            let own: f64 = states
                .iter()
                .map(|&state| f64::from(self.chain.total(state as usize).log2_est()))
                .sum();
            heaviest[component] =
                own + ahead.fold(0.0, |most, &other| heaviest[other as usize].max(most));
        }
        heaviest.into_iter().fold(0.0, f64::max)
    }

    /// `residual -= A x` or `x A`. The closures multiply an entry of x by a row's total and by a
    /// transition's weight.
    #[inline]
    pub(super) fn subtract_product<R: AddAssign + SubAssign>(
        &self,
        side: Side,
        residual: &mut [R],
        times_total: impl Fn(usize) -> R,
        times_weight: impl Fn(usize, usize) -> R,
    ) {
        for from in 0..self.size {
            residual[from] -= times_total(from);
            for (edge, &to) in self.chain.edges_of(from).zip(self.chain.successors(from)) {
                if (to as usize) < self.size {
                    let (equation, unknown) = side.orient(from, to as usize);
                    residual[equation] += times_weight(unknown, edge);
                }
            }
        }
    }
}
