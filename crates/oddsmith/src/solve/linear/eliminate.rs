//! Sparse elimination, modulo a prime or in wide floats.
//!
//! States are removed one by one, component by component, cheapest first (Markowitz). A pivot is
//! the sum of what leaves its state, so nothing is ever subtracted (Grassmann, Taksar and Heyman).
//! The result is A = (I − L) P (I − U) in each component, and the untouched weights between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::Debug;
use std::mem::take;
use std::sync::OnceLock;

use dashu_int::UBig;

use super::{Side, System, Term};
use crate::chain::graph::Groups;
use crate::number::{Prime, Real, Wide};
use crate::options::Meter;
use crate::{Options, Result, parallel};

/// The arithmetic of an elimination.
pub(super) trait Field: Copy + Debug {
    type Value: Copy + Debug;
    const ZERO: Self::Value;
    /// The work of a product and a sum while solving.
    const WORK: f64;

    fn weight(self, weight: &UBig) -> Self::Value;
    fn add(self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn mul(self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn invert(self, a: Self::Value) -> Option<Self::Value>;

    /// `sum + Σ term · x[term.state]`.
    fn dot(self, sum: Self::Value, terms: &[Term<Self::Value>], x: &[Self::Value]) -> Self::Value {
        terms.iter().fold(sum, |sum, term| self.add(sum, self.mul(term.value, x[term.state as usize])))
    }
}

impl Field for Prime {
    type Value = u64;
    const ZERO: u64 = 0;
    const WORK: f64 = 0.8;

    fn weight(self, weight: &UBig) -> u64 {
        self.natural(weight)
    }

    fn add(self, a: u64, b: u64) -> u64 {
        self.add(a, b)
    }

    fn mul(self, a: u64, b: u64) -> u64 {
        self.mul(a, b)
    }

    fn invert(self, a: u64) -> Option<u64> {
        self.invert(a)
    }

    #[inline]
    fn dot(self, sum: u64, terms: &[Term<u64>], x: &[u64]) -> u64 {
        terms.chunks(Prime::TERMS).fold(sum, |sum, terms| {
            let products = terms.iter().map(|term| u128::from(term.value) * u128::from(x[term.state as usize]));
            self.add(sum, self.reduce(products.sum()))
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct WideFloats;

impl Field for WideFloats {
    type Value = Wide;
    const ZERO: Wide = Wide::ZERO;
    const WORK: f64 = Wide::WORK;

    fn weight(self, weight: &UBig) -> Wide {
        Wide::scaled(weight, 0)
    }

    fn add(self, a: Wide, b: Wide) -> Wide {
        a + b
    }

    fn mul(self, a: Wide, b: Wide) -> Wide {
        a * b
    }

    fn invert(self, a: Wide) -> Option<Wide> {
        Some(Wide::ONE / a)
    }
}

type Row<F> = Vec<Term<<F as Field>::Value>>;

/// For each pivot in turn: its terms in other components, in earlier pivots and in later ones.
type Triangles<V> = [Groups<Term<V>>; 3];

#[derive(Debug)]
pub(super) struct Factors<F: Field> {
    pub field: F,
    /// The pivots of each component, in order, each with its inverse.
    pivots: Groups<Term<F::Value>>,
    ahead: Triangles<F::Value>,
    behind: OnceLock<Triangles<F::Value>>,
    operations: f64,
}

impl<F: Field> Factors<F> {
    /// Factors `system`, or gives `None` if a pivot vanishes. The work of `solves` solves with the
    /// factors counts toward the limit.
    pub fn new(field: F, system: &System, solves: f64, options: &Options) -> Result<Option<Self>> {
        let mut factors = Self {
            field,
            pivots: Groups::default(),
            ahead: Default::default(),
            behind: OnceLock::new(),
            operations: (system.size + system.chain.edges()) as f64,
        };
        let (mut rest, mut meter) = (Remainder::new(field, system.size), Meter::new(options, "eliminating"));
        let mut pivots = Vec::new();
        for states in system.components.states.iter() {
            rest.load(system, states);
            while let Some(state) = rest.cheapest() {
                let (terms, operations) = (rest.terms, rest.operations);
                let Some((inverse, upper)) = rest.eliminate(state) else { return Ok(None) };
                let across =
                    system.chain.row(state).filter(|&(to, _)| to < system.size && !system.are_linked(state, to));
                let [across_terms, lower_terms, upper_terms] = &mut factors.ahead;
                across_terms.push(across.map(|(to, weight)| Term { state: to as u32, value: field.weight(&weight) }));
                lower_terms.push(take(&mut rest.lower[state]));
                upper_terms.push(upper);
                pivots.push(Term { state: state as u32, value: inverse });
                if rest.terms >> 16 != terms >> 16 {
                    options.afford(0.0, (3 * rest.terms * size_of::<Term<F::Value>>()) as f64)?;
                }
                let solving = solves * (rest.terms - terms) as f64 * F::WORK;
                let work = 300.0 + (rest.operations - operations) as f64 * (1.0 + F::WORK / 2.0) + solving;
                meter.spend(work, (lower_terms.len() as f64 / system.size as f64).powi(16))?;
            }
            factors.pivots.push(pivots.drain(..));
        }
        factors.operations += rest.operations as f64;
        Ok(Some(factors))
    }

    /// The work of one [`Self::solve`].
    pub fn solving_work(&self) -> f64 {
        (self.ahead.iter().map(|terms| terms.members.len()).sum::<usize>() + 12 * self.pivots.members.len()) as f64
            * F::WORK
    }

    /// Turns a right-hand side into the solution.
    pub fn solve(&self, side: Side, x: &mut [F::Value]) {
        let [across, earlier, later] = match side {
            Side::Ahead => &self.ahead,
            Side::Behind => self.behind.get_or_init(|| self.transposed()),
        };
        let (field, pivots, count) = (self.field, &self.pivots.members, self.pivots.len());
        for component in (0..count).map(|index| if side == Side::Ahead { index } else { count - 1 - index }) {
            let places = self.pivots.offsets[component] as usize..self.pivots.offsets[component + 1] as usize;
            for place in places.clone() {
                let state = pivots[place].state as usize;
                x[state] = field.dot(field.dot(x[state], across.get(place), x), earlier.get(place), x);
            }
            for place in places.rev() {
                let Term { state, value: inverse } = pivots[place];
                x[state as usize] = field.dot(field.mul(x[state as usize], inverse), later.get(place), x);
            }
        }
    }

    fn transposed(&self) -> Triangles<F::Value> {
        let pivots = &self.pivots.members;
        let mut place_of = vec![0; pivots.len()];
        pivots.iter().enumerate().for_each(|(place, pivot)| place_of[pivot.state as usize] = place);
        let ([across, lower, upper], place_of) = (&self.ahead, &place_of);
        [across, upper, lower].map(|rows| {
            Groups::sort(pivots.len(), || {
                rows.iter().zip(pivots).flat_map(|(row, &Term { state, .. })| {
                    row.iter().map(move |term| (place_of[term.state as usize], Term { state, value: term.value }))
                })
            })
        })
    }
}

impl Factors<WideFloats> {
    /// The relative error of every entry of a solution, however ill-conditioned the system.
    ///
    /// By the matrix-forest theorem, each entry of the inverse is a quotient of sums of products
    /// that take at most one weight from each row. So changing the weights of c rows by a relative ε
    /// changes it by at most 2cε (O'Cinneide), and removing a state with r successors changes the
    /// rows of its predecessors by r + 4 roundings. With the sums of the solve itself, that is
    /// fewer than 16 roundings for each operation counted.
    pub fn error(&self) -> f64 {
        16.0 * self.operations * Wide::ROUNDOFF
    }

    /// The diagonal of the inverse Z, by state, for about the work of factoring (Takahashi).
    ///
    /// Going back through the pivots, Z = P⁻¹ + U Z on and above the diagonal and Z = Z L below it.
    /// These only ever call for Z[to, from] where the factors hold a term from → to.
    pub fn inverse_diagonal(&self, options: &Options) -> Result<Vec<Wide>> {
        let (factors, pivots) =
            ([&self.ahead[2], &self.behind.get_or_init(|| self.transposed())[2]], &self.pivots.members);
        // By state: the entries of Z that face the terms of its row of U, and of its column of L.
        let mut facing = [(); 2].map(|()| vec![Vec::<Term<Wide>>::new(); pivots.len()]);
        let (mut diagonal, mut meter) = (vec![Wide::ZERO; pivots.len()], Meter::new(options, "inverting"));
        let mut slots = [(); 2].map(|()| vec![usize::MAX; pivots.len()]);
        for (place, &Term { state: pivot, value }) in pivots.iter().enumerate().rev() {
            let lines = factors.map(|terms| terms.get(place));
            for (line, slots) in lines.iter().zip(&mut slots) {
                line.iter().enumerate().for_each(|(slot, term)| slots[term.state as usize] = slot);
            }
            // Each pair of a term of the row and one of the column is found from its earlier state.
            let pairs = |own: usize| {
                let (mut sums, other) = (lines.map(|line| vec![Wide::ZERO; line.len()]), 1 - own);
                for (slot, &Term { state, value }) in lines[own].iter().enumerate() {
                    let itself = (own == 0).then_some(Term { state, value: diagonal[state as usize] });
                    for known in facing[other][state as usize].iter().chain(&itself) {
                        let partner = slots[other][known.state as usize];
                        let Some(term) = lines[other].get(partner) else { continue };
                        sums[own][slot] = sums[own][slot] + known.value * term.value;
                        sums[other][partner] = sums[other][partner] + known.value * value;
                    }
                }
                sums
            };
            let work = 2.0 * Wide::WORK * ((lines[0].len() + 4) * (lines[1].len() + 4)) as f64;
            let (first, second) = parallel::join(work, || pairs(0), || pairs(1));
            for side in 0..2 {
                let sums = lines[side].iter().zip(first[side].iter().zip(&second[side]));
                facing[side][pivot as usize] = sums.map(|(&term, (&a, &b))| Term { value: a + b, ..term }).collect();
                lines[side].iter().for_each(|term| slots[side][term.state as usize] = usize::MAX);
            }
            let returns = lines[0].iter().zip(&facing[0][pivot as usize]);
            diagonal[pivot as usize] = returns.fold(value, |sum, (term, back)| sum + term.value * back.value);
            meter.spend(work, 0.0)?;
        }
        Ok(diagonal)
    }
}

/// The states of a component that are not yet eliminated.
struct Remainder<F: Field> {
    field: F,
    /// Each state's weights to the others, without its loop.
    rows: Vec<Row<F>>,
    /// Each state's weight to all else.
    leaks: Vec<F::Value>,
    /// The states whose rows name each state, among which some are eliminated.
    columns: Vec<Vec<u32>>,
    column_counts: Vec<u32>,
    lower: Vec<Row<F>>,
    is_eliminated: Vec<bool>,
    /// Holds each state at its present cost or less.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    queued_cost: Vec<u64>,
    /// Where each state stands in the row at hand, from 1, or else 0.
    places: Vec<u32>,
    is_matched: Vec<bool>,
    terms: usize,
    operations: usize,
}

impl<F: Field> Remainder<F> {
    fn new(field: F, size: usize) -> Self {
        Self {
            field,
            rows: vec![Vec::new(); size],
            leaks: vec![F::ZERO; size],
            columns: vec![Vec::new(); size],
            column_counts: vec![0; size],
            lower: vec![Vec::new(); size],
            is_eliminated: vec![false; size],
            queue: BinaryHeap::new(),
            queued_cost: vec![u64::MAX; size],
            places: vec![0; size],
            is_matched: Vec::new(),
            terms: 0,
            operations: 0,
        }
    }

    fn load(&mut self, system: &System, states: &[u32]) {
        for from in states.iter().map(|&state| state as usize) {
            for (to, weight) in system.chain.row(from).filter(|&(to, _)| to != from) {
                let value = self.field.weight(&weight);
                if !system.are_linked(from, to) {
                    self.leaks[from] = self.field.add(self.leaks[from], value);
                } else if let Some(place) = self.places[to].checked_sub(1) {
                    let term = &mut self.rows[from][place as usize];
                    term.value = self.field.add(term.value, value);
                } else {
                    self.link(from, Term { state: to as u32, value });
                    self.places[to] = self.rows[from].len() as u32;
                }
            }
            self.rows[from].iter().for_each(|term| self.places[term.state as usize] = 0);
        }
        states.iter().for_each(|&state| self.enqueue(state as usize));
    }

    fn link(&mut self, from: usize, term: Term<F::Value>) {
        self.rows[from].push(term);
        self.columns[term.state as usize].push(from as u32);
        self.column_counts[term.state as usize] += 1;
        self.terms += 1;
    }

    /// The most terms that eliminating `state` can add.
    fn cost(&self, state: usize) -> u64 {
        self.rows[state].len() as u64 * u64::from(self.column_counts[state])
    }

    fn enqueue(&mut self, state: usize) {
        let cost = self.cost(state);
        if cost < self.queued_cost[state] {
            self.queued_cost[state] = cost;
            self.queue.push(Reverse((cost, state as u32)));
        }
    }

    fn cheapest(&mut self) -> Option<usize> {
        loop {
            let Reverse((cost, state)) = self.queue.pop()?;
            let state = state as usize;
            if self.is_eliminated[state] || cost != self.queued_cost[state] {
                continue;
            }
            if cost == self.cost(state) {
                return Some(state);
            }
            self.queued_cost[state] = u64::MAX;
            self.enqueue(state);
        }
    }

    /// Sends all that entered `pivot` on to where it goes next. Returns the pivot's inverse and its
    /// row of U.
    fn eliminate(&mut self, pivot: usize) -> Option<(F::Value, Row<F>)> {
        let (field, mut upper) = (self.field, take(&mut self.rows[pivot]));
        let inverse = field.invert(upper.iter().fold(self.leaks[pivot], |sum, term| field.add(sum, term.value)))?;
        let leak = field.mul(self.leaks[pivot], inverse);
        for (term, place) in upper.iter_mut().zip(1..) {
            term.value = field.mul(term.value, inverse);
            self.places[term.state as usize] = place;
            self.column_counts[term.state as usize] -= 1;
        }
        self.is_eliminated[pivot] = true;
        self.operations += upper.len();
        for from in take(&mut self.columns[pivot]).into_iter().map(|from| from as usize) {
            if self.is_eliminated[from] {
                continue;
            }
            let row = &mut self.rows[from];
            let entering = row.iter().position(|term| term.state as usize == pivot).expect("the column lists it");
            let weight = row.swap_remove(entering).value;
            self.lower[from].push(Term { state: pivot as u32, value: field.mul(weight, inverse) });
            self.leaks[from] = field.add(self.leaks[from], field.mul(weight, leak));
            self.operations += row.len() + upper.len() + 1;
            self.is_matched.clear();
            self.is_matched.resize(upper.len(), false);
            for term in row {
                if let Some(place) = self.places[term.state as usize].checked_sub(1) {
                    term.value = field.add(term.value, field.mul(weight, upper[place as usize].value));
                    self.is_matched[place as usize] = true;
                }
            }
            for (place, &Term { state, value }) in upper.iter().enumerate() {
                if !self.is_matched[place] && state as usize != from {
                    self.link(from, Term { state, value: field.mul(weight, value) });
                }
            }
            self.enqueue(from);
        }
        for term in &upper {
            self.places[term.state as usize] = 0;
            self.enqueue(term.state as usize);
        }
        Some((inverse, upper))
    }
}
