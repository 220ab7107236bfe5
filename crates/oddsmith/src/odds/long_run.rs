//! Where a chain spends its time in the long run.

use dashu_int::UBig;

use super::{FirstPassage, Odds};
use crate::solve::linear::{Demand, Side, System};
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
            passage.endings(self, 0, states)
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
    /// The home's weight to each of those, and last to itself.
    leaving: Vec<UBig>,
}

impl Cycle {
    /// Moves the home to the end of `states`. `index` is scratch space.
    fn new(chain: &Chain, states: &mut [usize], index: &mut [u32]) -> Self {
        let size = states.len() - 1;
        let home = chain.busy_state(states[0], states.len(), |_| true);
        let place = states
            .binary_search(&home)
            .expect("a closed class is never left");
        states[place..].rotate_left(1);
        states
            .iter()
            .zip(0..)
            .for_each(|(&state, number)| index[state] = number);
        let others: Vec<u32> = states[..size].iter().map(|&state| state as u32).collect();
        let mut leaving = vec![UBig::ZERO; size + 1];
        chain
            .row(home)
            .for_each(|(to, weight)| leaving[index[to] as usize] += weight);
        Self {
            system: System::new(chain.renumbered(&others, index, 1), size),
            leaving,
        }
    }

    fn shares(&self, options: &Options) -> Result<Vec<Number>> {
        let Self { system, leaving } = self;
        system.answer(
            Demand {
                solves: 1,
                entries: leaving.len(),
            },
            options,
            |solver| {
                let visits = solver
                    .entries(Side::Behind, &leaving[..leaving.len() - 1])?
                    .times(&system.equations.totals());
                Ok(visits.shares(&leaving.iter().sum()).numbers())
            },
        )
    }
}
