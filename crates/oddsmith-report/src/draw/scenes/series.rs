//! What the pictures of any series share.

use oddsmith::Number;
use oddsmith_ask::presentation::{Look, Series};

use crate::draw::kit::{Bar, Picture, bars};

/// The most bars in one picture.
pub const BARS: usize = 20;

/// A bar for each number of a series, or for the largest if there are many.
pub fn series_bars(title: &str, series: &Series, label: impl Fn(&Number) -> String) -> Picture {
    let count = series.numbers.len();
    let shown = series.shown(if count > BARS {
        Look::Largest(BARS)
    } else {
        Look::Full
    });
    let rows = Vec::from_iter(
        shown
            .iter()
            .map(|&index| Bar::new(series.caption(index), series.numbers[index].clone())),
    );
    let caption = (rows.len() < count).then(|| format!("The {} largest of {count}.", rows.len()));
    bars(title, &rows, label).captioned(caption.unwrap_or_default())
}

/// The index of the greatest of `sizes`, or the first of several.
pub fn peak(sizes: &[f64]) -> usize {
    (0..sizes.len())
        .rev()
        .max_by(|&a, &b| sizes[a].total_cmp(&sizes[b]))
        .unwrap_or(0)
}

pub fn sizes(numbers: &[Number]) -> Vec<f64> {
    numbers.iter().map(Number::to_f64).collect()
}
