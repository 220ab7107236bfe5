//! The most likely number of turns.

use super::diffusion::Diffusion;
use super::{Odds, peak};
use crate::chain::LiveChain;
use crate::number::{Float128, Interval};
use crate::solve::step::effort::Effort;
use crate::solve::step::mass::Mass;
use crate::solve::step::timeline::Timeline;
use crate::{Error, Number, Options, Precision, Result, cost, unless_too_large};

/// The turns so far whose bounds leave them as candidates for the mode.
pub(super) struct Rivals {
    /// Each with its upper bound.
    turns: Vec<(u64, Float128)>,
    /// A chance that the mode is known to have.
    best: Float128,
    /// A bound on the turns whose computed chance is zero, which may be very many.
    unseen: Float128,
    /// Whether all other turns, earlier and later, are ruled out.
    is_complete: bool,
    /// Whether more effort would only find the same.
    is_utmost: bool,
}

impl Rivals {
    pub const MOST: usize = 1 << 16;

    pub fn new() -> Self {
        Self {
            turns: Vec::new(),
            best: Float128::ZERO,
            unseen: Float128::ZERO,
            is_complete: false,
            is_utmost: false,
        }
    }

    /// A chance that the mode is known to have.
    pub fn best(&self) -> Float128 {
        self.best
    }

    /// The same, once all turns that were not offered are ruled out, unless one is still unseen.
    pub fn completed(mut self) -> Option<Self> {
        self.turns.sort();
        self.is_utmost = true;
        self.is_complete = self.unseen < self.best;
        self.is_complete.then_some(self)
    }

    pub fn offer(&mut self, turn: u64, chance: Interval) {
        if chance.low > self.best {
            self.best = chance.low;
            self.turns.retain(|&(_, high)| high >= chance.low);
        }
        if chance.low.is_zero() {
            self.unseen = self.unseen.max(chance.high);
        } else if chance.high >= self.best {
            self.turns.push((turn, chance.high));
        }
    }

    /// Whether going on is of no use, when no later turn has a chance above `later`.
    /// `is_late` if all that is not being dropped must have shown by now.
    pub fn are_final(&mut self, later: Option<Float128>, is_late: bool) -> bool {
        let Some(later) = later else { return true };
        self.is_complete = later.max(self.unseen) < self.best;
        later < self.best || self.turns.len() >= Self::MOST || (is_late && self.unseen >= self.best)
    }

    /// The mode, from the `rivals` that some effort leaves. Ties go to the exact `distribution`.
    pub fn decide(
        rivals: impl Fn(Effort) -> Result<Self>,
        distribution: impl FnOnce(u64) -> Result<Vec<Number>>,
    ) -> Result<u64> {
        let mut effort = Effort::Quick;
        let left = loop {
            let left = rivals(effort)?;
            match (&left.turns[..], effort.next(left.best)) {
                (&[(turn, _)], _) if left.is_complete => return Ok(turn),
                (_, Some(next)) if !left.is_utmost => effort = next,
                _ => break left,
            }
        };
        let (true, &[(first, _), .., (last, _)]) = (left.is_complete, &left.turns[..]) else {
            return Err(Error::no_convergence(
                "the chances of all lengths are too small, or too alike, to find the likeliest",
            )
            .help("the game is very slow; its mean tells more"));
        };
        let chances = unless_too_large(distribution(last))?.ok_or_else(|| {
            let between = format!("the likeliest length is from {first} to {last} turns");
            Error::limit(between + ", and only fractions that are too long could tell which")
        })?;
        let turns = (first..=last).rev();
        Ok(turns
            .max_by_key(|&turn| chances[turn as usize].exact())
            .unwrap_or(first))
    }
}

impl Odds {
    /// The most likely number of turns, or the least of several; `None` if the target is never
    /// reached.
    pub fn mode(&self) -> Result<Option<u64>> {
        let Some((live_chain, start)) = self.stepping()? else {
            return Ok(self.target[self.start].then_some(0));
        };
        let rivals = |effort| self.likeliest_turns(live_chain, start, effort);
        Rivals::decide(rivals, |last| {
            self.with(Precision::Exact).distribution(last)
        })
        .map(Some)
    }

    fn likeliest_turns(
        &self,
        live_chain: &LiveChain,
        start: usize,
        effort: Effort,
    ) -> Result<Rivals> {
        let mut timeline = Timeline::new(live_chain, start, effort, &self.options);
        let mut rivals = Rivals::new();
        let mut weights = None;
        let mut diffusion = Some(Diffusion::new(self, live_chain, start, None));
        let mut next_look = 8;
        let mut next_try = cost::step::visits(live_chain.chain.edges());
        loop {
            timeline.step()?;
            let turn = timeline.turn();
            rivals.offer(turn, timeline.bounds(Mass::Arrived));
            if turn < next_look && !timeline.is_spent() {
                continue;
            }
            next_look = turn + 8 + turn / 64;
            // Past a peak, a solve may save stepping on until hardly anything is alive.
            let is_past = rivals
                .turns
                .last()
                .is_some_and(|&(peak, _)| turn > peak + peak / 8);
            if weights.is_none()
                && is_past
                && !timeline.has_settled()
                && timeline.side_allowance() > next_try
            {
                let options = self
                    .options
                    .with(Precision::Approximate)
                    .work_limit(timeline.side_allowance());
                weights = unless_too_large(self.arrivals_per_visit(live_chain, &options))?;
                next_try = 4.0 * timeline.side_allowance();
            }
            if rivals.are_final(
                timeline.later_arrivals(weights.as_deref()),
                timeline.is_late(),
            ) || timeline.is_spent()
            {
                return Ok(rivals);
            }
            if let Some(watch) = &diffusion
                && let Some(reversible) = watch.due(&timeline)?
            {
                match peak::likeliest_turns(reversible, &self.options)? {
                    Some(rivals) => return Ok(rivals),
                    None => diffusion = None,
                }
            }
        }
    }

    /// The weights of [`Timeline::later_arrivals`].
    fn arrivals_per_visit(
        &self,
        live_chain: &LiveChain,
        options: &Options,
    ) -> Result<Vec<Float128>> {
        let reach = self.under(options).reach()?.interval().high;
        let weight = |visits: &Number| match visits.interval().low {
            Float128::ZERO => Float128::power_of_two(5000),
            low => (reach / low).raised(),
        };
        let passage = self.passage()?;
        let place = |state: usize| passage.live_chain.index[state] as usize;
        let visits = passage.visits(place(self.start), options)?;
        let states = live_chain.states.iter();
        Ok(states
            .map(|&state| weight(&visits[place(state as usize)]))
            .collect())
    }
}
