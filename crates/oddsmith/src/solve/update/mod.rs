//! Many variants of one chain, in each of which a few states lead elsewhere (Woodbury).
//!
//! [`Updates::totals`] is the way in. Off those states, a variant's solution obeys the chain's own
//! equations. So it is N c, for the chain's inverse N and some c on those states alone. A
//! [`censored`] inverse applies N roughly, and the [`capacitance`] system gives c. The proof is the
//! variant's residual, with every rounding counted.

mod capacitance;
mod censored;

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use ndarray::Array1;

use self::capacitance::Capacitance;
pub(crate) use self::censored::Cut;
use self::censored::{Censored, LANES, Lanes, Source};
use crate::number::Real;
use crate::{Options, Result, parallel};

/// More than the relative error of a sum of sizes in doubles, even over the most states.
pub(crate) const SUM_ERROR: f64 = 1e-6;
/// No entry of a solution that is accepted is larger.
const LARGEST: f64 = 1e30;
/// So this is more than underflow can hide in one residual.
const UNDERFLOW: f64 = 1e-250;

/// A live state that leads to `to` alone, in place of its own row, and earns `reward`.
#[derive(Clone, Copy)]
pub(crate) struct Redirect {
    pub from: usize,
    pub to: usize,
    pub reward: f64,
}

/// A guess x at a variant's total rewards from each state, and bounds on its residual r.
#[derive(Clone, Copy)]
pub(crate) struct Total {
    /// x at the start.
    pub value: f64,
    /// Σ|r| over a way from the start in the chain itself, on average.
    pub first_error: f64,
    /// The greatest |r|.
    pub residual: f64,
}

pub(crate) struct Updates<'a> {
    cut: &'a Cut,
    censored: Censored<'a>,
    start: usize,
    /// By place, upper bounds on the expected visits from the start.
    visits: Vec<f64>,
}

impl<'a> Updates<'a> {
    pub fn new(cut: &'a Cut, start: usize, visits: &[f64], options: &Options) -> Result<Self> {
        options.afford(cut.work(0), cut.bytes())?;
        let mut by_place = vec![0.0; visits.len()];
        for (&place, &visits) in cut.places.iter().zip(visits) {
            by_place[place as usize] = visits;
        }
        Ok(Self {
            cut,
            censored: Censored::new(cut, options)?,
            start: cut.places[start] as usize,
            visits: by_place,
        })
    }

    /// The total of each variant, unless doubles overflow on it. None names a state twice.
    pub fn totals(
        &self,
        variants: &[Vec<Redirect>],
        options: &Options,
    ) -> Result<Vec<Option<Total>>> {
        let work = self.cut.work(variants.len());
        let batches = variants.chunks(LANES).collect();
        let totals = parallel::map_watched(work, batches, options, "updating", |batch| {
            Ok(self.batch(batch))
        })?;
        Ok(totals.concat())
    }

    fn batch(&self, variants: &[Vec<Redirect>]) -> Vec<Option<Total>> {
        let placed = |redirect: &Redirect| Redirect {
            from: self.cut.places[redirect.from] as usize,
            to: self.cut.places[redirect.to] as usize,
            ..*redirect
        };
        let variants = Vec::from_iter(
            variants
                .iter()
                .map(|variant| Vec::from_iter(variant.iter().map(placed))),
        );
        let rewards = |variant: &Vec<Redirect>| variant.iter().map(|step| step.reward).collect();
        let mut systems = Vec::from_iter(variants.iter().map(rewards).map(Capacitance::new));
        let mut x = self.cut.zeros();
        while systems.iter().any(Capacitance::is_open) {
            let residuals = systems.iter().map(|system| &system.residual);
            self.censored.solve(&sources(&variants, residuals), &mut x);
            for (lane, (system, variant)) in systems.iter_mut().zip(&variants).enumerate() {
                let product = |step: &Redirect| x[step.from][lane] - x[step.to][lane];
                if system.is_open() {
                    system.advance(variant.iter().map(product).collect());
                }
            }
        }
        let solutions = systems.iter().map(|system| &system.solution);
        self.censored.solve(&sources(&variants, solutions), &mut x);

        let mut redirected = Vec::new();
        for (lane, variant) in variants.iter().enumerate() {
            for step in variant {
                let drop = x[step.from][lane] - x[step.to][lane];
                let rounding = 2.0 * f64::ROUNDOFF * drop.abs();
                redirected.push((step.from, lane, (step.reward - drop).abs() + rounding));
            }
        }
        redirected.sort_by_key(|source| source.0);
        let totals = dispatch!(Level::new(), _ => self.check(&x, &redirected));
        totals[..variants.len()].to_vec()
    }

    /// Bounds the residuals of `x`, given those of the states that are `redirected`.
    ///
    /// Any other's is Σ p (x′ − x) over its transitions. A term has three roundings in p and two of
    /// its own, and one for each sum after it.
    #[inline(always)]
    fn check(&self, x: &[Lanes], mut redirected: &[Source]) -> [Option<Total>; LANES] {
        let chain = &self.cut.chain;
        let chances = chain.rough_chances();
        let [mut largest, mut first_error, mut worst] = [[0.0; LANES]; 3];
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        for (from, visits) in self.visits.iter().enumerate() {
            let own = x[from];
            let [mut sum, mut size] = [[0.0; LANES]; 2];
            for (to, chance) in self.cut.row(chances, from) {
                let next = x[to];
                for lane in 0..LANES {
                    let term = chance * (next[lane] - own[lane]);
                    sum[lane] += term;
                    size[lane] += term.abs();
                }
            }
            let error = (chain.successors(from).len() + 5) as f64 * f64::ROUNDOFF;
            let mut residual: Lanes = from_fn(|lane| sum[lane].abs() + error * size[lane]);
            while let [(place, lane, bound), rest @ ..] = redirected
                && *place == from
            {
                residual[*lane] = *bound;
                redirected = rest;
            }
            for lane in 0..LANES {
                first_error[lane] += visits * (residual[lane] + UNDERFLOW);
                worst[lane] = greater(worst[lane], residual[lane]);
                largest[lane] = greater(largest[lane], own[lane].abs());
            }
        }
        from_fn(|lane| {
            (first_error[lane].is_finite() && largest[lane] < LARGEST).then(|| Total {
                value: x[self.start][lane],
                first_error: first_error[lane] * (1.0 + SUM_ERROR),
                residual: (worst[lane] + UNDERFLOW) * (1.0 + SUM_ERROR),
            })
        })
    }
}

/// The right-hand sides that have `values` on the states that each variant redirects.
fn sources<'a>(
    variants: &[Vec<Redirect>],
    values: impl Iterator<Item = &'a Array1<f64>>,
) -> Vec<Source> {
    let mut sources = Vec::new();
    for (lane, (variant, values)) in variants.iter().zip(values).enumerate() {
        let pairs = variant.iter().zip(values);
        sources.extend(pairs.map(|(step, &value)| (step.from, lane, value)));
    }
    sources.sort_by_key(|source| source.0);
    sources
}
