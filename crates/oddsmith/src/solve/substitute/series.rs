//! A component that mixes quickly, by Gauss–Seidel sweeps and bounds on all later ones.
//!
//! Let a sweep multiply by G, and let the first turn the gains into b and the exits into e. The
//! values are Σ Gʲb, and since the component is left for sure, Σ Gʲe = 1. Suppose that Gᵏb lies
//! between l and u times Gᵏe. G has no negative entry, so every later term does too, and the rest
//! of the series lies between l and u times Gᵏ⁺¹1. The two meet as fast as the component mixes,
//! however seldom it is left, and nothing is subtracted.

use super::{Component, Exits, moderate_or_zero};
use crate::chain::graph::Groups;
use crate::cost;
use crate::number::Real;

/// The latest terms for one state.
#[derive(Clone, Copy, Default)]
struct Terms {
    /// Of Gᵏb.
    gain: f64,
    /// Of Gᵏe.
    exit: f64,
    /// Of Gᵏ⁺¹1.
    alive: f64,
}

#[derive(Default)]
pub(super) struct Series {
    /// Each state's chances within the component.
    rows: Groups<(u32, f64)>,
    terms: Vec<Terms>,
    /// Each state's gains so far.
    sums: Vec<f64>,
    /// The most roundings that one sweep adds to each state's terms.
    depths: Vec<f64>,
    gain_roundings: f64,
}

/// What the latest terms tell of the rest.
struct Tail {
    /// l.
    least_ratio: f64,
    /// The most by which u in its place would raise any value, relatively.
    spread: f64,
}

impl Series {
    fn sweep(&mut self) {
        for (state, row) in self.rows.iter().enumerate() {
            let mut sum = Terms::default();
            for &(to, chance) in row {
                sum.add(chance, self.terms[to as usize]);
            }
            self.terms[state] = sum;
        }
    }

    /// Adds the latest terms to the sums, unless one is extreme.
    fn accumulate(&mut self) -> Option<Tail> {
        let mut least_ratio = f64::INFINITY;
        let mut most_ratio = 0f64;
        let mut least_sum = f64::INFINITY;
        let mut most_alive = 0f64;
        for (terms, sum) in self.terms.iter().zip(&mut self.sums) {
            *sum += terms.gain;
            // 0/0 suits any ratio, and both `min` and `max` pass over it.
            let ratio = moderate_or_zero(terms.gain)? / moderate_or_zero(terms.exit)?;
            least_ratio = least_ratio.min(ratio);
            most_ratio = most_ratio.max(ratio);
            least_sum = least_sum.min(*sum);
            most_alive = most_alive.max(moderate_or_zero(terms.alive)?);
        }
        let least_ratio = moderate_or_zero(least_ratio)?;
        let spread = match most_ratio - least_ratio {
            0.0 => 0.0,
            gap => gap / (least_sum / most_alive + least_ratio),
        };
        Some(Tail {
            least_ratio,
            spread,
        })
    }
}

impl Terms {
    #[inline]
    fn add(&mut self, chance: f64, onward: Self) {
        self.gain += chance * onward.gain;
        self.exit += chance * onward.exit;
        self.alive += chance * onward.alive;
    }
}

impl Component for Series {
    fn reset(&mut self, _: usize) {
        self.rows.clear();
        self.terms.clear();
        self.depths.clear();
        self.gain_roundings = 0.0;
    }

    #[inline]
    fn add(&mut self, to: usize, chance: f64) {
        self.rows.members.push((to as u32, chance));
    }

    /// Makes the first sweep over the row in hand.
    #[inline]
    fn end_row(&mut self, exits: &Exits) -> Option<()> {
        let unswept = Terms {
            alive: 1.0,
            ..Terms::default()
        };
        self.rows.push([]);
        let row = self.rows.get(self.terms.len());
        let mut sum = Terms {
            gain: exits.gain.value,
            exit: exits.weight,
            alive: 0.0,
        };
        let mut depth = 0f64;
        for &(to, chance) in row {
            sum.add(chance, *self.terms.get(to as usize).unwrap_or(&unswept));
            depth = depth.max(*self.depths.get(to as usize).unwrap_or(&0.0));
        }
        // A term has a product beside its share of a sum of weights. The chance of a row's only
        // transition is just 1, which leaves the sum with the gain.
        let is_forced = row.len() == 1 && exits.weight == 0.0;
        let own = if is_forced {
            1.0
        } else {
            exits.roundings + 1.0
        };
        self.terms.push(sum);
        self.depths.push(depth + own);
        self.gain_roundings = self.gain_roundings.max(exits.gain.roundings);
        Some(())
    }

    fn solve(&mut self) -> Option<(impl Iterator<Item = f64>, f64)> {
        let depth = self.depths.iter().copied().fold(0.0, f64::max);
        self.sums.clear();
        self.sums.resize(self.terms.len(), 0.0);
        for sweeps in 1..=cost::linear::SERIES_SWEEPS {
            let tail = self.accumulate()?;
            // A value's tail is a product of three terms, and its sum has a term for each sweep.
            // Four more cover joining them, and the roundings in the spread itself.
            let roundings = f64::from(sweeps) * (3.0 * depth + 1.0) + 4.0;
            // More sweeps could only add more roundings than they take from the spread.
            let spread = tail.spread / f64::ROUNDOFF;
            if spread <= 4.0 * depth {
                for (sum, terms) in self.sums.iter_mut().zip(&self.terms) {
                    *sum = moderate_or_zero(*sum + tail.least_ratio * terms.alive)?;
                }
                let values = self.sums.iter().copied();
                return Some((values, self.gain_roundings + roundings + spread));
            }
            self.sweep();
        }
        None
    }
}
