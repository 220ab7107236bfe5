//! A report as text, JSON or CSV.

mod csv;
mod json;
mod text;

use oddsmith::{Number, Rounding, parallel};

pub use self::csv::csv;
pub use self::json::json;
pub(crate) use self::text::figure;
pub use self::text::{Fractions, text};

/// A rule for people, whose list may be of thousands: its start, and the number of items left out.
pub(crate) fn shortened(rule: &str) -> String {
    const SHOWN: usize = 600;
    let (start, rest) = rule.split_at(rule.floor_char_boundary(SHOWN));
    let separator = if rest.contains("; ") && start.contains("; ") { "; " } else { ", " };
    match start.rfind(separator) {
        _ if rest.is_empty() => rule.into(),
        Some(end) => format!("{}{separator}and {} more.", &rule[..end], rule[end..].matches(separator).count()),
        None => format!("{start}…"),
    }
}

/// Bounds as decimals, rounded outward.
pub fn outward(number: &Number) -> Option<[String; 2]> {
    let Number::Bounds(low, high) = number else { return None };
    Some([(low, Rounding::Down), (high, Rounding::Up)].map(|(end, way)| end.to_digits(17, way).to_string()))
}

/// Renders numbers, some of which may have thousands of digits.
fn render_each<T: Send>(numbers: &[Number], render: impl Fn(&Number) -> T + Send + Sync) -> Vec<T> {
    let words = |number: &Number| number.exact().map_or(0, |value| value.denominator().as_words().len());
    parallel::map(numbers.iter().map(|number| 1e3 + 100.0 * words(number) as f64).sum(), numbers, render)
}
