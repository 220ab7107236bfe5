//! The most likely number of turns.

use super::{Odds, Way};
use crate::number::Wide;
use crate::solve::step::timeline::{Effort, Part, Timeline};
use crate::{Error, Number, Options, Precision, Result, unless_too_large};

impl Odds<'_> {
    /// The most likely number of turns, or the least of several; `None` if the target is never reached.
    pub fn mode(&self) -> Result<Option<u64>> {
        let Some((way, start)) = self.underway()? else { return Ok(self.target[self.start].then_some(0)) };
        let (mut rivals, mut effort) = (None, Some(Effort::Quick));
        while let Some(now) = effort {
            let best;
            (rivals, best) = self.likeliest_turns(way, start, now)?;
            if let Some(&[turn]) = rivals.as_deref() {
                return Ok(Some(turn));
            }
            effort = now.next(best);
        }
        let Some((&first, &last)) = rivals.as_ref().and_then(|turns| turns.first().zip(turns.last())) else {
            return Err(Error::limit("the chances of all lengths are too small, or too alike, to find the likeliest")
                .help("the game is very slow; its mean tells more"));
        };
        let chances = unless_too_large(self.distribution_under(last, &self.options.with(Precision::Exact)))?.ok_or_else(|| {
            Error::limit(format!("the likeliest length is from {first} to {last} turns, and only fractions that are too long could tell which"))
        })?;
        let best = chances.iter().filter_map(Number::exact).max();
        Ok(chances.iter().position(|chance| chance.exact() == best).map(|turn| turn as u64))
    }

    /// The turns that the bounds leave as candidates for the mode, if they are few and rule out all
    /// others; and a chance that the mode is known to have.
    fn likeliest_turns(&self, way: &Way, start: usize, effort: Effort) -> Result<(Option<Vec<u64>>, Wide)> {
        const MOST_RIVALS: usize = 1 << 16;
        let (mut timeline, mut weights) = (Timeline::new(&way.passage, start, effort, &self.options), None);
        // `unseen` bounds the turns whose computed chance is zero, which may be very many.
        let (mut best, mut unseen, mut rivals, mut next_look) = (Wide::ZERO, Wide::ZERO, Vec::new(), 8);
        let mut next_try = 4e6 + 2e3 * way.passage.chain.edges() as f64;
        loop {
            timeline.step()?;
            let (turn, chance) = (timeline.turn(), timeline.bounds(Part::Arrived));
            if chance.low > best {
                best = chance.low;
                rivals.retain(|&(_, high)| high >= best);
            }
            if chance.low.is_zero() {
                unseen = unseen.max(chance.high);
            } else if chance.high >= best {
                rivals.push((turn, chance.high));
            }
            if turn < next_look && !timeline.is_spent() {
                continue;
            }
            next_look = turn + 8 + turn / 64;
            // Past a peak, a solve may save stepping on until hardly anything is alive.
            let is_past = rivals.last().is_some_and(|&(peak, _)| turn > peak + peak / 8);
            if weights.is_none() && is_past && !timeline.has_settled() && timeline.side_allowance() > next_try {
                let options = self.options.with(Precision::Approximate).work_limit(timeline.side_allowance());
                weights = unless_too_large(self.arrivals_per_visit(way, start, &options))?;
                next_try = 4.0 * timeline.side_allowance();
            }
            match timeline.later_arrivals(weights.as_deref()) {
                Some(later) if later.max(unseen) < best => {
                    return Ok((Some(rivals.iter().map(|rival| rival.0).collect()), best));
                }
                Some(later) if later >= best && !timeline.is_spent() && rivals.len() < MOST_RIVALS => {}
                _ => return Ok((None, best)),
            }
            // What has not shown by now is being dropped, and needs more effort.
            if unseen >= best && (timeline.has_settled() || turn > 1000 * way.passage.len() as u64) {
                return Ok((None, best));
            }
        }
    }

    /// The weights of [`Timeline::later_arrivals`].
    fn arrivals_per_visit(&self, way: &Way, start: usize, options: &Options) -> Result<Vec<Wide>> {
        let reach = self.reach_under(options)?.span().high;
        let weight = |visits: &Number| match visits.span().low {
            Wide::ZERO => Wide::power_of_two(5000),
            low => (reach / low).raised(),
        };
        Ok(way.visits(start, options)?.iter().map(weight).collect())
    }
}
