//! A report as text, JSON or CSV, and an error as text.

mod csv;
mod error;
mod text;

use std::io::{Result, Write};

use oddsmith::Wording;
use oddsmith_ask::Report;

pub use self::csv::csv;
pub use self::error::error;
pub use self::text::text;
pub use crate::phrases::Fractions;

/// Writes `report` as one JSON object, with its notes in a front end's words.
pub fn json(report: &Report, wording: Wording, out: &mut dyn Write) -> Result<()> {
    serde_json::to_writer_pretty(&mut *out, &report.as_json(wording))?;
    writeln!(out)
}
