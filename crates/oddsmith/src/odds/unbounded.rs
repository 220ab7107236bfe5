//! Questions about the whole way to the target, however long it takes.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{Sign, UBig};

use super::{Odds, Way};
use crate::chain::graph::{predecessors, search};
use crate::number::Wide;
use crate::solve::linear::{Demand, Side, Solver, Sum, Values};
use crate::{Error, Fraction, Number, Options, Precision, Result};

impl Way {
    /// Answers a question that gives one number.
    fn number(
        &self,
        demand: Demand,
        options: &Options,
        question: impl Fn(&Solver) -> Result<Number>,
    ) -> Result<Number> {
        Ok(self.system().answer(demand, options, |solver| Ok(vec![question(solver)?]))?.remove(0))
    }

    /// The chance of going from `start` to `end`, the goal or lost.
    pub(super) fn chance_of(&self, start: usize, end: usize, options: &Options) -> Result<Number> {
        if !self.passage.leaks_from(start) {
            return Ok(if end == self.passage.goal() { Number::ONE } else { Number::ZERO });
        }
        let exits = self.passage.exits(end);
        self.number(Demand::ONE_NUMBER, options, |solver| solver.entry(&exits, start)).map(Number::into_chance)
    }

    /// The expected turns on each live state.
    fn stays(&self, solver: &Solver, start: usize) -> Result<Values> {
        Ok(solver.entries(Side::Behind, &self.system().unit(start))?.times(&self.system().totals()))
    }

    /// The same, by whichever method.
    pub(super) fn visits(&self, start: usize, options: &Options) -> Result<Vec<Number>> {
        self.system().answer(self.whole(1), options, |solver| Ok(self.stays(solver, start)?.numbers()))
    }

    /// A bound on the expected turns among the live states, from any of them.
    pub(super) fn longest_stay(&self, options: &Options) -> Result<Wide> {
        let most = |solver: &Solver| Ok(solver.entries(Side::Ahead, &self.system().totals())?.greatest());
        Ok(self.number(Demand::ONE_NUMBER, &options.with(Precision::Approximate), most)?.span().high)
    }

    /// For each group of original states, the chance that the way from `start` ends in it.
    pub(super) fn endings(&self, odds: &Odds, start: usize, groups: &[Vec<usize>]) -> Result<Vec<Number>> {
        if groups.len() == 1 {
            return Ok(vec![self.chance_of(start, self.passage.goal(), &odds.options)?]);
        }
        let (mut group_of, mut sums) = (vec![None; odds.chain.states()], vec![Sum::new(); groups.len()]);
        for (group, states) in groups.iter().enumerate() {
            states.iter().for_each(|&state| group_of[state] = Some(group));
        }
        for (live, &state) in self.passage.states.iter().enumerate() {
            for (to, weight) in odds.chain.row(state as usize) {
                group_of[to].iter().for_each(|&group| sums[group].push((live, weight.clone())));
            }
        }
        let (system, demand) = (self.system(), Demand { solves: 1, entries: groups.len() });
        let chances =
            system.answer(demand, &odds.options, |s| Ok(s.sums(Side::Behind, &system.unit(start), &sums)?.numbers()));
        Ok(chances?.into_iter().map(Number::into_chance).collect())
    }

    pub(super) fn whole(&self, solves: usize) -> Demand {
        Demand { solves, entries: self.passage.len() + 1 }
    }

    /// Puts the live states' numbers in their places among `all`.
    fn scatter(&self, numbers: Vec<Number>, mut all: Vec<Number>) -> Vec<Number> {
        self.passage.states.iter().zip(numbers).for_each(|(&state, number)| all[state as usize] = number);
        all
    }
}

impl Odds {
    /// The chance of ever reaching the target.
    pub fn reach(&self) -> Result<Number> {
        let Some((way, start)) = self.underway()? else { return Ok(self.arrived_at_once()) };
        way.chance_of(start, way.passage.goal(), &self.options)
    }

