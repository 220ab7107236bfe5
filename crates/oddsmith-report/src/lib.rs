//! Oddsmith's answers for people and programs, once for every front end. Nothing here solves.
//!
//! [`write`](mod@write) renders a [`Report`](oddsmith_ask::Report) or an error as text, JSON or
//! CSV. [`draw`] makes pictures and a page of it, from its
//! [`Figures`](oddsmith_ask::figures::Figures).

pub mod draw;
mod phrases;
pub mod write;
