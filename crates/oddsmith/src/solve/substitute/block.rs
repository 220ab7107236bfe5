//! A component that fills in little, by elimination without subtraction (Grassmann, Taksar and Heyman).
//!
//! Each entry of the inverse is a quotient of sums of products that take one weight from each row.
//! So k roundings in the weights of one row count as 2k in every value, and k in the gains as k.

use std::cmp::Ordering;
use std::mem::take;
use std::ops::Range;

use super::{Component, Exits, moderate, moderate_or_zero};
use crate::cost;

/// The rows so far, each in terms of later states alone.
#[derive(Default)]
pub(super) struct Block {
    rows: Vec<Row>,
    /// The later states of all rows, with their chances.
    terms: Vec<(usize, f64)>,
    /// The row in hand, by state.
    weights: Vec<f64>,
    /// A bit for each state at which it has a weight.
    pattern: Vec<u64>,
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

impl Component for Block {
    fn reset(&mut self, size: usize) {
        self.rows.clear();
        self.terms.clear();
        self.weights.clear();
        self.weights.resize(size, 0.0);
        self.pattern.clear();
        self.pattern.resize(size.div_ceil(64), 0);
        self.roundings = 0.0;
        self.gain_roundings = 0.0;
        self.allowance = cost::linear::BLOCK_FILL;
    }

    #[inline]
    fn add(&mut self, to: usize, chance: f64) {
        self.pattern[to / 64] |= 1 << (to % 64);
        self.weights[to] += chance;
        self.allowance += cost::linear::BLOCK_FILL_PER_TERM;
    }

    /// Eliminates the earlier states from the row in hand. Each fills in only later ones, so one
    /// pass in ascending order meets them all.
    #[inline]
    fn end_row(&mut self, exits: &Exits) -> Option<()> {
        let mut exit = exits.weight;
        let mut gain = exits.gain.value;
        let mut onward = 0.0;
        let mut fill = 0.0;
        let first = self.terms.len();
        for word in 0..self.pattern.len() {
            let mut bits = take(&mut self.pattern[word]);
            while bits != 0 {
                let state = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let weight = take(&mut self.weights[state]);
                match state.cmp(&self.rows.len()) {
                    Ordering::Less => {
                        let row = &self.rows[state];
                        exit += moderate(weight)? * row.exit;
                        gain += weight * row.gain;
                        fill += row.roundings();
                        for &(to, chance) in &self.terms[row.terms.clone()] {
                            self.weights[to] += weight * chance;
                            self.pattern[to / 64] |= 1 << (to % 64);
                        }
                        bits |= take(&mut self.pattern[word]);
                    }
                    // A loop drops out.
                    Ordering::Equal => {}
                    Ordering::Greater => {
                        self.terms.push((state, weight));
                        onward += weight;
                    }
                }
            }
        }
        let leaving = exit + onward;
        let chance = |weight: f64| moderate_or_zero(moderate_or_zero(weight)? / moderate(leaving)?);
        for (_, weight) in &mut self.terms[first..] {
            *weight = chance(*weight)?;
        }
        let row = Row {
            exit: chance(exit)?,
            gain: chance(gain)?,
            terms: first..self.terms.len(),
        };
        // It brings those to the gains too. Its own value has as many, and a last sum of its terms.
        self.roundings += 2.0 * (exits.roundings + fill) + 3.0 * row.roundings();
        self.gain_roundings = self.gain_roundings.max(exits.gain.roundings);
        self.rows.push(row);
        self.allowance -= fill;
        (self.allowance > 0.0).then_some(())
    }

    fn solve(&mut self) -> Option<(impl Iterator<Item = f64>, f64)> {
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
