//! The two contest problems, from a judge's input to its output.

mod poj1189;
mod poj1644;

pub use poj1189::{Zero, poj1189};
pub use poj1644::{Bet, poj1644};
