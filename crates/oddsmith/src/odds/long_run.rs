//! Where a chain spends its time in the long run.

use dashu_int::UBig;

use super::{FirstPassage, Odds};
use crate::chain::Naturals;
use crate::solve::linear::{Side, System};
use crate::{Chain, Number, Options, Precision, Result};

impl Odds {
    /// For each state, its long-run share of all turns. The target plays no part.
    ///
    /// This is the limit of the average, so it exists for periodic chains too.
    pub fn long_run(&self) -> Result<Vec<Number>> {
        let shares = self.long_run_shares()?;
        if shares.iter().all(Number::is_tight) {
            return Ok(shares);
        }
        // Each share is a product of two tight numbers, which can just miss being tight itself.
        self.with(Precision::Exact).long_run_shares()
    }

    fn long_run_shares(&self) -> Result<Vec<Number>> {
        self.look_ahead(u64::MAX)?;
        let ClosedClasses {
            states,
            cycles,
            entering,
        } = &**self
            .groundwork
            .long_run
            .get_or_init(|| ClosedClasses::of(self).into());
        let chances = entering.as_ref().map_or(Ok(vec![Number::ONE]), |passage| {
            passage.endings(self, passage.live_chain.index[self.start] as usize, states)
        })?;
        let mut shares = vec![Number::ZERO; self.chain.states()];
        // Many classes share the work that one exact answer may take.
        let options = self.options.split(cycles.iter().flatten().count());
        for ((states, cycle), chance) in states.iter().zip(cycles).zip(chances) {
            let within = cycle
                .as_ref()
                .map_or(Ok(vec![Number::ONE]), |cycle| cycle.shares(&options))?;
            for (&state, share) in states.iter().zip(within) {
                shares[state] = if chance == Number::ONE {
                    share
                } else {
                    &share * &chance
                }
                .into_chance();
            }
        }
        Ok(shares)
    }
}

/// The closed classes that a start leads to.
#[derive(Debug)]
pub(super) struct ClosedClasses {
    /// Those of each class, with the home of its cycle last.
    states: Vec<Vec<usize>>,
    /// For each class of several states.
    cycles: Vec<Option<Box<Cycle>>>,
    /// The way into them, if there are several.
    entering: Option<FirstPassage>,
}

impl ClosedClasses {
    fn of(odds: &Odds) -> Self {
        let chain = &odds.chain;
        let mut is_closed = vec![false; chain.states()];
        let mut states = odds.closed_classes(&is_closed);
        states
            .iter()
            .flatten()
            .for_each(|&state| is_closed[state] = true);
        let entering =
            (states.len() > 1).then(|| FirstPassage::new(chain, &[odds.start], &is_closed));
        let mut index = vec![0; chain.states()];
        let cycle = |class: &mut Vec<usize>| {
            (class.len() > 1).then(|| Cycle::new(chain, class, &mut index).into())
        };
        let cycles = states.iter_mut().map(cycle).collect();
        Self {
            states,
            cycles,
            entering,
        }
    }
}

/// The way from one state of a closed class, its home, and back. The stationary shares are in
/// proportion to the visits on that way.
#[derive(Debug)]
struct Cycle {
    /// Of the other states.
    system: System,
    /// The home's weight to each of those.
    leaving: Naturals,
    home_total: UBig,
}

impl Cycle {
    /// Puts `states` in the order of the system, and the home last. `index` is scratch space.
    fn new(chain: &Chain, states: &mut [usize], index: &mut [u32]) -> Self {
        let members = Vec::from_iter(states.iter().map(|&state| state as u32));
        for (&state, number) in states.iter().zip(0..) {
            index[state] = number;
        }
        let class = chain.renumbered(&members, index, 0);
        let home = class.busy_state(0, members.len(), |_| true);
        let is_home = Vec::from_iter((0..members.len()).map(|state| state == home));
        let starts = Vec::from_iter(class.row(home).map(|(to, _)| to));
        let FirstPassage { live_chain, system } = FirstPassage::new(&class, &starts, &is_home);
        let order = live_chain.states.iter().copied().chain([home as u32]);
        for (state, member) in states.iter_mut().zip(order) {
            *state = members[member as usize] as usize;
        }
        let mut leaving = Naturals::zeros(live_chain.len());
        for (to, weight) in class.row(home) {
            if let Some(to) = live_chain.index_of(to) {
                leaving.set(to, leaving.get(to) + weight);
            }
        }
        Self {
            system,
            leaving,
            home_total: class.total(home),
        }
    }

    fn shares(&self, options: &Options) -> Result<Vec<Number>> {
        let equations = &self.system.equations;
        self.system.answer(equations.whole(1), options, |solver| {
            let visits = solver.entries(Side::Behind, &self.leaving)?;
            let turns = visits.times(&equations.totals());
            Ok(turns.shares(&self.home_total).numbers())
        })
    }
}
