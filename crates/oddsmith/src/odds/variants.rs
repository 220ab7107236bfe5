//! Questions about many variants of a chain, in each of which a few states lead elsewhere.
//!
//! A guess at a variant's totals is off by the sum of its residuals over a way through the variant.
//! That way follows the chain itself up to the first redirected state, and again after each.

use dashu_int::UBig;

use super::{FirstPassage, Odds};
use crate::chain::Naturals;
use crate::number::{Float128, Interval, Real};
use crate::solve::linear::{Judged, Side};
use crate::solve::update::{Cut, Redirect, SUM_ERROR, Total, Updates};
use crate::{Fraction, Method, Number, Options, Precision, Result, cost};

/// Some states, each with the one state that it leads to instead.
pub(crate) type Variant = Vec<(usize, usize)>;

/// Bounds of which only the largest need be tight. What is made of them is judged instead.
struct Loose(Vec<Number>);

impl Judged for Loose {
    fn missing_bits(&self) -> i64 {
        0
    }
}

impl FirstPassage {
    /// Cuts its cycles, at the original states `hubs` as far as those are enough.
    pub(super) fn cut(&self, hubs: &[usize]) -> Cut {
        let live_chain = &self.live_chain;
        let hubs = hubs.iter().filter_map(|&hub| live_chain.index_of(hub));
        Cut::new(live_chain, hubs)
    }

    fn updates<'a>(&self, cut: &'a Cut, start: usize, options: &Options) -> Result<Updates<'a>> {
        let roughly = options.with(Precision::Approximate);
        let Loose(visits) = self.system.answer(self.whole(1), &roughly, |solver| {
            Ok(Loose(self.stays(solver, start)?.numbers()))
        })?;
        // The floor keeps products with residuals clear of underflow.
        let most = |visits: &Number| visits.interval().high.to_f64().max(1e-50);
        Updates::new(
            cut,
            start,
            &Vec::from_iter(visits.iter().map(most)),
            options,
        )
    }

    /// For each group of live states, tight bounds on the chance of ever being on one, if an update
    /// finds any. Its variant earns 1 on the group, and ends there.
    pub(super) fn updated_hits(
        &self,
        cut: &Cut,
        start: usize,
        groups: &[&[usize]],
        options: &Options,
    ) -> Result<Vec<Option<Number>>> {
        let ending = |&from: &usize| Redirect {
            from,
            to: self.live_chain.goal(),
            reward: 1.0,
        };
        let variants = groups
            .iter()
            .map(|group| group.iter().map(ending).collect());
        let updates = self.updates(cut, start, options)?;
        let totals = updates.totals(&Vec::from_iter(variants), options)?;
        options.log(Method::Update);
        let chance = |total: Option<Total>| {
            let chance = around(total?.value, total?.first_error);
            Some(chance.at_least_zero().into_chance()).filter(Number::is_tight)
        };
        Ok(totals.into_iter().map(chance).collect())
    }
}

impl Odds {
    /// By how much each of `variants` changes the expected steps that begin on the states that
    /// `counts` accepts. Each state that they redirect has one transition. Most cycles should pass
    /// through `hubs`.
    ///
    /// A change is given only if the variant is proven to reach the target surely, and if it leaves
    /// the new mean tight. None is if the work would be more than `anew` for each.
    pub(crate) fn changes_in_mean(
        &self,
        counts: impl Fn(usize) -> bool,
        variants: &[Variant],
        hubs: &[usize],
        anew: f64,
    ) -> Result<Vec<Option<Number>>> {
        self.look_ahead(u64::MAX)?;
        let options = &self.options.with(Precision::Approximate);
        let passage = self.passage_from_all();
        let live_chain = &passage.live_chain;
        let cut = passage.cut(hubs);
        let solves = variants.iter().map(|v| 2 * cost::update::solves(v.len()));
        let is_quicker = cut.work(solves.sum()) < anew * variants.len() as f64;
        let start = live_chain.index_of(self.start);
        let Some(start) = start.filter(|_| options.takes(Method::Update, is_quicker)) else {
            return Ok(vec![None; variants.len()]);
        };
        let counted = |(live, &state): (usize, &u32)| match counts(state as usize) {
            true => live_chain.chain.total(live),
            false => UBig::ZERO,
        };
        let right: Naturals = live_chain.states.iter().enumerate().map(counted).collect();
        let Loose(mut left) = passage.system.answer(passage.whole(1), options, |solver| {
            Ok(Loose(solver.entries(Side::Ahead, &right)?.numbers()))
        })?;
        left.push(Number::ZERO);

        // The change is the variant's total, when each redirection earns the change in what is left.
        let gains = |variant: &Variant| -> Option<Vec<(Redirect, Number)>> {
            let gain = |&(from, to): &(usize, usize)| {
                let from = live_chain.index_of(from)?;
                let to = live_chain.index[to] as usize;
                let before = live_chain.chain.successors(from)[0] as usize;
                let gain = left.get(to)? - &left[before];
                let reward = Some(gain.to_f64()).filter(|reward| reward.is_finite())?;
                Some((Redirect { from, to, reward }, gain))
            };
            variant.iter().map(gain).collect()
        };
        let gains = Vec::from_iter(variants.iter().map(gains));
        let updates = passage.updates(&cut, start, options)?;
        let totals = |reward: fn(&Redirect) -> f64| {
            let earning = |(step, _): &(Redirect, Number)| Redirect {
                reward: reward(step),
                ..*step
            };
            let variants = gains
                .iter()
                .map(|v| v.iter().flatten().map(earning).collect());
            updates.totals(&Vec::from_iter(variants), options)
        };
        let redirections = totals(|_| 1.0)?;
        let changes = totals(|step| step.reward)?;
        let longest = passage.longest_stay(options)?.to_f64();
        options.log(Method::Update);
        let change = |variant: usize| {
            let misses = gains[variant].as_ref()?.iter().map(|(step, gain)| {
                let miss = (gain - &around(step.reward, 0.0)).abs();
                miss.interval().high.to_f64()
            });
            let miss = misses.fold(f64::LEAST, f64::max);
            let total = changes[variant]?;
            let count = most_redirections(redirections[variant]?, longest)?;
            let error = total.first_error + count * (longest * total.residual + miss);
            let change = Some(error).filter(|error| error.is_finite());
            let change = around(total.value, change?);
            (&left[start] + &change).is_tight().then_some(change)
        };
        Ok((0..variants.len()).map(change).collect())
    }
}

/// A bound on the expected redirections from the start, given their `total` and the `longest`
/// expected stay in the chain itself. It proves that the variant ends.
///
/// Let W be the most that any state expects in the first t steps. Then it expects at most
/// (1 + W) · longest of those steps, so W ≤ 2 · max|x| + (1 + W) · longest · residual, for any t.
fn most_redirections(total: Total, longest: f64) -> Option<f64> {
    let slack = longest * total.residual;
    (slack < 0.25).then(|| (total.value + total.first_error) / (1.0 - slack))
}

/// Bounds around a finite `value`, for an `error` that was itself rounded a few times.
fn around(value: f64, error: f64) -> Number {
    let error = Interval::around(Float128::from_f64(error.abs()), SUM_ERROR);
    let error = error.high.to_fraction();
    let middle = Fraction::from_f64(value);
    Number::Bounds(&middle - &error, &middle + &error)
}
