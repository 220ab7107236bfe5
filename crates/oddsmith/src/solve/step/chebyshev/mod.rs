//! Turn t of a reversible chain in about √t steps (Carne and Varopoulos).
//!
//! For a fair walk S of t steps, Pᵗ is the mean of the Chebyshev polynomials T_|S|(P), and |S| is
//! seldom far above √t. If the live states are reversible for π, then P is self-adjoint on them in
//! the norm of π, with its spectrum in [−1, 1]. There |Tₖ| ≤ 1, and an error in step j of the
//! recurrence grows by at most k − j + 1.
//!
//! [`Reversible::new`] is the way in. Each of its [`Series`] gives a chance on any turn.

mod balance;
mod fixed;

use std::mem::swap;

use dashu_int::UBig;

use self::fixed::Chance;
use super::layer::{Cell, Layer};
use super::usual::layer_of;
use crate::chain::LiveChain;
use crate::number::{Float128, Interval, Real};
use crate::options::Meter;
use crate::{Fraction, Method, Options, Result, cost, memory};

/// Entries stay below 2 to this power, which leaves room for the sum of 15 in a row of a layer.
const ENTRY_BITS: i64 = 122;
/// Of those, the most that are left of the point. A chain with a drift needs more.
const MOST_WHOLE_BITS: i64 = 24;
/// With the limit on work, so few steps keep all errors below 1.
const MOST_STEPS: u64 = 1 << 24;
/// The halvings of the tail of S, past which roundings matter more.
const MOST_HALVINGS: f64 = 120.0;

pub(crate) struct Reversible<'a> {
    live_chain: &'a LiveChain,
    start: usize,
    /// π, which is 1 on the start.
    measure: Vec<Fraction>,
    /// Bounds on Σ π and on the least π.
    mass: Float128,
    least: Float128,
    layer: Layer<Chance>,
    /// The units by which one step may leave an entry off.
    step_error: f64,
}

impl<'a> Reversible<'a> {
    /// For a chain whose live states `start` all leads to, if they are reversible for a π that is
    /// not too uneven.
    pub fn new(live_chain: &'a LiveChain, start: usize) -> Option<Self> {
        let measure = balance::reversing_measure(live_chain, start)?;
        let sizes = Vec::from_iter(measure.iter().map(Interval::of));
        let mass = sizes.iter().copied().sum::<Interval>().high;
        let least = sizes.iter().map(|size| size.low).min()?;
        if whole_bits(mass, least) > MOST_WHOLE_BITS {
            return None;
        }
        let chain = &live_chain.chain;
        let row = |from: usize| {
            let total = chain.total(from);
            let row = chain.row(from).filter(|&(to, _)| to != live_chain.lost());
            row.map(move |(to, weight)| (from, to, Chance::ratio(&weight, &total)))
        };
        let states = 0..live_chain.len();
        let widest = states
            .clone()
            .map(|from| chain.successors(from).len())
            .max()?;
        let shape = (live_chain.len(), live_chain.lost());
        let layer = layer_of(live_chain, shape, Chance::ZERO, row, states.flat_map(row));
        Some(Self {
            live_chain,
            start,
            measure,
            mass,
            least,
            layer: layer.finish(),
            step_error: 2.0 * widest as f64 * Chance::ERROR,
        })
    }

    /// The work of a series up to about `turn`.
    pub fn work(&self, turn: f64) -> f64 {
        cost::step::chebyshev_steps(turn) * cost::step::chebyshev_step(self.layer.terms())
    }

