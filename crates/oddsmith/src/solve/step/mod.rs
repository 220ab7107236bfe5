//! Stepping a chain through time.
//!
//! Exactly: [`counts`] steps a chain and [`layered`] a layered game, both by applying a [`layer`] to
//! [`planes`] of limbs; [`recurrence`] jumps far ahead. With bounds: [`timeline`], which runs a
//! [`flow`] of floats and then takes [`leaps`].

pub(crate) mod counts;
mod error_bound;
pub(crate) mod flow;
mod layer;
pub(crate) mod layered;
mod leaps;
mod planes;
pub(crate) mod recurrence;
pub(crate) mod timeline;
