//! Works out the figures that a report lacks, within a small allowance.

use oddsmith::{Options, Precision, Result, unless_too_large};

use crate::Report;
use crate::presentation::{Presentation, Series};

/// The work that one figure nobody asked for may take: about a quarter of a second.
pub(super) const ALLOWANCE: f64 = oddsmith::cost::QUICK;

/// How many of a job's pictures are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The main one or two.
    Main,
    /// All, for a page.
    All,
}

pub(super) struct Gatherer<'a> {
    pub report: &'a Report,
    pub extent: Extent,
    /// What was worked out for the pictures alone.
    pub extras: Presentation,
    pub left_out: Vec<String>,
    options: Options,
}

impl<'a> Gatherer<'a> {
    pub fn new(report: &'a Report, extent: Extent, options: &Options) -> Self {
        // A picture that was asked for by itself is worth a longer wait than one of a page's many.
        let work = if extent == Extent::Main {
            6.0 * ALLOWANCE
        } else {
            ALLOWANCE
        };
        let options = options.with(Precision::Auto).split(8).budget(work);
        Self {
            report,
            extent,
            extras: Presentation::default(),
            left_out: Vec::new(),
            options,
        }
    }

    /// Does `work` unless it is too slow, in which case the reader is told that `what` is missing.
    pub fn attempt<T>(
        &mut self,
        what: &str,
        work: impl FnOnce(&Options) -> Result<T>,
    ) -> Result<Option<T>> {
        let outcome = unless_too_large(work(&self.options))?;
        if outcome.is_none() {
            self.leave_out(what);
        }
        Ok(outcome)
    }

    pub fn leave_out(&mut self, what: &str) {
        self.left_out.push(what.to_lowercase());
    }

    /// The series that is `known`, or else what an [attempt](Self::attempt) at `work` gives, which
    /// a page also lists.
    pub fn series(
        &mut self,
        known: Option<&Series>,
        key: &'static str,
        label: &str,
        work: impl FnOnce(&Options) -> Result<Series>,
    ) -> Result<Option<Labelled>> {
        let mut series = known.cloned();
        if series.is_none() {
            series = self.attempt(label, work)?;
            series
                .iter()
                .for_each(|series| self.extras.add(key, label.to_owned(), series.clone()));
        }
        Ok(series.map(|series| Labelled {
            label: label.into(),
            series,
        }))
    }
}

/// A series, and what it is of.
#[derive(Clone, Debug)]
pub struct Labelled {
    /// What it is of.
    pub label: String,
    /// The numbers.
    pub series: Series,
}
