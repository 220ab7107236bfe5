//! The mean and the variance of a total whose rewards lie on transitions.
//!
//! With h the chance of ending where the total is paid, u the visits, and r a transition's reward,
//! the first moment from each state solves m = P(r·h + m), and the second from the start is
//! u·P(r²·h + 2·r·m). Gains and losses are kept apart, so that no solve subtracts.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::{FirstPassage, Odds};
use crate::chain::Naturals;
use crate::number::{Float128, Interval};
use crate::solve::linear::{Balance, Side, Solution, Solver};
use crate::{Fraction, Number, Result};

/// A total of rewards along the way, which is paid if the way ends on certain states.
#[derive(Clone, Debug)]
pub struct Payoff {
    /// For each state, whether it is one of those. They belong to the target.
    pub is_paid: Vec<bool>,
    /// The different rewards.
    pub rewards: Vec<Fraction>,
    /// The index of each transition's reward, state by state in the order of their successors.
    pub by_transition: Vec<u32>,
}

impl Odds {
    /// The mean of what is paid, given that the target is reached; `None` if it never is. Each state
    /// of the target must belong to one of the `payoffs`, and the start to none.
    pub fn mean_paid(&self, payoffs: &[Payoff]) -> Result<Option<Number>> {
        if let [payoff] = payoffs
            && self.is_sure()?
        {
            return self.reward(&self.mean_rewards(payoff)).map(Some);
        }
        let moments = self.moments(payoffs, false)?;
        Ok(moments.map(|(total, reach)| &total / &reach))
    }

    /// Its variance, on the same terms.
    pub fn variance_paid(&self, payoffs: &[Payoff]) -> Result<Option<Number>> {
        let moments = self.moments(payoffs, true)?;
        Ok(moments.map(|(spread, reach)| (&spread / &(&reach * &reach)).at_least_zero()))
    }

    /// What a turn from each state earns on average.
    pub fn mean_rewards(&self, payoff: &Payoff) -> Vec<Fraction> {
        let (rewards, unit) = Fraction::over_common_denominator(&payoff.rewards);
        let mut indexes = payoff.by_transition.iter();
        let mean = |state| {
            let terms = self.chain.row(state).zip(&mut indexes);
            let earned: IBig = terms
                .map(|((_, weight), &index)| &rewards[index as usize] * weight)
                .sum();
            match earned.is_zero() {
                true => Fraction::ZERO,
                false => Fraction::new(earned, self.chain.total(state) * &unit),
            }
        };
        (0..self.chain.states()).map(mean).collect()
    }

    /// The mean times the chance of reaching the target, or the variance times its square. Beside
    /// it, that chance.
    fn moments(&self, payoffs: &[Payoff], is_variance: bool) -> Result<Option<(Number, Number)>> {
        let Some((passage, start)) = self.underway()? else {
            return Ok(None);
        };
        let is_sure = !passage.live_chain.leaks();
        let demand = passage.whole(if is_variance { 3 } else { 2 });
        let balances = passage.system.answer(demand, &self.options, |solver| {
            let visits = solver.entries(Side::Behind, &passage.system.equations.unit(start))?;
            let mut sums = Sums::default();
            for payoff in payoffs {
                let (rewards, unit) = Fraction::over_common_denominator(&payoff.rewards);
                let paid = Paid {
                    odds: self,
                    passage,
                    solver,
                    payoff,
                    rewards,
                };
                let reach = (!is_sure || payoffs.len() > 1)
                    .then(|| paid.reach())
                    .transpose()?;
                sums.reach
                    .push(reach.as_ref().map_or(Number::ONE, |reach| reach.get(start)));
                paid.add_moments(&visits, reach.as_ref(), &unit, is_variance, &mut sums)?;
            }
            Ok(sums.balances(is_sure, is_variance))
        })?;
        Ok(Some((balances[0].net(), balances[1].gains.clone())))
    }
}

/// The terms of the chance of being paid, and of both moments by their signs.
#[derive(Default)]
struct Sums {
    reach: Vec<Number>,
    first: [Vec<Number>; 2],
    second: [Vec<Number>; 2],
}

impl Sums {
    fn balances(self, is_sure: bool, is_variance: bool) -> Vec<Balance> {
        let sum = |terms: Vec<Number>| terms.into_iter().sum::<Number>();
        let reach = if is_sure {
            Number::ONE
        } else {
            sum(self.reach)
        };
        let [mut gains, mut losses] = self.first.map(sum);
        if is_variance {
            let [more, less] = self.second.map(|terms| &sum(terms) * &reach);
            let mixed = &gains * &losses;
            losses = sum(vec![less, &gains * &gains, &losses * &losses]);
            gains = sum(vec![more, mixed.clone(), mixed]);
        }
        let reach = Balance {
            gains: reach,
            losses: Number::ZERO,
        };
        vec![Balance { gains, losses }, reach]
    }
}

