//! Two flows that meet halfway.

use super::{Flow, STRIDE};
use crate::chain::Passage;
use crate::number::Span;
use crate::options::Meter;
use crate::solve::step::error_bound::DEEP_FLOOR;
use crate::solve::step::timeline::Part;
use crate::{Options, Result, parallel};

impl Flow<f64> {
    /// Runs back from the goal: after k steps, each state holds its chance of finishing within k.
    fn backward(passage: &Passage, floor: i64) -> Self {
        let goal = passage.goal();
        let terms = Self::terms(passage).filter(|&(_, to, _)| to <= goal).chain([(goal, goal, 1.0)]);
        Self::from_terms(passage, goal + 1, terms, goal, floor)
    }
}

/// The chance of finishing within `turns`, from a flow forward and one backward that meet halfway.
///
/// On a long board each covers only its own half, and they need no word with each other. What the
/// backward one drops counts in full, as the forward chances that it would multiply sum to at most 1.
pub(crate) fn meeting_halfway(passage: &Passage, start: usize, turns: u64, options: &Options) -> Result<Span> {
    let run = |mut flow: Flow<f64>, turns: u64| {
        let mut meter = Meter::new(options, "stepping");
        flow.chances.has_help = false;
        for turn in 1..=turns {
            flow.step();
            flow.trim(turn.is_multiple_of(STRIDE));
            meter.spend(flow.work(), (turn as f64 / turns as f64).powi(2))?;
        }
        Ok(flow)
    };
    let (ahead, behind): (Result<_>, Result<_>) = parallel::join(
        passage.chain.edges() as f64 * turns as f64 / 4.0,
        || run(Flow::new(passage, start, DEEP_FLOOR), turns / 2),
        || run(Flow::backward(passage, DEEP_FLOOR), turns - turns / 2),
    );
    let (ahead, behind) = (ahead?, behind?);
    let through = |state: usize| Flow::unscaled(ahead.chances.now[state]) * Flow::unscaled(behind.chances.now[state]);
    let chance = ahead.chances.live.clone().map(through).fold(ahead.value(Part::Finished), |sum, chance| sum + chance);
    Ok(ahead.doubt().and(behind.doubt()).bounds(chance))
}
