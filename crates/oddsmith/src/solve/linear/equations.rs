//! The matrix A = D − W, as every method sees it.

use std::mem::take;
use std::ops::{AddAssign, Range, SubAssign};

use dashu_int::ops::EstimatedLog2;

use crate::chain::{Chain, Naturals};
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
    /// The norm that no step increases: the greatest size ahead, and the sum of sizes behind.
    pub(super) fn norm(self, values: &[f64]) -> f64 {
        #[inline(always)]
        fn fold(values: &[f64], combine: impl Fn(f64, f64) -> f64) -> f64 {
            let (chunks, rest) = values.as_chunks::<8>();
            let lanes = chunks.iter().fold([0.0; 8], |norms, chunk| {
                std::array::from_fn(|lane| combine(norms[lane], chunk[lane].abs()))
            });
            let sizes = lanes.iter().chain(rest).map(|value| value.abs());
            sizes.fold(0.0, combine)
        }
        match self {
            Self::Ahead => fold(values, |most, size| if size > most { size } else { most }),
            Self::Behind => fold(values, |sum, size| sum + size),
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

/// The live states of a [`LiveChain`](crate::chain::LiveChain), by components.
#[derive(Debug)]
pub(crate) struct Equations {
    pub(super) chain: Chain,
    pub(super) size: usize,
    /// The first state of each component, and last the size.
    boundaries: Vec<u32>,
}

impl Equations {
    pub(super) fn new(chain: Chain, boundaries: Vec<u32>) -> Self {
        Self {
            chain,
            size: boundaries[boundaries.len() - 1] as usize,
            boundaries,
        }
    }

    /// The same, in which the transitions into `state` leave the equations.
    pub(super) fn cut_at(&self, state: usize) -> Self {
        let chain = self.chain.redirected(state, self.size);
        Self::new(chain, self.boundaries.clone())
    }

    /// The states of each component. No transition leads to a later one.
    pub(super) fn components(&self) -> impl Iterator<Item = Range<usize>> {
        let pairs = self.boundaries.array_windows();
        pairs.map(|&[first, end]| first as usize..end as usize)
    }

    /// The number of transitions from one component to another.
    pub(super) fn transitions_across(&self) -> usize {
        let leaving = |states: Range<usize>| {
            let next = states.clone().flat_map(|from| self.chain.successors(from));
            next.filter(|&&to| (to as usize) < states.start).count()
        };
        self.components().map(leaving).sum()
    }

    /// Each state's total: the right-hand side that counts turns.
    pub fn totals(&self) -> Naturals {
        (0..self.size)
            .map(|state| self.chain.total(state))
            .collect()
    }

    /// The demand of a question that reads every entry of `solves` solutions.
    pub fn whole(&self, solves: usize) -> Demand {
        Demand {
            solves,
            entries: self.size + 1,
        }
    }

    /// The right-hand side that is 1 on `state` alone.
    pub fn unit(&self, state: usize) -> Naturals {
        let mut unit = Naturals::zeros(self.size);
        unit.set(state, 1u8.into());
        unit
    }

    /// Each state's weight to the states that `counts` accepts, which is told both.
    pub(super) fn weights_to(&self, counts: impl Fn(usize, usize) -> bool) -> Naturals {
        (0..self.size)
            .map(|from| self.chain.weight_to(from, |to| counts(from, to)))
            .collect()
    }

    /// Whether transitions within each component stay so near that elimination should be cheap.
    pub(super) fn is_narrow(&self) -> bool {
        let mut allowance = cost::linear::narrow(self.size, self.chain.edges());
        self.components().all(|component| {
            component.clone().all(|from| {
                let next = self.chain.successors(from).iter().map(|&to| to as usize);
                let inner = next.filter(|to| component.contains(to));
                let (low, high) =
                    inner.fold((from, from), |(low, high), to| (low.min(to), high.max(to)));
                allowance -= (1 + from - low) as f64 * (1 + high - from) as f64;
                allowance > 0.0
            })
        })
    }

    /// A guess at the bits of the solution's denominator: the rows' totals, multiplied along the
    /// heaviest path through the components.
    pub fn denominator_bits(&self) -> f64 {
        let mut heaviest = vec![0.0f32; self.chain.states()];
        for component in self.components() {
            let mut own = 0.0;
            let mut ahead = 0.0f32;
            for state in component.clone() {
                own += f64::from(self.chain.total(state).log2_est());
                let next = self.chain.successors(state).iter();
                ahead = next.fold(ahead, |most, &to| heaviest[to as usize].max(most));
            }
            heaviest[component].fill(own as f32 + ahead);
        }
        heaviest.into_iter().fold(0.0, f32::max).into()
    }

    /// `residual -= A x` or `x A`. `times` multiplies a state's entry of x by the number in a slot.
    #[inline]
    pub(super) fn subtract_product<R: Default + AddAssign + SubAssign>(
        &self,
        side: Side,
        residual: &mut [R],
        times: impl Fn(usize, usize) -> R,
    ) {
        for (from, (total, targets)) in self.chain.rows(self.size).enumerate() {
            let terms = targets.iter().map(|&to| to as usize).zip(total + 1..);
            let inner = terms.filter(|&(to, _)| to < self.size);
            let mut own = take(&mut residual[from]);
            own -= times(from, total);
            match side {
                Side::Ahead => inner.for_each(|(to, slot)| own += times(to, slot)),
                Side::Behind => inner.for_each(|(to, slot)| residual[to] += times(from, slot)),
            }
            residual[from] += own;
        }
    }
}
