//! One component, by sparse elimination without subtraction (Grassmann, Taksar and Heyman).
//!
//! Each entry of the inverse is a quotient of sums of products that take one weight from each row.
//! So k roundings in the weights of one row count as 2k in every value, and k in the gains as k.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::mem::take;
use std::ops::Range;

use super::{Exits, moderate, moderate_or_zero};
use crate::cost;

/// The rows so far, each in terms of later states alone. Its memory serves component after
/// component.
#[derive(Default)]
pub(super) struct Block {
    rows: Vec<Row>,
    /// The later states of all rows, with their chances.
    terms: Vec<(usize, f64)>,
    /// The row in hand, by state.
    weights: Vec<f64>,
    /// The states before its own at which it has a weight, and those after.
    earlier: BinaryHeap<Reverse<usize>>,
    later: Vec<usize>,
    /// Those of the elimination, which count in every value.
    roundings: f64,
    gain_roundings: f64,
    /// The products that may still be spent on fill.
    allowance: f64,
}

/// What becomes of a visit to a state, once the chain is past it and all earlier states.
struct Row {
    /// The chance that it has left the component.
    exit: f64,
    /// What it has gained. In the end, the state's value.
    gain: f64,
    terms: Range<usize>,
}

impl Row {
    /// Those that it brings to a row that leads to it: its sum of weights, a quotient, a product
    /// and another sum.
    fn roundings(&self) -> f64 {
        self.terms.len() as f64 + 4.0
    }
}

impl Block {
    /// The most states. A larger one has too many roundings, and is given up at first sight.
    pub const LARGEST: usize = 8192;

    pub fn reset(&mut self, size: usize) {
        self.rows.clear();
        self.terms.clear();
        self.weights.resize(size, 0.0);
        self.roundings = 0.0;
        self.gain_roundings = 0.0;
        self.allowance = cost::linear::BLOCK_FILL;
    }

    /// Adds to the row in hand. A loop drops out.
    #[inline]
    pub fn add(&mut self, to: usize, weight: f64) {
        match to.cmp(&self.rows.len()) {
            Ordering::Equal => return,
            _ if self.weights[to] != 0.0 => {}
            Ordering::Less => self.earlier.push(Reverse(to)),
            Ordering::Greater => self.later.push(to),
        }
        self.weights[to] += weight;
    }

    /// Eliminates the earlier states from the row in hand. Tells whether anything leads on from it.
    pub fn end_row(&mut self, exits: &Exits) -> Option<bool> {
        let mut exit = exits.weight;
        let mut gain = exits.gain.value;
        self.roundings += 2.0 * exits.roundings;
        self.gain_roundings = self.gain_roundings.max(exits.gain.roundings);
        let transitions = self.earlier.len() + self.later.len() + 1;
        self.allowance += cost::linear::BLOCK_FILL_PER_TERM * transitions as f64;
        while let Some(Reverse(earlier)) = self.earlier.pop() {
            let row = &self.rows[earlier];
            let weight = moderate(take(&mut self.weights[earlier]))?;
            exit += weight * row.exit;
            gain += weight * row.gain;
            self.roundings += 2.0 * row.roundings();
            self.allowance -= row.roundings();
            for term in row.terms.clone() {
                let (to, chance) = self.terms[term];
                self.add(to, weight * chance);
            }
        }
        let first = self.terms.len();
        let later = self.later.drain(..);
        self.terms
            .extend(later.map(|to| (to, take(&mut self.weights[to]))));
        let terms = &mut self.terms[first..];
        let leaving = terms.iter().fold(exit, |sum, (_, weight)| sum + weight);
        if leaving == 0.0 {
            return Some(false);
        }
        let chance = |weight: f64| moderate_or_zero(moderate_or_zero(weight)? / moderate(leaving)?);
        for (_, weight) in terms {
            *weight = chance(*weight)?;
        }
        let row = Row {
            exit: chance(exit)?,
            gain: chance(gain)?,
            terms: first..self.terms.len(),
        };
        // It brings those to the gains too. Its own value has as many, and a last sum of its terms.
        self.roundings += 3.0 * row.roundings();
        self.rows.push(row);
        (self.allowance > 0.0).then_some(true)
    }

    /// Each state's value, and the most roundings in any.
    pub fn solve(&mut self) -> Option<(impl Iterator<Item = f64>, f64)> {
        for state in (0..self.rows.len()).rev() {
            let row = &self.rows[state];
            let onward = self.terms[row.terms.clone()].iter();
            let value = onward.fold(row.gain, |sum, &(to, chance)| {
                sum + chance * self.rows[to].gain
            });
            self.rows[state].gain = moderate_or_zero(value)?;
        }
        let values = self.rows.iter().map(|row| row.gain);
        Some((values, self.roundings + self.gain_roundings))
    }
}
