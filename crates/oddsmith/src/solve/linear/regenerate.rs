//! Rare events, by cutting the chain at a state that it keeps coming back to.
//!
//! A mean of 1e30 makes the system too ill-conditioned for doubles. The same system with the
//! transitions into a busy state, the home, counted as exits is not, since the home is soon
//! reached. Call that matrix B, and c the weights into the home h, so that A = B − c·eₕᵀ. By
//! Sherman and Morrison,
//!
//! ```text
//! A⁻¹ = B⁻¹ + (B⁻¹ c)(eₕᵀ B⁻¹) / q,    q = 1 − (B⁻¹ c)ₕ.
//! ```
//!
//! Here q is the chance of escaping from the home before returning to it. It is solved for as
//! such, from the true exits, so that nothing is subtracted and no term is negative.

use super::equations::{Equations, Side};
use super::refine::Refiner;
use super::solution::weighted;
use crate::chain::Naturals;
use crate::number::{Float128, Interval};
use crate::{Error, Options, Result};

/// Equations that end on each return to the home.
#[derive(Debug)]
pub(super) struct Excursions {
    home: usize,
    equations: Equations,
    refiner: Refiner,
    /// Each state's weight into the home.
    returning: Naturals,
    /// Each state's weight out of the uncut equations.
    escaping: Naturals,
}

impl Excursions {
    pub fn new(whole: &Equations) -> Self {
        let size = whole.size;
        // The last state is a start.
        let home = (whole.chain).busy_state(size - 1, size, |state| state < size);
        let equations = whole.cut_at(home);
        Self {
            home,
            refiner: Refiner::new(&equations),
            equations,
            returning: whole.weights_to(|_, to| to == home),
            escaping: whole.weights_to(|_, to| to >= size),
        }
    }

    /// Bounds on every entry of the uncut solution, to about `bits` bits of the largest.
    pub fn solve(
        &self,
        side: Side,
        right: &Naturals,
        bits: i64,
        options: &Options,
    ) -> Result<Vec<Interval>> {
        let solve = |right: &Naturals| {
            let enclosure = (self.refiner).solve(&self.equations, side, right, bits + 2, options);
            enclosure.map(|enclosure| Vec::from_iter(enclosure.entries()))
        };
        let visits = self.visits_home(bits, options)?;
        let first = solve(right)?;
        let (to_home, from_home) = match side {
            Side::Ahead => (first[self.home], solve(&self.returning)?),
            Side::Behind => {
                let weights = self.returning.iter();
                let returned =
                    (first.iter().zip(weights)).map(|(&stay, weight)| weighted(stay, &weight));
                (returned.sum(), solve(&self.equations.unit(self.home))?)
            }
        };
        let repeated = to_home * visits;
        let entries = first.into_iter().zip(from_home);
        Ok(entries
            .map(|(first, later)| first + later * repeated)
            .collect())
    }

    /// 1/q, to `bits` bits of its own, or as many as floats hold.
    fn visits_home(&self, bits: i64, options: &Options) -> Result<Interval> {
        const DEEPEST: i64 = 2400;
        let precision = Float128::power_of_two(-bits.min(110) - 2);
        let mut depth = bits + 40;
        while depth < DEEPEST {
            let escapes =
                self.refiner
                    .solve(&self.equations, Side::Ahead, &self.escaping, depth, options)?;
            let Interval { low, high } = escapes.entry(self.home);
            if !low.is_zero() && high.minus(low) <= low * precision {
                return Ok(Interval {
                    low: Float128::ONE / high,
                    high: (Float128::ONE / low).raised(),
                });
            }
            depth += (depth / 4).max(40);
        }
        Err(Error::no_convergence("the event is too rare to bound"))
    }
}
