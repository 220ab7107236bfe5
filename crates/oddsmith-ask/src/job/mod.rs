//! Whole jobs: some questions, or a summary, about one game or several versions of it.

mod compare;
mod range;
mod request;
mod starts;
mod summary;
mod sweep;

use oddsmith::{Options, Result};

pub use self::range::Sweep;
pub use self::request::Request;
pub use self::sweep::Versions;
use crate::{Report, Subject};

/// What a request is put to.
#[derive(Clone, Copy, Debug)]
pub enum Job<'a> {
    /// One game or chain.
    One(&'a Subject),
    /// Versions A and B of a game, and the settings that made B.
    Compare([&'a Subject; 2], &'a [String]),
    /// A game as one setting runs over a range.
    Sweep(Versions<'a>),
}

impl Job<'_> {
    /// Answers `request`.
    pub fn report(&self, request: &Request, options: &Options) -> Result<Report> {
        match *self {
            Self::One(subject) => request.report(subject, options),
            Self::Compare(subjects, changes) => {
                compare::compare(subjects, changes, request, options)
            }
            Self::Sweep(versions) => versions.report(request, options),
        }
    }
}