    /// The chance of having finished. With h the chance of ever finishing, its vectors are
    /// h − Tₖ(P) h.
    pub fn finished(&'a self, options: &'a Options) -> Series<'a> {
        let first = [(self.live_chain.goal(), Chance::ONE)];
        self.series(&first, self.mass, Vec::new(), options)
    }

    /// The chance of being on the start.
    pub fn returns(&'a self, options: &'a Options) -> Series<'a> {
        self.series(
            &[(self.start, Chance::ONE)],
            Float128::ONE,
            Vec::new(),
            options,
        )
    }

    /// The chance of arriving on the next turn. With g that chance from each state, its
    /// [`Probe::Exits`] is Σ π g · Pᵗ g, over the factor beside it.
    pub fn arrivals(&'a self, options: &'a Options) -> (Series<'a>, Float128) {
        let live_chain = self.live_chain;
        let mut first = Vec::new();
        let mut flows = Vec::new();
        for (state, exit) in live_chain.exits(live_chain.goal()).iter().enumerate() {
            if !exit.is_zero() {
                let chance = Fraction::new(exit, live_chain.chain.total(state));
                first.push((state, Chance::of(&chance)));
                flows.push((state, &chance * &self.measure[state]));
            }
        }
        let mass = flows
            .iter()
            .map(|flow| Interval::of(&flow.1))
            .sum::<Interval>()
            .high;
        let weight = |(state, flow)| (state, Chance::of(&(&flow / &mass.to_fraction())));
        let weights = flows.into_iter().map(weight).collect();
        (self.series(&first, mass, weights, options), mass)
    }

    /// `mass` is at least Σ π y², for the y whose Tₖ(P) y bound its vectors.
    fn series(
        &'a self,
        first: &[(usize, Chance)],
        mass: Float128,
        exits: Vec<(usize, Chance)>,
        options: &'a Options,
    ) -> Series<'a> {
        options.log(Method::Chebyshev);
        let whole_bits = whole_bits(mass, self.least);
        let one = 1i128 << (ENTRY_BITS - whole_bits);
        let mut now = vec![0; self.live_chain.chain.states()];
        for (state, chance) in first {
            now[*state] = one.times(chance);
        }
        let mut series = Series {
            chain: self,
            whole_bits,
            before: now.clone(),
            product: vec![0; self.live_chain.len()],
            now,
            exits,
            moments: Default::default(),
            meter: Meter::new(options, "expanding"),
        };
        series.record();
        series
    }
}

/// 2 to this power exceeds by 2 any entry of a vector with Σ π y² ≤ `mass`, if no π is below
/// `least`.
fn whole_bits(mass: Float128, least: Float128) -> i64 {
    ((mass.magnitude() - least.magnitude() + 2) / 2).max(1) + 1
}

/// What is read from a vector.
#[derive(Clone, Copy)]
pub(crate) enum Probe {
    /// Its entry on the start.
    Start,
    /// A sum over the states next to the goal, with weights that add up to at most 1.
    Exits,
}

/// The vectors Tₖ(P) y, for some y of chances, as far as they have been needed.
pub(crate) struct Series<'a> {
    chain: &'a Reversible<'a>,
    /// The bits of an entry that are left of the point.
    whole_bits: i64,
    now: Vec<i128>,
    before: Vec<i128>,
    product: Vec<i128>,
    exits: Vec<(usize, Chance)>,
    /// What each probe read from each vector.
    moments: [Vec<i128>; 2],
    meter: Meter<'a>,
}

