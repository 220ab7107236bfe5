//! Two propagations that meet halfway.

use super::{Propagation, TURNS_PER_TRIM};
use crate::chain::LiveChain;
use crate::number::Interval;
use crate::options::Meter;
use crate::solve::step::error_bound::DEEP_FLOOR;
use crate::solve::step::mass::Mass;
use crate::{Method, Options, Result, parallel};

impl Propagation<f64> {
    /// Runs back from the goal: after k steps, each state holds its chance of finishing within k.
    fn backward(live_chain: &LiveChain, floor: i64) -> Self {
        let goal = live_chain.goal();
        let terms = Self::terms(live_chain)
            .filter(|&(_, to, _)| to <= goal)
            .chain([(goal, goal, 1.0)]);
        Self::from_terms(live_chain, goal + 1, terms, goal, floor)
    }
}

/// The chance of finishing within `turns`, from a propagation forward and one backward that meet
/// halfway.
///
/// On a long board each covers only its own half, and they need no word with each other. What the
/// backward one drops counts in full, as the forward chances that it would multiply sum to at most
/// 1.
pub(crate) fn meeting_halfway(
    live_chain: &LiveChain,
    start: usize,
    turns: u64,
    options: &Options,
) -> Result<Interval> {
    let run = |mut propagation: Propagation<f64>, turns: u64| {
        let mut meter = Meter::new(options, "stepping");
        propagation.chances.has_help = false;
        for turn in 1..=turns {
            propagation.step();
            propagation.trim(turn.is_multiple_of(TURNS_PER_TRIM));
            meter.spend(propagation.work(), (turn as f64 / turns as f64).powi(2))?;
        }
        Ok(propagation)
    };
    let (ahead, behind): (Result<_>, Result<_>) = parallel::join(
        live_chain.chain.edges() as f64 * turns as f64 / 4.0,
        || run(Propagation::new(live_chain, start, DEEP_FLOOR), turns / 2),
        || {
            run(
                Propagation::backward(live_chain, DEEP_FLOOR),
                turns - turns / 2,
            )
        },
    );
    let ahead = ahead?;
    let behind = behind?;
    let through = |state: usize| {
        Propagation::unscaled(ahead.chances.now[state])
            * Propagation::unscaled(behind.chances.now[state])
    };
    let chance = ahead
        .chances
        .live
        .clone()
        .map(through)
        .fold(ahead.value(Mass::Finished), |sum, chance| sum + chance);
    options.log(Method::Bidirectional);
    Ok(ahead.error_bound().and(behind.error_bound()).bounds(chance))
}
