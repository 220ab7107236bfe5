//! Questions without a bound on the turns, all of which are linear systems.
//!
//! With W the weights among the live states and D their rows' totals, the matrix is A = D − W.
//! [`System::answer`] is the way in: it tries methods until a question's answer is good enough.
//! They are [`lift`] (exact), [`eliminate`] in wide floats, and [`refine`] around a [`rough`] solver.

mod eliminate;
mod lift;
mod refine;
mod rough;
mod values;

use std::ops::{AddAssign, SubAssign};
use std::sync::OnceLock;

use dashu_int::UBig;
use dashu_int::ops::EstimatedLog2;

use self::eliminate::{Factors, WideFloats};
use self::lift::Lifter;
use self::refine::Refiner;
pub(crate) use self::values::{Sum, Values};
use crate::chain::Chain;
use crate::chain::graph::{Components, components};
use crate::number::{Span, Wide};
use crate::{Number, Options, Precision, Result, Shortcut, unless_too_large};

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
    fn orient(self, from: usize, to: usize) -> (usize, usize) {
        if self == Self::Ahead { (from, to) } else { (to, from) }
    }
}

/// An entry of a sparse row. Solving is bound by memory, so it has no padding.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Term<V: Copy> {
    state: u32,
    value: V,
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
    pub const ONE_NUMBER: Self = Self { solves: 1, entries: 1 };
}

/// The first `size` states of a chain, every one of which leads on to a later state.
#[derive(Debug)]
pub(crate) struct System {
    chain: Chain,
    size: usize,
    components: Components,
    lifter: OnceLock<Lifter>,
    /// Set once exact solving has proved too slow to choose unasked.
    is_slow: OnceLock<()>,
    factors: OnceLock<Factors<WideFloats>>,
    refiner: OnceLock<Refiner>,
}

/// A way to solve a system, handed to a question.
pub(crate) struct Solver<'a> {
    system: &'a System,
    method: Method<'a>,
    options: &'a Options,
}

