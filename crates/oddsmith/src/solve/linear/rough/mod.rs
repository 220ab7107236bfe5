//! Rough solutions in doubles. Nothing here is trusted; [`refine`](super::refine) checks every
//! result exactly.
//!
//! A [`krylov`] method is quickest where a chain mixes well. Where it only diffuses, as on a grid,
//! its factors stay sparse, and a [`frontal`] elimination takes over.

mod frontal;
mod krylov;
mod moves;
mod plan;
mod vectors;

use std::sync::OnceLock;

use dashu_int::UBig;

use self::frontal::Frontal;
use self::moves::Moves;
use self::plan::Plan;
use self::vectors::scattered;
use super::equations::{Equations, Side};
use crate::lazy::cached;
use crate::number::Real;
use crate::options::Meter;
use crate::{Method, Options, Result, cost};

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
    pub fn new(equations: &Equations, leaving: &[UBig]) -> Self {
        let order = equations.components.finishing_order.clone();
        let place_of = scattered(&order, 0u32..);
        let mut moves = Moves::default();
        for from in order.iter().map(|&state| state as usize) {
            let row = equations.chain.row(from).filter(|&(to, _)| to != from);
            moves.push(row.map(|(to, weight)| {
                (
                    place_of.get(to).copied(),
                    f64::ratio(&weight, &leaving[from]),
                )
            }));
        }
        Self {
            order,
            moves,
            plan: OnceLock::new(),
            factors: OnceLock::new(),
        }
    }

    /// A solution whose residual is about `tolerance` times `right`, or the best found before
    /// progress stalled.
    pub fn solve(
        &self,
        side: Side,
        right: &[f64],
        tolerance: f64,
        options: &Options,
    ) -> Result<Vec<f64>> {
        let right: Vec<f64> = self
            .order
            .iter()
            .map(|&state| right[state as usize])
            .collect();
        let plan = || self.plan.get_or_init(|| Plan::new(&self.moves));
        let gives_up = |rounds: f64, digits: f64| {
            // Planning costs some tens of rounds, so it waits until they look slow.
            let iterating =
                cost::linear::KRYLOV_TO_COME * rounds * self.moves.on(side).round_work();
            let is_cheap = || plan().work < iterating && plan().bytes < options.memory_left() / 2.0;
            options.takes(
                Method::Multifrontal,
                cost::linear::is_krylov_slow(rounds, digits) && is_cheap(),
            )
        };
        let iterate = || {
            krylov::solve(
                self.moves.on(side),
                &right,
                tolerance,
                gives_up,
                &mut Meter::new(options, "iterating"),
            )
        };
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
        options.log(Method::Multifrontal);
        Ok(scattered(&self.order, factors.solve(side, &right)))
    }
}
