//! The chance of ever being on each of many groups of states.

use super::{FirstPassage, Odds};
use crate::solve::linear::Side;
use crate::{Method, Number, Options, Precision, Result, cost, parallel, unless_too_large};

/// Some live states, and the place for their chance.
struct Group<'a> {
    states: Vec<usize>,
    chance: &'a mut Option<Number>,
}

impl Group<'_> {
    fn fill(groups: Vec<Self>, chances: impl IntoIterator<Item = Option<Number>>) {
        for (group, chance) in groups.into_iter().zip(chances) {
            *group.chance = chance;
        }
    }
}

impl Odds {
    /// For each group of states, the chance of ever being on one of them, up to reaching the
    /// target.
    pub fn hits(&self, groups: &[Vec<usize>]) -> Result<Vec<Number>> {
        self.hits_through(groups, &[])
    }

    /// The same, for a chain most of whose cycles pass through `hubs`.
    pub(crate) fn hits_through(
        &self,
        groups: &[Vec<usize>],
        hubs: &[usize],
    ) -> Result<Vec<Number>> {
        let traps = self.traps()?;
        let passage = self.until_stuck(&traps)?;
        // If all ways end in one trap, each of its states is sure to come.
        let fated = if !self.is_possible()? && traps.len() == 1 {
            &traps[0][..]
        } else {
            &[]
        };
        let mut chances = vec![None; groups.len()];
        let mut live = Vec::new();
        for (group, chance) in groups.iter().zip(&mut chances) {
            let states = group
                .iter()
                .map(|&state| passage.live_chain.index_of(state));
            if group.is_empty() {
                *chance = Some(Number::ZERO);
            } else if group.iter().any(|state| fated.binary_search(state).is_ok()) {
                *chance = Some(Number::ONE);
            } else if let Some(mut states) = states.collect::<Option<Vec<_>>>() {
                states.sort_unstable();
                states.dedup();
                live.push(Group { states, chance });
            }
        }
        if let Some(start) = passage.live_chain.index_of(self.start) {
            self.live_hits(passage, start, live, hubs)?;
        }

        let others = chances.iter().filter(|chance| chance.is_none()).count();
        let work = others as f64 * cost::solving_anew(self.chain.edges());
        self.options.afford(work, 0.0)?;
        let stopped = self.chain.stopped_at(&self.target);
        let options = self.options_for_each(others);
        let pairs = groups.iter().zip(chances).collect();
        parallel::map_watched(work, pairs, &options, "solving", |(group, chance)| {
            let odds = || stopped.odds().start(self.start).options(&options);
            chance.map_or_else(|| odds().target(group.iter().copied()).reach(), Ok)
        })
    }

    /// For one of so many `groups` that are each solved anew.
    fn options_for_each(&self, groups: usize) -> Options {
        self.options.split(8 * groups)
    }

    /// Finds the chances of those `groups` for which that beats solving anew.
    fn live_hits(
        &self,
        passage: &FirstPassage,
        start: usize,
        groups: Vec<Group>,
        hubs: &[usize],
    ) -> Result<()> {
        let options = &self.options;
        let cut = passage.cut(hubs);
        let updating = |groups: &[Group]| {
            let solves = |group: &Group| cost::update::solves(group.states.len());
            cut.work(groups.iter().map(solves).sum())
        };
        let may_update = options.precision != Precision::Exact
            && options.takes(Method::Update, cut.bytes() < options.memory_left());
        let (mut lone, mut others): (Vec<_>, Vec<_>) = groups
            .into_iter()
            .partition(|group| group.states.len() == 1);
        let anew = cost::solving_anew(self.chain.edges());
        let is_quicker = updating(&others) < anew * others.len() as f64
            && !self.options_for_each(others.len()).prefers_exact(anew);
        if !(may_update && options.takes(Method::Update, is_quicker)) {
            others.clear();
        }

        // The diagonal is far quicker unless its factors fill in, which only trying tells.
        let states = Vec::from_iter(lone.iter().map(|group| group.states[0]));
        let by_diagonal = |options: &Options| passage.single_hits(start, &states, options);
        let allowance = updating(&lone).max(options.exact_allowance());
        let chances = match may_update {
            true if options.takes(Method::Update, false) => None,
            true => unless_too_large(by_diagonal(&options.work_limit(allowance)))?,
            false => Some(by_diagonal(options)?),
        };
        match chances {
            Some(chances) => Group::fill(lone, chances.into_iter().map(Some)),
            None => others.append(&mut lone),
        }
        if !others.is_empty() {
            options.afford(updating(&others), 0.0)?;
            let states = Vec::from_iter(others.iter().map(|group| &group.states[..]));
            let chances = passage.updated_hits(&cut, start, &states, options)?;
            Group::fill(others, chances);
        }
        Ok(())
    }
}

impl FirstPassage {
    /// For live `states`: the visits to one are the chance of a first, times the visits once there.
    fn single_hits(
        &self,
        start: usize,
        states: &[usize],
        options: &Options,
    ) -> Result<Vec<Number>> {
        if states.is_empty() {
            return Ok(Vec::new());
        }
        let system = &self.system;
        let chances = system.answer(self.whole(states.len() + 1), options, |solver| {
            let visits = solver.entries(Side::Behind, &system.equations.unit(start))?;
            let pairs = states.iter().zip(solver.diagonal(states)?);
            Ok(Vec::from_iter(
                pairs.map(|(&state, own)| &visits.get(state) / &own),
            ))
        });
        Ok(chances?.into_iter().map(Number::into_chance).collect())
    }
}
