//! Numbers and names, cut to the room that they have.

use oddsmith::{Fraction, Number};
use textwrap::core::display_width;

/// The mean width of a letter of DejaVu Sans or Verdana, as a share of its size.
const LETTER: f64 = 0.58;

pub fn text_width(text: &str, size: f64) -> f64 {
    display_width(text) as f64 * LETTER * size
}

/// At most `letters` characters. The middle is cut, as long names often differ only at their ends.
pub fn clip(text: &str, letters: usize) -> String {
    match text.chars().nth(letters) {
        Some(_) => {
            let kept = letters.saturating_sub(1);
            let length = text.chars().count();
            text.chars()
                .take(kept - kept / 2)
                .chain(['…'])
                .chain(text.chars().skip(length - kept / 2))
                .collect()
        }
        None => text.into(),
    }
}

/// At most `most` lines that fit in `room`.
pub fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let letters = ((room / (LETTER * size)) as usize).max(1);
    let text = clip(text, letters * (most + 1)).replace(char::is_control, " ");
    let mut lines = Vec::from_iter(textwrap::wrap(&text, letters).into_iter().map(String::from));
    if lines.len() > most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(clip(&rest, letters));
    }
    lines.retain(|line| !line.is_empty());
    lines
}

/// A figure for a label: `digits` digits, or all before the point, as far as its bounds support
/// them.
pub fn short(number: &Number, digits: u32) -> String {
    let whole = (number.to_f64().abs() + 0.5).log10() + 1.0;
    let digits = if whole < 8.0 {
        digits.max(whole as u32)
    } else {
        digits
    };
    // What is nearly certain must not read as certain.
    let gaps = [1.0, 100.0]
        .map(|sure| 1.0 - number.to_f64() / sure)
        .into_iter()
        .filter(|gap| (1e-9..0.01).contains(gap));
    let digits = gaps.fold(digits, |digits, gap| {
        digits.max((-gap.log10() - 0.3).ceil() as u32)
    });
    number
        .to_decimal(digits)
        .replacen('-', minus(number), 1)
        .replace("inf", "∞")
}

/// The sign for the first hyphen in a decimal, which is in the exponent unless the number is
/// negative.
fn minus(number: &Number) -> &'static str {
    if number.to_f64() < 0.0 { "−" } else { "-" }
}

pub fn percent(chance: &Number, digits: u32) -> String {
    short(&(chance * &Fraction::from(100).into()), digits) + "%"
}

/// A figure to be read rather than glanced at, with `≈` before it if it is known only by its
/// bounds.
pub fn precise(number: &Number, digits: u32) -> String {
    let [decimal, _] = crate::phrases::figure(number, digits, None);
    decimal.replace("-inf", "−∞").replace("inf", "∞")
}
