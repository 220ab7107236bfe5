//! The arithmetic on chains. Solvers know nothing of games.
//!
//! [`step`] answers questions about a set number of turns, and [`linear`] those without a bound.

pub(crate) mod linear;
pub(crate) mod step;
