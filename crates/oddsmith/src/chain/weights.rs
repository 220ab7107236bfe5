//! The weights of a chain's rows. A game has few different rows, so each is stored once.

use std::sync::OnceLock;

use dashu_int::UBig;

use super::Naturals;
use crate::number::Real;

/// Runs of a total and then the weights that sum to it. An index into them is a *slot*.
#[derive(Debug)]
pub(crate) struct Weights {
    pub numbers: Naturals,
    chances: OnceLock<Vec<f64>>,
}

impl Weights {
    pub(super) fn new(numbers: Naturals) -> Self {
        Self {
            numbers,
            chances: OnceLock::new(),
        }
    }

    /// By slot, each weight over its total, within three roundings.
    pub fn chances(&self) -> &[f64] {
        self.chances.get_or_init(|| {
            let mut total = UBig::ZERO;
            let mut left = UBig::ZERO;
            let chance = |number: UBig| {
                if left.is_zero() {
                    left.clone_from(&number);
                    total = number;
                    return 1.0;
                }
                left -= &number;
                f64::ratio(&number, &total)
            };
            self.numbers.iter().map(chance).collect()
        })
    }
}