    /// The chance of never reaching the target. Unlike `1 - reach`, its bounds stay tight when small.
    pub fn miss(&self) -> Result<Number> {
        let Some((way, start)) = self.underway()? else { return Ok(&Number::ONE - &self.arrived_at_once()) };
        way.chance_of(start, way.passage.lost(), &self.options)
    }

    /// Each state of the target, with the chance that it is the first of them to be reached.
    pub fn endings(&self) -> Result<Vec<(usize, Number)>> {
        let states = || (0..self.chain.states()).filter(|&state| self.target[state]);
        let chances = match self.underway()? {
            Some((way, start)) => way.endings(self, start, &Vec::from_iter(states().map(|state| vec![state])))?,
            None => states().map(|state| if state == self.start { Number::ONE } else { Number::ZERO }).collect(),
        };
        Ok(states().zip(chances).collect())
    }

    /// Answers a question whose answer is 0 on the target, and infinite if that may be missed.
    fn if_sure(&self, question: impl FnOnce(&Way, usize) -> Result<Number>) -> Result<Number> {
        match self.underway()? {
            _ if !self.is_sure()? => Ok(Number::Infinite),
            Some((way, start)) => question(way, start),
            None => Ok(Number::ZERO),
        }
    }

    /// The expected number of turns: infinite if the target may be missed.
    pub fn mean(&self) -> Result<Number> {
        self.if_sure(|way, start| {
            way.number(Demand::ONE_NUMBER, &self.options, |solver| solver.entry(&way.system().totals(), start))
        })
    }

    /// The expected number of turns, given that the target is reached; `None` if it never is.
    pub fn mean_if_reached(&self) -> Result<Option<Number>> {
        if self.is_sure()? { self.mean().map(Some) } else { self.turns_if_reached(|_| true) }
    }

    /// The same, counting only the turns that begin on some states.
    pub(crate) fn turns_if_reached(&self, counts: impl Fn(usize) -> bool) -> Result<Option<Number>> {
        let Some((way, start)) = self.underway()? else { return Ok(self.target[self.start].then_some(Number::ZERO)) };
        let counted: Vec<UBig> = way.passage.states.iter().map(|&state| counts(state as usize).into()).collect();
        let exits = way.passage.exits(way.passage.goal());
        // A turn counts as far as the target is still reached after it.
        let mean = way.number(way.whole(2), &self.options, |solver| {
            let reach = solver.entries(Side::Ahead, &exits)?;
            Ok(&way.stays(solver, start)?.times(&counted).dot(&reach) / &reach.get(start))
        });
        mean.map(Some)
    }

    /// The variance of the number of turns: infinite if the target may be missed.
    pub fn variance(&self) -> Result<Number> {
        self.if_sure(|way, start| {
            // Summing the turns left over all turns gives T(T + 1)/2.
            way.number(way.whole(2), &self.options, |solver| {
                let left = solver.entries(Side::Ahead, &way.system().totals())?;
                let (triangle, mean) = (way.stays(solver, start)?.dot(&left), left.get(start));
                Ok((&(&triangle + &triangle) - &(&mean * &(&mean + &Number::ONE))).at_least_zero())
            })
        })
    }

    /// The expected total before the target, when a turn begun on state i earns `rewards[i]`.
    /// It is infinite if the target may be missed.
    pub fn reward(&self, rewards: &[Fraction]) -> Result<Number> {
        if rewards.len() != self.chain.states() {
            return Err(Error::input(format!(
                "there are {} rewards for {} states",
                rewards.len(),
                self.chain.states()
            )));
        }
        self.if_sure(|way, start| {
            let weighted = |&state: &u32| &rewards[state as usize] * &self.chain.total(state as usize).into();
            let (weights, denominator) =
                Fraction::over_common_denominator(&Vec::from_iter(way.passage.states.iter().map(weighted)));
            let sums = [Sign::Positive, Sign::Negative].map(|sign| {
                let signed =
                    weights.iter().enumerate().filter(|(_, weight)| weight.sign() == sign && !weight.is_zero());
                signed.map(|(state, weight)| (state, weight.unsigned_abs())).collect()
            });
            way.number(Demand::ONE_NUMBER, &self.options, |solver| {
                let sums = solver.sums(Side::Behind, &way.system().unit(start), &sums)?;
                Ok(&(&sums.get(0) - &sums.get(1)) / &Fraction::from(denominator.clone()).into())
            })
        })
    }

