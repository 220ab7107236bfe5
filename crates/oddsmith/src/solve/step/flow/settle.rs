//! Hands a flow over to [`Leaps`].

use super::{Chances, Flow};
use crate::chain::Passage;
use crate::number::{Real, Span, Wide};
use crate::solve::step::layer::Cell;
use crate::solve::step::leaps::Leaps;
use crate::solve::step::timeline::Part;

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
    pub fn settled(&self, period: usize) -> Option<Leaps> {
        let mut ahead = self.may_settle.then(|| self.chances.clone())?;
        (0..period).for_each(|_| ahead.advance(&self.layer));
        let round_error = period as f64 * self.step_error;
        let [low, high] = self.factors(&ahead, 2.0 * round_error + 24.0 * R::ROUNDOFF)?;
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
        doubt.relative += round_error + 3.0 * self.layer.rows() as f64 * Wide::ROUNDOFF;
        let error = spread * 1.001 + round_error + 4.0 * R::ROUNDOFF;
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
