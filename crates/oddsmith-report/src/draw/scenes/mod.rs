//! Which pictures each scene has, and from which figures.

mod chain;
mod length;
mod peg_board;
mod pegs;
mod race;
mod track;
mod versions;

use oddsmith::{Number, Result};

use super::Scene;
use super::gallery::Gallery;
use super::kit::{Bar, Picture, bars};
use crate::{Entry, Look, Series, Value};

/// The most bars in one picture.
const BARS: usize = 20;

pub fn draw(scene: Scene, gallery: &mut Gallery) -> Result<()> {
    match scene {
        Scene::Race(race, setup) => race::draw(race, setup, gallery),
        Scene::Pegs(board, questions) => pegs::draw(&*questions.dropped(board)?, gallery),
        Scene::Chain(query) => chain::draw(query, gallery),
        Scene::Compare(games, inquiry) => versions::compare(games, inquiry, gallery),
        Scene::Sweep { text, settings, sweep, inquiry } => versions::sweep(text, settings, sweep, inquiry, gallery),
    }
}

/// A bar for each number of a series, or for the largest if there are many.
fn series_bars(title: &str, series: &Series, label: impl Fn(&Number) -> String) -> Picture {
    let is_long = series.numbers.len() > BARS;
    let places = series.shown_as(if is_long { Look::Largest(BARS) } else { Look::Full });
    let rows =
        Vec::from_iter(places.iter().map(|&place| Bar::new(series.caption(place), series.numbers[place].clone())));
    let caption =
        (rows.len() < series.numbers.len()).then(|| format!("The {} largest of {}.", rows.len(), series.numbers.len()));
    bars(title, &rows, label).captioned(caption.unwrap_or_default())
}

/// The value with this key in a row of a table.
fn field<'a>(record: &'a [Entry], key: &str) -> Option<&'a Value> {
    record.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
}

/// The rows of `value`, if it is a table.
fn records(value: Option<&Value>) -> &[Vec<Entry>] {
    if let Some(Value::Records(records)) = value { records } else { &[] }
}

/// The place of the greatest of `sizes`, or the first of several.
fn peak(sizes: &[f64]) -> usize {
    (0..sizes.len()).rev().max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).unwrap_or(0)
}

fn sizes(numbers: &[Number]) -> Vec<f64> {
    numbers.iter().map(Number::to_f64).collect()
}
