//! Chains as other tools and spreadsheets write them.

mod model;

pub use model::{Model, Names};