impl Series<'_> {
    /// Bounds on what `probe` reads from Pᵗ y on `turn`. They are narrowed until `is_enough`, or as
    /// far as they can be.
    pub fn bounds(
        &mut self,
        probe: Probe,
        turn: u64,
        is_enough: impl Fn(Interval) -> bool,
    ) -> Result<Interval> {
        let most = ((MOST_HALVINGS / HALVINGS_PER_SQUARE * turn as f64).sqrt() as u64)
            .min(turn)
            .min(MOST_STEPS);
        let mut steps = self.steps().max(4 * turn.isqrt() + 1).min(most);
        loop {
            self.extend(steps)?;
            self.meter
                .spend(steps as f64 * cost::step::MIXED_MOMENT, 0.0)?;
            let bounds = self.mixture(probe, turn, steps);
            if steps == most || is_enough(bounds) {
                return Ok(bounds);
            }
            steps = most.min(steps + steps / 16 + 2);
        }
    }

    fn steps(&self) -> u64 {
        self.moments[0].len() as u64 - 1
    }

    /// Tₖ₊₁ = 2 P Tₖ − Tₖ₋₁, and T₁ = P.
    fn extend(&mut self, steps: u64) -> Result<()> {
        let layer = &self.chain.layer;
        while self.steps() < steps {
            layer.apply(0..layer.rows(), &self.now, &mut self.product);
            let is_first = self.steps() == 0;
            for (entry, &product) in self.before.iter_mut().zip(&self.product) {
                *entry = if is_first {
                    product
                } else {
                    2 * product - *entry
                };
            }
            swap(&mut self.now, &mut self.before);
            self.moments.iter_mut().try_for_each(memory::keep_room)?;
            self.record();
            let work = cost::step::chebyshev_step(layer.terms());
            self.meter.spend(work, self.steps() as f64 / steps as f64)?;
        }
        Ok(())
    }

    fn record(&mut self) {
        let terms = self
            .exits
            .iter()
            .map(|(state, weight)| self.now[*state].times(weight));
        self.moments[Probe::Exits as usize].push(terms.sum());
        self.moments[Probe::Start as usize].push(self.now[self.chain.start]);
    }

    /// The mean of the moments at |S|, given that |S| is at most `steps`.
    ///
    /// All moments lie within B = 2^`whole_bits` of zero, so adding B leaves nothing to cancel, and
    /// that condition moves the mean by at most 2B times the chance that it fails.
    ///
    /// Moment k is off by at most (k + 2)² / 2 steps' errors in the norm of π, and so by √(Σ π /
    /// min π) times that in one entry. The mean of k² is at most `turn`.
    fn mixture(&self, probe: Probe, turn: u64, steps: u64) -> Interval {
        let Reversible { mass, least, .. } = *self.chain;
        let unit = self.whole_bits - ENTRY_BITS;
        let mut weight = Float128::ONE;
        let mut total = Float128::ZERO;
        let mut sum = Float128::ZERO;
        for k in (turn % 2..=steps).step_by(2) {
            let moment = self.moments[probe as usize][k as usize] + (1 << ENTRY_BITS);
            total = total + weight;
            sum = sum + weight * Float128::scaled(&(moment as u128).into(), unit);
            // The ratio of neighbouring binomials. Only 0 has no mirror image.
            let above = UBig::from((turn - k) << u32::from(k == 0));
            weight = weight * Float128::ratio(&above, &(turn + k + 2).into());
        }
        // Each of the two sums has half as many terms as steps, with three roundings for each.
        let shifted = Interval::around(sum / total, (3 * steps + 9) as f64 * Float128::ROUNDOFF);
        let bound = Float128::power_of_two(self.whole_bits);
        let uneven = (1u64 << whole_bits(mass, least)) as f64;
        let grown = (turn.isqrt() as f64 + 3.0).powi(2) / 2.0 * self.chain.step_error * uneven;
        let rounding = grown + self.exits.len() as f64 * Chance::ERROR;
        let rounding = Float128::from_f64(rounding) * Float128::power_of_two(unit);
        let error = (rounding + tail(turn, steps) * (bound + bound)).raised();
        let high = (shifted.high + error).raised();
        Interval {
            low: shifted.low.minus((bound + error).raised()),
            // `minus` is within one unit in the last place of its first term.
            high: (high.minus(bound) + high * Float128::power_of_two(-126)).raised(),
        }
    }
}

/// Just under 1 / (2 ln 2).
const HALVINGS_PER_SQUARE: f64 = 0.72;

/// A bound on the chance that a fair walk of `turn` steps ends more than `steps` from its start:
/// 2 exp(−steps² / 2 turn), by Hoeffding.
fn tail(turn: u64, steps: u64) -> Float128 {
    if steps >= turn {
        return Float128::ZERO;
    }
    let halvings = HALVINGS_PER_SQUARE * (steps as f64).powi(2) / turn as f64;
    Float128::power_of_two(1 - halvings as i64)
}
