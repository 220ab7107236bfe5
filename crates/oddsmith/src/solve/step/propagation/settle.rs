//! Hands a propagation over to [`MatrixPowers`].

use super::{Propagation, StateVector};
use crate::chain::LiveChain;
use crate::number::{Float128, Interval, Real};
use crate::solve::step::layer::Cell;
use crate::solve::step::mass::Mass;
use crate::solve::step::powers::MatrixPowers;

/// One rounding each for a state's quotient, the distance and the middle of the two ends, and the
/// product of that middle with the chance of being alive.
const FACTOR_ROUNDINGS: f64 = 4.0;
/// Quotients that are truly equal differ by twice the error of a round and a quotient. These
/// further roundings allow for chances that are themselves rounded. They decide only when to
/// settle: the bound uses the distance that was found.
const SLACK_ROUNDINGS: f64 = 24.0;

/// Where a propagation stood when it settled.
pub(crate) struct Settled {
    pub turn: u64,
    /// Each live state's chance, by the paths that were followed.
    pub chances: Vec<Interval>,
    /// A bound on the chance of all other paths.
    pub dropped: Float128,
    pub finished: Interval,
}

impl<R: Real + Cell<R>> Propagation<R> {
    /// The same propagation from here on as powers of its whole matrix.
    pub fn as_powers(&self, live_chain: &LiveChain) -> MatrixPowers {
        let states = live_chain.len();
        let row = |from: usize| {
            let mut row = vec![Float128::ZERO; states + 2];
            let chances = live_chain.chain.chances(from).into_iter();
            chances.for_each(|(to, chance)| row[to] = Interval::of(&chance).low);
            row
        };
        let alive = self.chances.now[..states]
            .iter()
            .map(|&chance| Self::unscaled(chance));
        MatrixPowers::new(
            (0..states).map(row),
            alive.chain(self.ended_parts()).collect(),
            Float128::ROUNDOFF,
            self.error_bound(),
        )
    }

    /// Where it stands, for one that has settled.
    pub fn standing(&self) -> Settled {
        let error_bound = self.error_bound();
        let chance = |&chance: &R| {
            let chance = Self::unscaled(chance);
            Interval {
                low: error_bound.bounds(chance).low,
                ..Interval::around(chance, error_bound.relative)
            }
        };
        Settled {
            turn: self.turns as u64,
            chances: self.chances.now.iter().map(chance).collect(),
            dropped: error_bound.bounds(Float128::ZERO).high,
            finished: error_bound.bounds(self.value(Mass::Finished)),
        }
    }

    fn ended_parts(&self) -> [Float128; 3] {
        [Mass::Finished, Mass::Lost, Mass::Arrived].map(|part| self.value(part))
    }

    /// The same propagation from here on as a cycle of `period` live states, if so many steps
    /// shrink every chance by nearly the same factor.
    ///
    /// If `low · v ≤ vQ ≤ high · v` in every state, then applying Q again keeps that true, so each
    /// later round shrinks all chances by a factor between the two (Collatz and Wielandt).
    ///
    /// Here v is the computed chances, whose own error is already counted. The true factor of a
    /// round differs from the middle of `low` and `high` by at most half their distance, the error
    /// of stepping one round, and [`FACTOR_ROUNDINGS`].
    pub fn settled(&self, period: usize) -> Option<MatrixPowers> {
        let mut ahead = self.may_settle.then(|| self.chances.clone())?;
        (0..period).for_each(|_| ahead.advance(&self.layer));
        let round_error = period as f64 * self.step_error;
        let [low, high] =
            self.factors(&ahead, 2.0 * round_error + SLACK_ROUNDINGS * R::ROUNDOFF)?;
        // The middle of the two is within half their distance of any factor between them.
        let factor = (low + high) * Float128::power_of_two(-1);
        let spread = (high.minus(low) / low).to_f64() / 2.0;

        ahead.clone_from(&self.chances);
        let turn = |_| {
            let alive = ahead.now[ahead.live.clone()]
                .iter()
                .fold(Float128::ZERO, |sum, &chance| sum + Self::unscaled(chance));
            let [arrives, is_lost] = self.ends.each_ref().map(|end| {
                let term = |&(from, chance): &(u32, R)| {
                    Self::unscaled(ahead.now[from as usize]) * chance.to_float128()
                };
                end.iter()
                    .map(term)
                    .fold(Float128::ZERO, |sum, term| sum + term)
            });
            ahead.advance(&self.layer);
            [alive, arrives, is_lost]
        };
        let mut error_bound = self.error_bound();
        // A turn of the cycle was stepped for up to a round, and summed over the states. Each sum
        // of live chances enters one quotient above and the next below, so only the last one
        // counts.
        error_bound.relative += round_error + self.layer.rows() as f64 * Float128::ROUNDOFF;
        // The thousandth is for the three roundings of `spread` itself.
        let error = spread * 1.001 + round_error + FACTOR_ROUNDINGS * R::ROUNDOFF;
        Some(MatrixPowers::cycle(
            &Vec::from_iter((0..period).map(turn)),
            (factor, error),
            self.ended_parts(),
            error_bound,
        ))
    }

    /// The least and the greatest factor from a chance now to the same `ahead`, if they are within
    /// `tolerance`.
    fn factors(&self, ahead: &StateVector<R>, tolerance: f64) -> Option<[Float128; 2]> {
        let pairs = ahead
            .live
            .clone()
            .map(|state| (self.chances.now[state], ahead.now[state]));
        let mut range: Option<[R; 2]> = None;
        for (now, later) in pairs.filter(|&(now, later)| now > R::ZERO || later > R::ZERO) {
            let ratio = (now >= self.floor && later >= self.floor).then(|| later / now)?;
            if range.is_none_or(|[low, high]| ratio < low || ratio > high) {
                let [low, high] = range.unwrap_or([ratio; 2]);
                let [low, high] = if ratio < low {
                    [ratio, high]
                } else {
                    [low, ratio]
                };
                if high.to_float128().minus(low.to_float128())
                    > low.to_float128() * Float128::from_f64(tolerance)
                {
                    return None;
                }
                range = Some([low, high]);
            }
        }
        range.map(|range| range.map(R::to_float128))
    }
}
