//! The chance of ever being on each of many groups of states.

use super::{FirstPassage, Odds};
use crate::solve::linear::Side;
use crate::{Number, Result, cost, parallel};

impl Odds {
    /// For each group of states, the chance of ever being on one of them, up to reaching the
    /// target.
    pub fn hits(&self, groups: &[Vec<usize>]) -> Result<Vec<Number>> {
        let traps = self.traps()?;
        let passage = self.until_stuck(&traps)?;
        // If all ways end in one trap, each of its states is sure to come.
        let fated = if !self.is_possible()? && traps.len() == 1 {
            &traps[0][..]
        } else {
            &[]
        };
        let mut chances = vec![Number::ZERO; groups.len()];
        let mut lone = Vec::new();
        let mut others = Vec::new();
        for (group, chance) in groups
            .iter()
            .zip(&mut chances)
            .filter(|(group, _)| !group.is_empty())
        {
            match passage.live_chain.index_of(group[0]) {
                Some(state) if group.len() == 1 => lone.push((state, chance)),
                _ if group.iter().any(|state| fated.binary_search(state).is_ok()) => {
                    *chance = Number::ONE
                }
                _ => others.push((group, chance)),
            }
        }
        let work = others.len() as f64 * cost::solving_anew(self.chain.edges());
        self.options.afford(work, 0.0)?;
        let (states, places): (Vec<usize>, Vec<_>) = lone.into_iter().unzip();
        places
            .into_iter()
            .zip(self.single_hits(passage, &states)?)
            .for_each(|(place, chance)| *place = chance);

        let stopped = self.chain.stopped_at(&self.target);
        let options = self.options.split(8 * others.len());
        parallel::map_watched(work, others, &options, "solving", |(group, place)| {
            let odds = stopped
                .odds()
                .start(self.start)
                .target(group.iter().copied());
            odds.options(&options).reach().map(|chance| *place = chance)
        })?;
        Ok(chances)
    }

    /// For live `states`: the visits to one are the chance of a first, times the visits once there.
    fn single_hits(&self, passage: &FirstPassage, states: &[usize]) -> Result<Vec<Number>> {
        let Some(start) = passage
            .live_chain
            .index_of(self.start)
            .filter(|_| !states.is_empty())
        else {
            return Ok(Vec::new());
        };
        let chances =
            passage
                .system
                .answer(passage.whole(states.len() + 1), &self.options, |solver| {
                    let visits =
                        solver.entries(Side::Behind, &passage.system.equations.unit(start))?;
                    Ok(states
                        .iter()
                        .zip(solver.diagonal(states)?)
                        .map(|(&state, own)| &visits.get(state) / &own)
                        .collect::<Vec<_>>())
                });
        Ok(chances?.into_iter().map(Number::into_chance).collect())
    }
}
