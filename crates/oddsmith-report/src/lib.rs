//! Oddsmith's answers for people and programs, once for every front end.
//!
//! [`ask`] puts questions to a game and gathers a [`Report`], and [`write`](mod@write) renders it.

pub mod ask;
mod report;
pub mod write;

pub use report::{Entry, Look, Report, Series, Value};
