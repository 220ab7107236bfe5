//! Oddsmith's answers for people and programs, once for every front end.
//!
//! [`ask`] puts questions to a game and gathers a [`Report`], and [`write`](mod@write) renders it.
//! [`draw`] makes pictures and a page of it.

pub mod ask;
pub mod draw;
mod report;
pub mod write;

pub use report::{Entry, Look, Report, Series, Value};
