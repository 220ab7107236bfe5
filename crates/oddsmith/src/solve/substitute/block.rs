//! One small component, by dense elimination without subtraction (Grassmann, Taksar and Heyman).
//!
//! Each entry of the inverse is a quotient of sums of products that take one weight from each row.
//! So k roundings in the weights of one row count as 2k in every value, and k in the gains as k.

use super::{Exits, moderate, moderate_or_zero};

/// Equations whose memory is used again from one component to the next.
#[derive(Default)]
pub(super) struct Block {
    size: usize,
    /// Each row holds the weight of its exits, its gain, and its weight to each state.
    rows: Vec<f64>,
    values: Vec<f64>,
    weight_roundings: f64,
    gain_roundings: f64,
}

const EXIT: usize = 0;
const GAIN: usize = 1;
const FIRST: usize = 2;

impl Block {
    /// Past this, sparse methods are quicker.
    pub const LARGEST: usize = 64;

    pub fn reset(&mut self, size: usize) {
        self.size = size;
        self.rows.clear();
        self.rows.resize(size * self.width(), 0.0);
        self.weight_roundings = 0.0;
        self.gain_roundings = 0.0;
    }

    fn width(&self) -> usize {
        FIRST + self.size
    }

    fn row(&mut self, state: usize) -> &mut [f64] {
        let width = self.width();
        &mut self.rows[state * width..][..width]
    }

    pub fn add(&mut self, from: usize, to: usize, weight: f64) {
        self.row(from)[FIRST + to] += weight;
    }

    pub fn set_exits(&mut self, state: usize, exits: &Exits) {
        self.row(state)[..FIRST].copy_from_slice(&[exits.weight, exits.gain.value]);
        self.weight_roundings += exits.roundings;
        self.gain_roundings = self.gain_roundings.max(exits.gain.roundings);
    }

    pub fn is_closed(&self) -> bool {
        self.rows.chunks(self.width()).all(|row| row[EXIT] == 0.0)
    }

    /// Each state's value, and the most roundings in any.
    pub fn solve(&mut self) -> Option<(&[f64], f64)> {
        let width = self.width();
        let mut roundings = 2.0 * self.weight_roundings + self.gain_roundings;
        for pivot in (0..self.size).rev() {
            // Its loop drops out, and it is scaled to chances of moving on.
            let (earlier, later) = self.rows.split_at_mut(pivot * width);
            let row = &mut later[..FIRST + pivot];
            let leaving = moderate(row[EXIT] + row[FIRST..].iter().sum::<f64>())?;
            let mut terms = 0.0;
            for entry in row.iter_mut().filter(|entry| **entry != 0.0) {
                *entry = moderate(moderate(*entry)? / leaving)?;
                terms += 1.0;
            }
            // A row that led to it takes on that sum, a quotient, a product and another sum. Adding
            // a zero does not round.
            let changed = terms + 3.0;
            for other in earlier.chunks_mut(width) {
                let weight = moderate_or_zero(other[FIRST + pivot])?;
                if weight != 0.0 {
                    for (entry, chance) in other.iter_mut().zip(&*row) {
                        *entry += weight * chance;
                    }
                    roundings += 2.0 * changed;
                }
            }
            // So do the gains, and the pivot's own value has those and its final sum.
            roundings += 2.0 * changed + terms;
        }
        self.values.clear();
        for row in self.rows.chunks(width) {
            let onward = row[FIRST..].iter().zip(&self.values);
            let value = onward.fold(row[GAIN], |sum, (chance, value)| sum + chance * value);
            self.values.push(moderate_or_zero(value)?);
        }
        Some((&self.values, roundings))
    }
}