enum Method<'a> {
    Lift(&'a Lifter),
    Eliminate(&'a Factors<WideFloats>),
    /// Until the error is this many bits below the largest entry.
    Refine(&'a Refiner, i64),
}

impl Solver<'_> {
    /// Every entry of the solution.
    pub fn entries(&self, side: Side, right: &[UBig]) -> Result<Values> {
        self.solve(side, right, None)
    }

    /// Weighted sums of the solution's entries.
    pub fn sums(&self, side: Side, right: &[UBig], sums: &[Sum]) -> Result<Values> {
        self.solve(side, right, Some(sums))
    }

    /// The entries of the inverse's diagonal for some `states`.
    pub fn diagonal(&self, states: &[usize]) -> Result<Vec<Number>> {
        if let Method::Eliminate(factors) = self.method {
            let diagonal = factors.inverse_diagonal(self.options)?;
            return Ok(states.iter().map(|&state| Span::around(diagonal[state], factors.error()).into()).collect());
        }
        states.iter().map(|&state| self.entry(&self.system.unit(state), state)).collect()
    }

    /// One entry of the solution ahead.
    pub fn entry(&self, right: &[UBig], state: usize) -> Result<Number> {
        Ok(self.sums(Side::Ahead, right, &[vec![(state, UBig::ONE)]])?.get(0))
    }

    fn solve(&self, side: Side, right: &[UBig], sums: Option<&[Sum]>) -> Result<Values> {
        self.options.report("solving", 0.0)?;
        let entries = match self.method {
            Method::Lift(lifter) => return lifter.solve(self.system, side, right, sums, self.options),
            Method::Refine(refiner, bits) => refiner.solve(self.system, side, right, bits, self.options)?,
            Method::Eliminate(factors) => {
                let mut entries: Vec<Wide> = right.iter().map(|value| Wide::scaled(value, 0)).collect();
                factors.solve(side, &mut entries);
                entries.into_iter().map(|entry| Span::around(entry, factors.error())).collect()
            }
        };
        Ok(Values::bounded(entries, sums))
    }
}

/// The value in `cell`, made by `make` if there is none yet.
fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl System {
    pub fn new(chain: Chain, size: usize) -> Self {
        let components = components(&chain, size);
        let (lifter, is_slow, factors, refiner) = Default::default();
        Self { chain, size, components, lifter, is_slow, factors, refiner }
    }

    /// Each state's total: the right-hand side that counts turns.
    pub fn totals(&self) -> Vec<UBig> {
        (0..self.size).map(|state| self.chain.total(state)).collect()
    }

    /// The right-hand side that is 1 on `state` alone.
    pub fn unit(&self, state: usize) -> Vec<UBig> {
        (0..self.size).map(|other| UBig::from(other == state)).collect()
    }

    /// Answers `question` with the cheapest method whose numbers keep the promise of the precision.
    pub fn answer(
        &self,
        demand: Demand,
        options: &Options,
        question: impl Fn(&Solver) -> Result<Vec<Number>>,
    ) -> Result<Vec<Number>> {
        let ask = |method, options: &Options| question(&Solver { system: self, method, options });
        let exactly = |options: &Options| ask(Method::Lift(Lifter::prepare(self, demand, options)?), options);
        let missing_bits = |numbers: &[Number]| numbers.iter().map(Number::missing_bits).max().unwrap_or(0);
        match options.precision {
            Precision::Exact => return exactly(options),
            Precision::Auto if self.is_slow.get().is_none() => {
                match unless_too_large(exactly(&options.work_limit(options.exact_allowance())))? {
                    Some(numbers) => return Ok(numbers),
                    None if self.lifter.get().is_none() && demand.entries == 1 => _ = self.is_slow.set(()),
                    None => {}
                }
            }
            _ => {}
        }
        if options.takes(Shortcut::Refining, self.factors.get().is_none() && !self.is_narrow() && demand.solves <= 16) {
            let refiner = self.refiner.get_or_init(|| Refiner::new(self));
            // Small entries of a vector need more bits than its largest.
            let mut bits = if demand.entries == 1 { 35 } else { 52 };
            while let Some(numbers) = unless_too_large(ask(Method::Refine(refiner, bits), options))? {
                match missing_bits(&numbers) {
                    0 => return Ok(numbers),
                    _ if bits > 1100 => break,
                    missing => bits += missing.clamp(4, bits) + 4,
                }
            }
        }
        let factors = cached(&self.factors, || {
            Ok(Factors::new(WideFloats, self, 0.0, options)?.expect("positive pivots have inverses"))
        })?;
        options.afford(demand.solves as f64 * factors.solving_work(), 0.0)?;
        let numbers = ask(Method::Eliminate(factors), options)?;
        if missing_bits(&numbers) == 0 { Ok(numbers) } else { exactly(options) }
    }

    /// Whether transitions within each component stay so near that elimination is sure to be cheap.
    fn is_narrow(&self) -> bool {
        let mut rank = vec![0; self.size];
        self.components.states.members.iter().zip(0i64..).for_each(|(&state, place)| rank[state as usize] = place);
        let work = |from: usize| {
            let inner = self.chain.successors(from).iter().filter(|&&to| self.are_linked(from, to as usize));
            let steps = inner.map(|&to| rank[to as usize] - rank[from]);
            let (back, on) = steps.fold((0, 0), |(back, on), step| (step.min(back), step.max(on)));
            ((1 - back) * (1 + on)) as f64
        };
        (0..self.size).map(work).sum::<f64>() < 2e4 + 20.0 * self.chain.edges().min(25 * self.size) as f64
    }

    /// Whether the two states lead to each other.
    #[inline]
    fn are_linked(&self, from: usize, to: usize) -> bool {
        self.components.of.get(to) == Some(&self.components.of[from])
    }

    /// A guess at the bits of the solution's denominator: the rows' totals, multiplied along the
    /// heaviest path through the components.
    pub fn denominator_bits(&self) -> f64 {
        let mut heaviest = vec![0.0f64; self.components.states.len()];
        for (component, states) in self.components.states.iter().enumerate() {
            let next = states.iter().flat_map(|&state| self.chain.successors(state as usize));
            let ahead = next.filter_map(|&to| self.components.of.get(to as usize));
            let own: f64 = states.iter().map(|&state| f64::from(self.chain.total(state as usize).log2_est())).sum();
            heaviest[component] = own + ahead.fold(0.0, |most, &other| heaviest[other as usize].max(most));
        }
        heaviest.into_iter().fold(0.0, f64::max)
    }

    /// `residual -= A x` or `x A`. The closures multiply an entry of x by a row's total and by a
    /// transition's weight.
    #[inline]
    fn subtract_product<R: AddAssign + SubAssign>(
        &self,
        side: Side,
        residual: &mut [R],
        times_total: impl Fn(usize) -> R,
        times_weight: impl Fn(usize, usize) -> R,
    ) {
        for from in 0..self.size {
            residual[from] -= times_total(from);
            for (edge, &to) in self.chain.span(from).zip(self.chain.successors(from)) {
                if (to as usize) < self.size {
                    let (equation, unknown) = side.orient(from, to as usize);
                    residual[equation] += times_weight(unknown, edge);
                }
            }
        }
    }
}
