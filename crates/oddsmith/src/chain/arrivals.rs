//! The turns on which the goal can be reached at all, which only the graph can tell from zero.

use std::ops::RangeInclusive;

use dashu_int::ops::Gcd;

use super::LiveChain;
use super::graph::search;

/// The lengths of the paths from a start to the goal.
pub(crate) struct ArrivalTurns {
    shortest: u64,
    /// Any two lengths differ by a multiple of this.
    spacing: u64,
    /// Whether some path has 0, 1, ... steps, as far as paths were followed.
    followed: Vec<bool>,
    /// The length of a last part of `followed` that repeats for ever, if one was found.
    cycle: Option<u64>,
}

impl ArrivalTurns {
    /// Follows the set of states that paths can be on, until it recurs (Brent's method), `last` is
    /// passed, or so many `transitions` were taken.
    pub fn new(live_chain: &LiveChain, start: usize, last: u64, mut transitions: u64) -> Self {
        let (shortest, spacing) = shortest_and_spacing(live_chain, start);
        let mut turns = Self {
            shortest,
            spacing,
            followed: vec![false],
            cycle: None,
        };
        let mut now = vec![start as u32];
        let mut latest_turn = vec![0; live_chain.len() + 2];
        let mut saved_turn = latest_turn.clone();
        let mut saved = (0, usize::MAX);
        for turn in 1..=last {
            let mut next = Vec::with_capacity(now.len());
            for &to in now
                .iter()
                .flat_map(|&state| live_chain.chain.successors(state as usize))
            {
                transitions = transitions.saturating_sub(1);
                if std::mem::replace(&mut latest_turn[to as usize], turn) != turn {
                    next.push(to);
                }
            }
            now = next;
            turns.followed.push(latest_turn[live_chain.goal()] == turn);
            if now.len() == saved.1
                && now
                    .iter()
                    .all(|&state| saved_turn[state as usize] == saved.0)
            {
                turns.cycle = Some(turn - saved.0);
            }
            if turns.cycle.is_some() || transitions == 0 {
                break;
            }
            if turn.is_power_of_two() {
                now.iter()
                    .for_each(|&state| saved_turn[state as usize] = turn);
                saved = (turn, now.len());
            }
        }
        turns
    }

    /// Whether it is proven that no path has any of these lengths.
    pub fn excludes(&self, turns: RangeInclusive<u64>) -> bool {
        let known = self.followed.len() as u64;
        let may_arrive = |turn: u64| match self.cycle {
            _ if turn < known => self.followed[turn as usize],
            Some(cycle) => self.followed[(known - cycle + (turn - known) % cycle) as usize],
            None => true,
        };
        let first = self.shortest
            + turns
                .start()
                .saturating_sub(self.shortest)
                .next_multiple_of(self.spacing);
        // Past what was followed, one cycle shows all that can happen.
        !(first..=*turns.end())
            .step_by(self.spacing as usize)
            .take(2 * self.followed.len())
            .any(may_arrive)
    }
}

/// A path's length is its end's distance, plus how far each of its steps is from going one further.
fn shortest_and_spacing(live_chain: &LiveChain, start: usize) -> (u64, u64) {
    let chain = &live_chain.chain;
    let reached = search(chain.states(), [start], |state| chain.successors(state));
    let mut spacing = 0;
    for &from in &reached.order {
        for &to in chain
            .successors(from as usize)
            .iter()
            .filter(|&&to| to as usize != live_chain.lost())
        {
            let detour = reached.distance[from as usize] + 1 - reached.distance[to as usize];
            if detour != 0 && spacing != 1 {
                spacing = detour.gcd(spacing);
            }
        }
    }
    (
        reached.distance[live_chain.goal()].into(),
        spacing.max(1).into(),
    )
}
