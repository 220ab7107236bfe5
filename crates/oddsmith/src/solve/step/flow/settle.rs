//! Hands a flow over to [`Leaps`].

use super::{Chances, Flow};
use crate::chain::Passage;
use crate::number::{Real, Span, Wide};
use crate::solve::step::layer::Cell;
use crate::solve::step::leaps::Leaps;
use crate::solve::step::timeline::Part;

/// One rounding each for a state's quotient, the distance and the middle of the two ends, and the
/// product of that middle with the chance of being alive.
const FACTOR_ROUNDINGS: f64 = 4.0;
/// Quotients that are truly equal differ by twice the error of a round and a quotient. These further
/// roundings allow for chances that are themselves rounded. They decide only when to settle: the
/// bound uses the distance that was found.
const SLACK_ROUNDINGS: f64 = 24.0;

impl<R: Real + Cell<R>> Flow<R> {
    /// The same flow from here on as powers of its whole matrix.
    pub fn as_leaps(&self, passage: &Passage) -> Leaps {
        let states = passage.len();
        let row = |from: usize| {
            let mut row = vec![Wide::ZERO; states + 2];
            let chances = passage.chain.chances(from).into_iter();
            chances.for_each(|(to, chance)| row[to] = Span::of(&chance).low);
            row
        };
        let alive = self.chances.now[..states].iter().map(|&chance| Self::unscaled(chance));
        Leaps::new((0..states).map(row), alive.chain(self.ended_parts()).collect(), Wide::ROUNDOFF, self.doubt())
    }

    fn ended_parts(&self) -> [Wide; 3] {
        [Part::Finished, Part::Lost, Part::Arrived].map(|part| self.value(part))
    }

    /// The same flow from here on as a cycle of `period` live states, if so many steps shrink every
    /// chance by nearly the same factor.
    ///
    /// If `low · v ≤ vQ ≤ high · v` in every state, then applying Q again keeps that true, so each
    /// later round shrinks all chances by a factor between the two (Collatz and Wielandt).
    ///
    /// Here v is the computed chances, whose own error is already counted. The true factor of a round
    /// differs from the middle of `low` and `high` by at most half their distance, the error of
    /// stepping one round, and [`FACTOR_ROUNDINGS`].
    pub fn settled(&self, period: usize) -> Option<Leaps> {
        let mut ahead = self.may_settle.then(|| self.chances.clone())?;
        (0..period).for_each(|_| ahead.advance(&self.layer));
        let round_error = period as f64 * self.step_error;
        let [low, high] = self.factors(&ahead, 2.0 * round_error + SLACK_ROUNDINGS * R::ROUNDOFF)?;
        // The middle of the two is within half their distance of any factor between them.
        let (factor, spread) = ((low + high) * Wide::power_of_two(-1), (high.minus(low) / low).to_f64() / 2.0);

        ahead.clone_from(&self.chances);
        let turn = |_| {
            let alive =
                ahead.now[ahead.live.clone()].iter().fold(Wide::ZERO, |sum, &chance| sum + Self::unscaled(chance));
            let [arrives, is_lost] = self.ends.each_ref().map(|end| {
                let term = |&(from, chance): &(u32, R)| Self::unscaled(ahead.now[from as usize]) * chance.to_wide();
                end.iter().map(term).fold(Wide::ZERO, |sum, term| sum + term)
            });
            ahead.advance(&self.layer);
            [alive, arrives, is_lost]
        };
        let mut doubt = self.doubt();
        // A turn of the cycle was stepped for up to a round, and summed over the states. Each sum of
        // live chances enters one quotient above and the next below, so only the last one counts.
        doubt.relative += round_error + self.layer.rows() as f64 * Wide::ROUNDOFF;
        // The thousandth is for the three roundings of `spread` itself.
        let error = spread * 1.001 + round_error + FACTOR_ROUNDINGS * R::ROUNDOFF;
        Some(Leaps::cycle(&Vec::from_iter((0..period).map(turn)), (factor, error), self.ended_parts(), doubt))
    }

    /// The least and the greatest factor from a chance now to the same `ahead`, if they are within `tolerance`.
    fn factors(&self, ahead: &Chances<R>, tolerance: f64) -> Option<[Wide; 2]> {
        let pairs = ahead.live.clone().map(|state| (self.chances.now[state], ahead.now[state]));
        let mut range: Option<[R; 2]> = None;
        for (now, later) in pairs.filter(|&(now, later)| now > R::ZERO || later > R::ZERO) {
            let ratio = (now >= self.floor && later >= self.floor).then(|| later / now)?;
            if range.is_none_or(|[low, high]| ratio < low || ratio > high) {
                let [low, high] = range.unwrap_or([ratio; 2]);
                let [low, high] = if ratio < low { [ratio, high] } else { [low, ratio] };
                if high.to_wide().minus(low.to_wide()) > low.to_wide() * Wide::from_f64(tolerance) {
                    return None;
                }
                range = Some([low, high]);
            }
        }
        range.map(|range| range.map(R::to_wide))
    }
}
