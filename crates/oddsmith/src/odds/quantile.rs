//! The fewest turns that are enough with a given chance.

use std::cmp::Ordering;

use super::Odds;
use super::diffusion::Diffusion;
use crate::number::Interval;
use crate::solve::step::chebyshev::Probe;
use crate::solve::step::effort::Effort;
use crate::solve::step::mass::Mass;
use crate::solve::step::timeline::Timeline;
use crate::{Error, Fraction, Number, Precision, Result, limits};

pub(super) fn check_level(level: &Fraction) -> Result<()> {
    if level.is_negative() || *level > Fraction::ONE {
        return Err(
            Error::input(format!("the quantile {level} is not between 0 and 1"))
                .help("write 0.9 or 90%"),
        );
    }
    Ok(())
}

/// How the chance of ever finishing compares with `level`. It has bounds only if it is below 1.
pub(super) fn compare_reach(
    reach: &Number,
    level: &Fraction,
    exactly: impl FnOnce() -> Result<Number>,
) -> Result<Ordering> {
    Ok(match reach.compare(level) {
        None if *level == Fraction::ONE => Ordering::Less,
        None => exactly()?.compare(level).expect("fractions compare"),
        Some(order) => order,
    })
}

/// Whether bounds on a `chance` tell if it reaches `level`.
fn tells(chance: Interval, level: Interval) -> bool {
    chance.high < level.low || chance.low >= level.high
}

/// The least turn by which the chance of having `finished` reaches `level`, unless bounds cannot
/// tell. By the turn `short` it surely does not.
fn search(
    mut finished: impl FnMut(u64) -> Result<Interval>,
    level: Interval,
    mut short: u64,
) -> Result<Option<u64>> {
    let mut enough = None;
    while enough != Some(short + 1) {
        let turn = enough.map_or(short + short / 2 + 1, |enough| short.midpoint(enough));
        let chance = finished(turn)?;
        if !tells(chance, level) || short > limits::TURNS {
            return Ok(None);
        } else if chance.high < level.low {
            short = turn;
        } else {
            enough = Some(turn);
        }
    }
    Ok(enough)
}

impl Odds {
    /// The fewest turns within which the target is reached with a chance of at least `level`, or
    /// `None` if no number of turns is enough. The answer is always exact.
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [quantile](Self::quantile) of each of `levels`, in one pass.
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        levels.iter().try_for_each(check_level)?;
        let mut answers: Vec<_> = levels
            .iter()
            .map(|level| (level.is_zero() || self.target[self.start]).then_some(0))
            .collect();
        let Some((live_chain, start)) = self.stepping()? else {
            return Ok(answers);
        };
        let reach = self.with(Precision::Approximate).reach()?;
        // The levels that some turn is known to reach, each with a turn that is not past its
        // answer.
        let mut open = Vec::new();
        for (index, level) in levels
            .iter()
            .enumerate()
            .filter(|(_, level)| !level.is_zero())
        {
            match compare_reach(&reach, level, || self.with(Precision::Exact).reach())? {
                Ordering::Greater => open.push((level, index, 0)),
                Ordering::Equal => answers[index] = live_chain.longest_path(),
                Ordering::Less => {}
            }
        }
        open.sort();
        let mut effort = Some(Effort::Quick).filter(|_| !open.is_empty());
        let diffusion = Diffusion::new(self, live_chain, start, None);
        let mut expansion = None;
        while let Some(now) = effort {
            let mut timeline = Timeline::new(live_chain, start, now, &self.options);
            for (level, index, first) in &mut open {
                let level = Interval::of(level);
                let rise = |timeline: &mut Timeline, stop| timeline.step_up_to(level.low, stop);
                if let Some(reversible) = diffusion.wait(&mut timeline, rise)? {
                    let finished =
                        expansion.get_or_insert_with(|| reversible.finished(&self.options));
                    let chance = |turn| finished.bounds(Probe::Start, turn, |by| tells(by, level));
                    answers[*index] = search(chance, level, timeline.turn())?;
                    if answers[*index].is_some() {
                        continue;
                    }
                }
                timeline.rise_to(level.low)?;
                *first = timeline.turn().max(*first);
                answers[*index] =
                    (timeline.bounds(Mass::Finished).low >= level.high).then_some(timeline.turn());
            }
            open.retain(|&(_, index, _)| answers[index].is_none());
            if !open.is_empty()
                && let Some(perron) = self.perron(live_chain, &timeline)?
            {
                for &(level, index, first) in open.iter().filter(|open| open.2 > perron.turn) {
                    let chance = |turn| Ok(perron.finished_by(turn));
                    answers[index] = search(chance, Interval::of(level), first - 1)?;
                }
                open.retain(|&(_, index, _)| answers[index].is_none());
            }
            effort = open
                .first()
                .and_then(|(lowest, ..)| now.next(Interval::of(lowest).low));
        }
        for (level, index, first) in open {
            answers[index] = Some(self.exact_quantile(level, first)?);
        }
        Ok(answers)
    }

    /// The quantile of a level that is reached, though not before turn `first`.
    fn exact_quantile(&self, level: &Fraction, mut first: u64) -> Result<u64> {
        let exactly = self.with(Precision::Exact);
        // A tie, or nearly: only fractions can tell. Gallop past the answer, and then halve.
        let is_enough = |turns| Ok(exactly.within(turns)?.compare(level) != Some(Ordering::Less));
        let mut last = first;
        let mut gap = 1;
        while !is_enough(last)? {
            first = last + 1;
            last += gap;
            gap *= 2;
        }
        while first < last {
            let middle = first.midpoint(last);
            if is_enough(middle)? {
                last = middle
            } else {
                first = middle + 1
            }
        }
        Ok(last)
    }
}