    /// The way until the target or one of the `traps`, if there are any.
    pub(super) fn until_stuck(&self, traps: &[Vec<usize>]) -> Option<Way> {
        let mut stops = self.target.to_vec();
        traps.iter().flatten().for_each(|&state| stops[state] = true);
        (!traps.is_empty()).then(|| Way::new(&self.chain, &[self.start], &stops))
    }

    /// For each state, the expected number of turns begun on it before the target.
    /// They sum to the [mean](Self::mean), and are infinite in a trap.
    pub fn visits(&self) -> Result<Vec<Number>> {
        let traps = self.traps()?;
        let until_stuck = self.until_stuck(&traps);
        let (way, mut visits) = (until_stuck.as_ref().unwrap_or(self.way()?), vec![Number::ZERO; self.chain.states()]);
        traps.into_iter().flatten().for_each(|state| visits[state] = Number::Infinite);
        let Some(start) = way.passage.live(self.start) else { return Ok(visits) };
        Ok(way.scatter(way.visits(start, &self.options)?, visits))
    }

    /// For each state, the expected number of turns from it to the target.
    pub fn turns_left(&self) -> Result<Vec<Number>> {
        self.look_ahead(u64::MAX)?;
        let (chain, states) = (&self.chain, self.chain.states());
        let before = predecessors(chain);
        let hopeful = search(states, (0..states).filter(|&state| self.target[state]), |state| before.get(state));
        let leads_on = |state: usize| if self.target[state] { &[] } else { before.get(state) };
        let unsure = search(states, (0..states).filter(|&state| !hopeful.includes(state)), leads_on);
        let sure: Vec<usize> = (0..states).filter(|&state| !unsure.includes(state)).collect();
        let all =
            self.target.iter().map(|&is_target| if is_target { Number::ZERO } else { Number::Infinite }).collect();
        let way = Way::new(chain, &sure, &self.target);
        if way.passage.len() == 0 {
            return Ok(all);
        }
        let totals = way.system().totals();
        let left =
            way.system().answer(way.whole(1), &self.options, |s| Ok(s.entries(Side::Ahead, &totals)?.numbers()))?;
        Ok(way.scatter(left, all))
    }

    /// For each state, the expected value of `payoff` at the first state of the target to be reached.
    /// Every state must surely reach the target. Bounds are tight for the excess over the lowest payoff.
    pub(crate) fn payoffs(&self, payoff: &[Fraction]) -> Result<Vec<Number>> {
        let way = Way::new(&self.chain, &Vec::from_iter(0..self.chain.states()), &self.target);
        // Counted from the lowest, no payoff is negative.
        let lowest = payoff.iter().min().cloned().unwrap_or_default();
        let (gains, unit) =
            Fraction::over_common_denominator(&Vec::from_iter(payoff.iter().map(|value| value - &lowest)));
        let ending = |&state: &u32| {
            let ends = self.chain.row(state as usize).filter(|&(to, _)| self.target[to]);
            ends.map(|(to, weight)| weight * (&gains[to]).unsigned_abs()).sum()
        };
        let right: Vec<UBig> = way.passage.states.iter().map(ending).collect();
        let live =
            way.system().answer(way.whole(1), &self.options, |s| Ok(s.entries(Side::Ahead, &right)?.numbers()))?;
        let (unit, lowest) = (Fraction::from(unit).into(), lowest.into());
        let live = live.iter().map(|gain| &(gain / &unit) + &lowest).collect();
        Ok(way.scatter(live, payoff.iter().cloned().map(Number::Exact).collect()))
    }
}
