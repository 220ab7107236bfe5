//! Exact solutions from one factorisation modulo a prime p, by p-adic lifting (Dixon).
//!
//! Each lift yields the next base-p digit of every entry. A first run lifts until a random sum of
//! the entries reveals their denominator d. A second run solves for d times the right-hand side,
//! whose solution is whole. Every division of its residual by p is checked to leave no remainder,
//! so a residual of zero proves the solution, whatever the factors were.

use std::sync::OnceLock;

use dashu_int::ops::{BitTest, DivRemAssign};
use dashu_int::{IBig, UBig};

use super::eliminate::Factors;
use super::equations::{Demand, Equations, Side};
use super::solution::{Solution, WeightedSum};
use crate::chain::Naturals;
use crate::lazy::cached;
use crate::number::{Prime, denominator_of};
use crate::options::Meter;
use crate::{Options, Result, cost, parallel};

/// Small primes can cancel by chance in the random sum, and each miss would cost another run.
const SMALL_FACTORS: u64 = 1024 * 729 * 625 * 343 * 121 * 169 * 17 * 19;

#[derive(Debug)]
pub(super) struct Lifter {
    factors: Factors<Prime>,
    expected_lifts: f64,
}

impl Lifter {
    /// The system's lifter, if `demand` seems within the limits.
    pub fn prepare<'a>(
        kept: &'a OnceLock<Self>,
        equations: &Equations,
        demand: Demand,
        options: &Options,
    ) -> Result<&'a Self> {
        let words = equations.denominator_bits() / Prime::BITS + 1.0;
        let expected_lifts = cost::linear::lifts(words);
        let entries = demand.entries as f64;
        let lifts = expected_lifts * demand.solves as f64;
        let reading = cost::linear::reading(words, demand.entries, demand.solves);
        let bytes = 24.0 * words * entries.min(equations.size as f64);
        let growth = cost::linear::fill(kept.get().is_some() || equations.is_narrow());
        options.afford(lifts * growth * residual_work(equations) + reading, bytes)?;
        let lifter = cached(kept, || {
            for prime in Prime::descending() {
                if let Some(factors) = Factors::new(prime, equations, expected_lifts, options)? {
                    return Ok(Self {
                        factors,
                        expected_lifts,
                    });
                }
            }
            unreachable!("few primes divide a pivot")
        })?;
        options.afford(lifts * lifter.lift_work(equations) + reading, bytes)?;
        Ok(lifter)
    }

    fn lift_work(&self, equations: &Equations) -> f64 {
        self.factors.solving_work() + residual_work(equations)
    }

    pub fn solve(
        &self,
        equations: &Equations,
        side: Side,
        right: &Naturals,
        sums: Option<&[WeightedSum]>,
        options: &Options,
    ) -> Result<Solution> {
        let prime = self.factors.field;
        let mut rng = fastrand::Rng::with_seed(0);
        let mut meter = Meter::new(options, "lifting");
        let mut denominator = None::<UBig>;
        let mut lifts = 0;
        loop {
            let mut residual = Residual::new(equations, side, right);
            let mut unfed = denominator.clone().unwrap_or(UBig::ONE);
            let mixture: Vec<u32> = (0..equations.size).map(|_| rng.u32(1..)).collect();
            let mut mixed = UBig::ZERO;
            let mut modulus = UBig::ONE;
            let mut collector = denominator.as_ref().map(|_| Collector::new(sums));
            // A later run should end well before the first one did.
            let mut next_look = lifts + 2;
            let missing = loop {
                let factor = &unfed % prime.value;
                unfed /= prime.value;
                let mut digits = residual.feed(factor, prime);
                self.factors.solve(side, &mut digits);
                assert!(
                    residual.take_out(equations, side, &digits, prime),
                    "the factors solve the system modulo p"
                );
                let sum = digits
                    .iter()
                    .zip(&mixture)
                    .map(|(&digit, &share)| u128::from(digit) * u128::from(share));
                mixed += &modulus * sum.sum::<u128>();
                collector
                    .iter_mut()
                    .for_each(|collector| collector.add(&digits, &modulus));
                modulus *= prime.value;
                lifts += 1;
                meter.spend(
                    self.lift_work(equations),
                    (lifts as f64 / self.expected_lifts).min(1.0),
                )?;
                if unfed.is_zero() && residual.is_zero() {
                    match (collector, denominator) {
                        (Some(collector), Some(whole)) => {
                            return Ok(Solution::Exact(collector.finish(prime), whole));
                        }
                        _ => denominator = None,
                    }
                    break UBig::ONE;
                }
                let words = modulus.bit_len() / 60;
                if words + 1 >= next_look {
                    // Looks come as often as their own quadratic cost allows.
                    let patience =
                        (cost::linear::reconstruction(words) / self.lift_work(equations)) as usize;
                    next_look = words + 2 + (4 * patience).clamp(words / 64, words / 2);
                    if let Some(missing) = denominator_of(&(&mixed % &modulus), &modulus) {
                        break missing;
                    }
                }
            };
            denominator = Some(denominator.unwrap_or(SMALL_FACTORS.into()) * missing);
        }
    }
}

fn residual_work(equations: &Equations) -> f64 {
    cost::linear::residual(
        equations.size,
        equations.chain.edges(),
        equations.chain.weights().words().is_some(),
    )
}

