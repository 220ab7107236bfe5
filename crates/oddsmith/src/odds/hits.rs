//! The chance of ever being on each of many groups of states.

use super::{Odds, Way};
use crate::solve::linear::Side;
use crate::{Number, Result, parallel};

impl Odds {
    /// For each group of states, the chance of ever being on one of them, up to reaching the target.
    pub fn hits(&self, groups: &[Vec<usize>]) -> Result<Vec<Number>> {
        let traps = self.traps()?;
        let until_stuck = self.until_stuck(&traps);
        let way = until_stuck.as_ref().unwrap_or(self.way()?);
        // If all ways end in one trap, each of its states is sure to come.
        let fated = if !self.is_possible()? && traps.len() == 1 { &traps[0][..] } else { &[] };
        let (mut chances, mut lone, mut others) = (vec![Number::ZERO; groups.len()], Vec::new(), Vec::new());
        for (group, chance) in groups.iter().zip(&mut chances).filter(|(group, _)| !group.is_empty()) {
            match way.passage.live(group[0]) {
                Some(state) if group.len() == 1 => lone.push((state, chance)),
                _ if group.iter().any(|state| fated.binary_search(state).is_ok()) => *chance = Number::ONE,
                _ => others.push((group, chance)),
            }
        }
        let work = 500.0 * (others.len() * self.chain.edges()) as f64;
        self.options.afford(work, 0.0)?;
        let (states, places): (Vec<usize>, Vec<_>) = lone.into_iter().unzip();
        places.into_iter().zip(self.single_hits(way, &states)?).for_each(|(place, chance)| *place = chance);

        let (stopped, options) = (self.chain.stopped_at(&self.target), self.options.split(8 * others.len()));
        // A watcher that cancels here does so again in the next solve, which passes the refusal on.
        let attend = || _ = options.report("solving", 0.0);
        let solved = parallel::map_attended(work, others, attend, |(group, place)| {
            let odds = stopped.odds().start(self.start).target(group.iter().copied());
            options.report("solving", 0.0)?;
            odds.options(&options).reach().map(|chance| *place = chance)
        });
        solved.into_iter().collect::<Result<()>>().map(|()| chances)
    }

    /// For live `states`: the visits to one are the chance of a first, times the visits once there.
    fn single_hits(&self, way: &Way, states: &[usize]) -> Result<Vec<Number>> {
        let Some(start) = way.passage.live(self.start).filter(|_| !states.is_empty()) else { return Ok(Vec::new()) };
        let chances = way.system().answer(way.whole(states.len() + 1), &self.options, |solver| {
            let visits = solver.entries(Side::Behind, &way.system().unit(start))?;
            Ok(states.iter().zip(solver.diagonal(states)?).map(|(&state, own)| &visits.get(state) / &own).collect())
        });
        Ok(chances?.into_iter().map(Number::into_chance).collect())
    }
}