/// One payoff, with its rewards as whole numbers.
struct Paid<'a> {
    odds: &'a Odds,
    passage: &'a FirstPassage,
    solver: &'a Solver<'a>,
    payoff: &'a Payoff,
    rewards: Vec<IBig>,
}

impl Paid<'_> {
    fn reach(&self) -> Result<Solution> {
        let states = self.passage.live_chain.states.iter();
        let exits = states.map(|&state| {
            self.odds
                .chain
                .weight_to(state as usize, |to| self.payoff.is_paid[to])
        });
        self.solver.entries(Side::Ahead, &exits.collect())
    }

    fn add_moments(
        &self,
        visits: &Solution,
        reach: Option<&Solution>,
        unit: &UBig,
        is_variance: bool,
        sums: &mut Sums,
    ) -> Result<()> {
        let sizes = |keep: fn(&IBig) -> IBig| {
            Vec::from_iter(
                self.rewards
                    .iter()
                    .map(|reward| keep(reward).max(IBig::ZERO).unsigned_abs()),
            )
        };
        let by_sign = [sizes(IBig::clone), sizes(|reward| -reward)];
        let signs = || (0..2).filter(|&sign| by_sign[sign].iter().any(|size| !size.is_zero()));
        let total = |terms: &Solution, factor: Fraction| &visits.dot(terms) * &factor.into();
        for sign in signs() {
            let earned = self.onward(&by_sign[sign], reach, true);
            sums.first[sign].push(total(&earned, Fraction::new(1, unit.clone())));
            if is_variance {
                let ahead = self.solve(earned)?;
                for other in signs() {
                    let mixed = self.onward(&by_sign[other], Some(&ahead), false);
                    sums.second[sign ^ other].push(total(&mixed, Fraction::new(2, unit.sqr())));
                }
            }
        }
        if is_variance {
            let squares = self.onward(&sizes(|reward| reward * reward), reach, true);
            sums.second[0].push(total(&squares, Fraction::new(1, unit.sqr())));
        }
        Ok(())
    }

    /// For each live state, the sum over its transitions of the weight, the reward's `size`, and the
    /// next state's value. That is 1 without `values`, and where it `is_paid` and the payoff is.
    fn onward(&self, sizes: &[UBig], values: Option<&Solution>, is_paid: bool) -> Solution {
        let live_chain = &self.passage.live_chain;
        let terms = |&state: &u32| {
            let indexes = &self.payoff.by_transition[self.odds.chain.edges_of(state as usize)];
            let row = self.odds.chain.row(state as usize).zip(indexes);
            row.filter_map(|((to, weight), &index)| {
                let next = live_chain.index_of(to);
                let counts = next.is_some() || (is_paid && self.payoff.is_paid[to]);
                let size = Some(&sizes[index as usize]).filter(|size| counts && !size.is_zero())?;
                Some((next, weight * size))
            })
        };
        let rows = live_chain.states.iter().map(terms);
        match values {
            None => Solution::Exact(
                rows.map(|row| row.map(|(_, weight)| weight).sum())
                    .collect(),
                UBig::ONE,
            ),
            Some(Solution::Exact(values, whole)) => {
                let term = |(next, weight): (Option<usize>, UBig)| {
                    next.map_or(whole, |next| &values[next]) * weight
                };
                Solution::Exact(rows.map(|row| row.map(term).sum()).collect(), whole.clone())
            }
            Some(Solution::Bounds(values)) => {
                let term = |(next, weight): (Option<usize>, UBig)| {
                    next.map_or(Interval::ONE, |next| values[next])
                        * Interval::ratio(&weight, &UBig::ONE)
                };
                Solution::Bounds(rows.map(|row| row.map(term).sum()).collect())
            }
        }
    }

    /// The solution ahead. It grows with the right-hand side, so bounds on that give bounds on it.
    fn solve(&self, right: Solution) -> Result<Solution> {
        let solve = |right: Naturals| self.solver.entries(Side::Ahead, &right);
        let bounds = match right {
            Solution::Exact(right, whole) => {
                return Ok(solve(right.into_iter().collect())?.over(&whole));
            }
            Solution::Bounds(bounds) => bounds,
        };
        let largest = bounds
            .iter()
            .map(|bounds| bounds.high)
            .max()
            .unwrap_or(Float128::ZERO);
        let bits = if largest.is_zero() {
            0
        } else {
            (120 - largest.magnitude()).max(0)
        };
        let scaled = |end: Float128| (end * Float128::power_of_two(bits)).floor();
        let low = solve(bounds.iter().map(|bounds| scaled(bounds.low)).collect())?;
        let high = solve(
            bounds
                .iter()
                .map(|bounds| scaled(bounds.high.raised()) + 1u8)
                .collect(),
        )?;
        let ends = low.intervals().into_iter().zip(high.intervals());
        let ends = ends.map(|(low, high)| Interval {
            low: low.low,
            high: high.high,
        });
        Ok(Solution::Bounds(ends.collect()).over(&(UBig::ONE << bits as usize)))
    }
}