/// What the digits so far leave unexplained, over p to their number. Beside it, the right-hand
/// side.
enum Residual<'a> {
    Words(Vec<i128>, &'a [u64]),
    Big(Vec<IBig>, &'a Naturals),
}

impl<'a> Residual<'a> {
    fn new(equations: &Equations, side: Side, right: &'a Naturals) -> Self {
        // With every equation's weights, total and right-hand side below 2^64, and digits below
        // 2^60, all stays far within an i128.
        let fits = equations.chain.weights().words().is_some_and(|weights| {
            let mut sums = vec![0i128; equations.size];
            equations.subtract_product(side, &mut sums, |_, slot| weights[slot].into());
            // Each sum lacks its total, which is below 2^63.
            sums.iter().all(|&sum| sum < 1 << 63)
        });
        match right.words() {
            Some(words) if fits => Self::Words(vec![0; equations.size], words),
            _ => Self::Big(vec![IBig::ZERO; equations.size], right),
        }
    }

    /// Adds `factor` times the right-hand side, and returns the plain residues.
    fn feed(&mut self, factor: u64, prime: Prime) -> Vec<u64> {
        match self {
            Self::Words(values, right) => (values.iter_mut().zip(*right))
                .map(|(value, right)| {
                    *value += i128::from(*right) * i128::from(factor);
                    prime.plain_of_wide(*value)
                })
                .collect(),
            Self::Big(values, right) => (values.iter_mut().zip(right.iter()))
                .map(|(value, right)| {
                    *value += right * factor;
                    prime.plain(prime.integer(value))
                })
                .collect(),
        }
    }

    /// Subtracts what `digits` explain and divides by p. Tells whether that left no remainder.
    #[must_use]
    fn take_out(
        &mut self,
        equations: &Equations,
        side: Side,
        digits: &[u64],
        prime: Prime,
    ) -> bool {
        let chain = &equations.chain;
        match self {
            Self::Words(values, _) => {
                let weights = chain.weights().words().expect("checked when made");
                equations.subtract_product(side, values, |state, slot| {
                    (u128::from(digits[state]) * u128::from(weights[slot])) as i128
                });
                let inverse = prime.wide_inverse() as i128;
                // A product q with the inverse has q·p ≡ value modulo 2^128. If |q| ≤ 2^67, then
                // q·p fits an i128 as the value does, so they are equal.
                let mut sizes = 0;
                for value in values {
                    *value = value.wrapping_mul(inverse);
                    sizes |= *value ^ (*value >> 127);
                }
                sizes >> 67 == 0
            }
            Self::Big(values, _) => {
                equations.subtract_product(side, values, |state, slot| {
                    IBig::from(chain.weights().get(slot) * digits[state])
                });
                values
                    .iter_mut()
                    .all(|value| value.div_rem_assign(IBig::from(prime.value)).is_zero())
            }
        }
    }

    fn is_zero(&self) -> bool {
        match self {
            Self::Words(values, _) => values.iter().all(|&value| value == 0),
            Self::Big(values, _) => values.iter().all(IBig::is_zero),
        }
    }
}

/// Collects only what was asked for from the digits as they come.
enum Collector<'a> {
    Digits(Vec<Vec<u64>>),
    Sums(&'a [WeightedSum], Vec<UBig>),
}

impl<'a> Collector<'a> {
    fn new(sums: Option<&'a [WeightedSum]>) -> Self {
        sums.map_or(Self::Digits(Vec::new()), |sums| {
            Self::Sums(sums, vec![UBig::ZERO; sums.len()])
        })
    }

    fn add(&mut self, digits: &[u64], place: &UBig) {
        match self {
            Self::Digits(all) => all.push(digits.to_vec()),
            Self::Sums(sums, totals) => {
                for (sum, total) in sums.iter().zip(totals) {
                    *total += sum
                        .iter()
                        .map(|(entry, weight)| weight * digits[*entry])
                        .sum::<UBig>()
                        * place;
                }
            }
        }
    }

    fn finish(self, prime: Prime) -> Vec<UBig> {
        match self {
            Self::Sums(_, totals) => totals,
            Self::Digits(all) => parallel::map(
                (all.len() as f64).powi(2) * all[0].len() as f64,
                0..all[0].len(),
                |entry| {
                    all.iter().rev().fold(UBig::ZERO, |value, digits| {
                        value * prime.value + digits[entry]
                    })
                },
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ChainBuilder;

    #[test]
    fn a_wrong_digit_leaves_a_remainder() {
        // The one equation is `leaving · x = 3 · leaving`, in words and in big integers.
        for leaving in [UBig::from(5u8), UBig::from(5u8).pow(40)] {
            let mut builder = ChainBuilder::new(2);
            builder.weight(0, 1);
            builder.big_weight(1, leaving.clone());
            (0..2).for_each(|_| builder.end_row().unwrap());
            let equations = Equations::new(builder.finish().unwrap(), vec![0, 1]);
            let right = Naturals::from_iter([leaving * 3u8]);
            let prime = Prime::descending().next().unwrap();
            for digit in [2, 3, 4] {
                let mut residual = Residual::new(&equations, Side::Ahead, &right);
                residual.feed(1, prime);
                assert_eq!(
                    residual.take_out(&equations, Side::Ahead, &[digit], prime),
                    digit == 3
                );
            }
        }
    }
}
