//! What the command says: answers on standard output, and all else on standard error.

use std::io::{self, Write};

use oddsmith::{Precision, printable};
use oddsmith_ask::Report;
use oddsmith_report::write::{self, Fractions};

use crate::arguments::Output;
use crate::flags::wording;

/// Why a command gave no answer.
pub enum Failure {
    Refused(oddsmith::Error),
    Output(io::Error),
}

impl From<oddsmith::Error> for Failure {
    fn from(error: oddsmith::Error) -> Self {
        Self::Refused(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Tells the user something on standard error. If that is closed, there is nobody left to tell.
pub fn tell(kind: &str, message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{kind}: {message}");
}

pub fn deliver(report: &Report, output: &Output, out: &mut dyn Write) -> io::Result<()> {
    report
        .notes(wording)
        .iter()
        .for_each(|note| tell("note", printable(note)));
    match output {
        Output { json: true, .. } => write::json(report, wording, out),
        Output { csv: true, .. } => write::csv(report, out),
        _ if output.precision() == Precision::Exact => {
            write::text(report, Fractions::All, wording, out)
        }
        _ => write::text(report, Fractions::Short, wording, out),
    }
}
