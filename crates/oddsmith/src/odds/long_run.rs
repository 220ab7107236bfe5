//! Where a chain spends its time in the long run.

use dashu_int::UBig;

use super::{Odds, Way};
use crate::number::Real;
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
        let mut is_closed = vec![false; self.chain.states()];
        let classes = self.closed_classes(&is_closed);
        classes.iter().flatten().for_each(|&state| is_closed[state] = true);
        let way = (classes.len() > 1).then(|| Way::new(&self.chain, &[self.start], &is_closed));
        let chances = way.map_or(Ok(vec![Number::ONE]), |way| way.endings(self, 0, &classes))?;
        let (mut shares, mut index) = (vec![Number::ZERO; self.chain.states()], vec![0; self.chain.states()]);
        // Many classes share the work that one exact answer may take.
        let options = self.options.split(classes.iter().filter(|states| states.len() > 1).count());
        for (mut states, chance) in classes.into_iter().zip(chances) {
            let within = stationary(&self.chain, &mut states, &mut index, &options)?;
            for (state, share) in states.into_iter().zip(within) {
                shares[state] = if chance == Number::ONE { share } else { &share * &chance }.into_chance();
            }
        }
        Ok(shares)
    }
}

/// The stationary shares of a closed class, whose `states` it reorders: they are in proportion to
/// the visits between two visits to any one state. `index` is scratch space.
fn stationary(chain: &Chain, states: &mut [usize], index: &mut [u32], options: &Options) -> Result<Vec<Number>> {
    let size = states.len() - 1;
    if size == 0 {
        return Ok(vec![Number::ONE]);
    }
    let home = busy_state(chain, states);
    let place = states.binary_search(&home).expect("a closed class is never left");
    states[place..].rotate_left(1);
    states.iter().zip(0..).for_each(|(&state, number)| index[state] = number);
    let others: Vec<u32> = states[..size].iter().map(|&state| state as u32).collect();
    let system = System::new(chain.renumbered(&others, index, 1), size);
    let mut leaving = vec![UBig::ZERO; size + 1];
    chain.row(home).for_each(|(to, weight)| leaving[index[to] as usize] += weight);
    system.answer(Demand { solves: 1, entries: size + 1 }, options, |solver| {
        let visits = solver.entries(Side::Behind, &leaving[..size])?.times(&system.totals());
        Ok(visits.shares(&chain.total(home)).numbers())
    })
}

/// Where a seeded walk ends. Any state gives the right answer, but one that is seldom visited
/// makes the system ill-conditioned, and so slower to solve.
fn busy_state(chain: &Chain, states: &[usize]) -> usize {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..4 * states.len()).fold(states[0], |state, _| {
        let (total, mut draw) = (chain.total(state), rng.f64());
        let chosen = chain.row(state).find(|(_, weight)| {
            draw -= f64::ratio(weight, &total);
            draw < 0.0
        });
        chosen.map_or(state, |(to, _)| to)
    })
}
