//! The pictures of a scene, and the figures that they need beyond its report.

use std::borrow::Cow;

use oddsmith::{Options, Precision, Result, unless_too_large};

use super::kit::Picture;
use super::{Scene, scenes};
use crate::{Report, Series, Value};

/// The work that one figure nobody asked for may take: about a quarter of a second.
pub const ALLOWANCE: f64 = 2.5e8;

/// How many of a scene's pictures are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Main,
    All,
}

pub struct Gallery<'a> {
    pub report: &'a Report,
    pub title: &'a str,
    pub extent: Extent,
    pub pictures: Vec<Picture>,
    /// What was worked out for the pictures alone.
    pub extras: Report,
    left_out: Vec<String>,
    options: Options,
}

impl<'a> Gallery<'a> {
    pub fn of(scene: Scene<'a>, report: &'a Report, extent: Extent, options: &Options) -> Result<Self> {
        // A picture that was asked for by itself is worth a longer wait than one of a page's many.
        let work = if extent == Extent::Main { 6.0 * ALLOWANCE } else { ALLOWANCE };
        let options = options.with(Precision::Auto).split(8).budget(work);
        let own_name = match scene {
            Scene::Race(race, _) => race.name(),
            Scene::Pegs(board, _) => board.name(),
            _ => None,
        };
        let title = own_name.filter(|_| report.title.is_empty()).unwrap_or(&report.title);
        let (pictures, extras, left_out) = Default::default();
        let mut gallery = Self { report, title, extent, pictures, extras, left_out, options };
        scenes::draw(scene, &mut gallery).map(|()| gallery)
    }

    /// Does `work` unless it is too slow, in which case the reader is told that `what` is missing.
    pub fn attempt<T>(&mut self, what: &str, work: impl FnOnce(&Options) -> Result<T>) -> Result<Option<T>> {
        let outcome = unless_too_large(work(&self.options))?;
        if outcome.is_none() {
            self.leave_out(what);
        }
        Ok(outcome)
    }

    pub fn leave_out(&mut self, what: &str) {
        self.left_out.push(what.to_lowercase());
    }

    /// The report's series with this key.
    pub fn known(&self, key: &str) -> Option<&'a Series> {
        if let Some(Value::Series(series)) = self.report.get(key) { Some(series) } else { None }
    }

    /// The report's series with this key, or else what an [attempt](Self::attempt) at `work` gives.
    pub fn series(
        &mut self,
        key: &'static str,
        label: &str,
        work: impl FnOnce(&Options) -> Result<Series>,
    ) -> Result<Option<Cow<'a, Series>>> {
        if let Some(series) = self.known(key) {
            return Ok(Some(Cow::Borrowed(series)));
        }
        let series = self.attempt(label, work)?;
        if let Some(series) = series.as_ref().filter(|_| self.extent == Extent::All) {
            self.extras.add(key, label, series.clone());
        }
        Ok(series.map(Cow::Owned))
    }

    /// A sentence on what is missing, if anything is.
    pub fn apology(&self) -> Option<String> {
        (!self.left_out.is_empty())
            .then(|| format!("Left out of the pictures as too slow: {}.", self.left_out.join("; ")))
    }
}
