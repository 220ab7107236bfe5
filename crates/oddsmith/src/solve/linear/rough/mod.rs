//! Rough solutions in doubles. Nothing here is trusted; [`refine`](super::refine) checks every
//! result exactly.
//!
//! A [`krylov`] method is quickest where a chain mixes well. Where it only diffuses, as on a grid,
//! its factors stay sparse, and a [`frontal`] elimination takes over.

mod frontal;
mod krylov;
mod moves;
mod plan;

use std::sync::OnceLock;

use dashu_int::UBig;

use self::frontal::Frontal;
use self::moves::Moves;
use self::plan::Plan;
use super::{Side, System, cached};
use crate::number::Real;
use crate::options::Meter;
use crate::{Options, Result, Shortcut, limits};

#[derive(Debug)]
pub(super) struct Rough {
    /// The state at each place, in an order in which most moves lead to an earlier place.
    order: Vec<u32>,
    moves: Moves,
    plan: OnceLock<Plan>,
    factors: OnceLock<Frontal>,
}

impl Rough {
    /// `leaving` is each state's weight to other states.
    pub fn new(system: &System, leaving: &[UBig]) -> Self {
        let order = system.components.finishing_order.clone();
        let (place_of, mut moves) = (scattered(&order, 0u32..), Moves::default());
        for from in order.iter().map(|&state| state as usize) {
            let row = system.chain.row(from).filter(|&(to, _)| to != from);
            moves.push(row.map(|(to, weight)| (place_of.get(to).copied(), f64::ratio(&weight, &leaving[from]))));
        }
        Self { order, moves, plan: OnceLock::new(), factors: OnceLock::new() }
    }

    /// A solution whose residual is about `tolerance` times `right`, or the best found before
    /// progress stalled.
    pub fn solve(&self, side: Side, right: &[f64], tolerance: f64, options: &Options) -> Result<Vec<f64>> {
        let right: Vec<f64> = self.order.iter().map(|&state| right[state as usize]).collect();
        let plan = || self.plan.get_or_init(|| Plan::new(&self.moves));
        // The first rounds often gain nothing. Planning costs some tens of them, and a question
        // takes several times the rounds that are spent by the time that they look slow.
        let gives_up = |rounds: f64, digits: f64| {
            let is_slow = digits < 0.15 * (rounds - 16.0);
            let is_cheap =
                || plan().work < 8.0 * rounds * 2.0 * self.moves.on(side).work() && plan().bytes < limits::MEMORY / 2.0;
            options.takes(Shortcut::Fronts, is_slow && is_cheap())
        };
        let iterate =
            || krylov::solve(self.moves.on(side), &right, tolerance, gives_up, &mut Meter::new(options, "iterating"));
        if self.factors.get().is_none()
            && let Some(x) = iterate()?
        {
            return Ok(scattered(&self.order, x));
        }
        let mut meter = Meter::new(options, "eliminating");
        let factors = cached(&self.factors, || {
            options.afford(plan().work, plan().bytes)?;
            Frontal::new(&self.moves, plan(), &mut meter)
        })?;
        meter.spend(factors.work(), 0.0)?;
        Ok(scattered(&self.order, factors.solve(side, &right)))
    }
}

/// Puts each of `values` where `order` says.
fn scattered<T: Copy + Default>(order: &[u32], values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut result = vec![T::default(); order.len()];
    order.iter().zip(values).for_each(|(&index, value)| result[index as usize] = value);
    result
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let pairs = a_chunks.iter().zip(b_chunks);
    let lanes = pairs.fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `target += factor · source`.
fn add(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}
