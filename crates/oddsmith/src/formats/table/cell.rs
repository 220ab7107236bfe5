//! What one cell means: a heading, a name or a number.

use std::borrow::Cow;

use crate::formats::value::{Value, Words};
use crate::{Error, ErrorKind, Fraction, Result, excerpt};

/// What a column of a list holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    From,
    To,
    Chance,
    Reward,
}

impl Role {
    /// The role of a heading, whatever its letter case and punctuation.
    pub fn of(heading: &str) -> Option<Self> {
        let letters: String = heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        match letters.trim_start_matches("state").trim_end_matches("state") {
            "from" | "source" | "src" | "origin" | "current" => Some(Self::From),
            "" if letters == "state" => Some(Self::From),
            "to" | "target" | "dst" | "dest" | "destination" | "next" => Some(Self::To),
            "probability" | "transitionprobability" | "prob" | "p" | "chance" => Some(Self::Chance),
            "reward" | "rewards" => Some(Self::Reward),
            _ => reward_name(heading).map(|_| Self::Reward),
        }
    }
}

/// The name in a heading like `reward:time`.
pub fn reward_name(heading: &str) -> Option<&str> {
    heading.split_once(':').filter(|(word, _)| word.eq_ignore_ascii_case("reward")).map(|(_, name)| name.trim())
}

/// A cell without spaces around it, and without quotes that a space before them left unread.
#[inline]
pub fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => cell,
        [b' ', ..] => cell.trim().strip_prefix('"').and_then(|open| open.strip_suffix('"')).unwrap_or(cell).trim(),
        _ => cell.trim(),
    }
}

/// Puts `'` before a text that a spreadsheet would run as a formula: one that starts with `=`, `+`,
/// `-`, `@`, a tab or a carriage return, and is no plain number. Reading a table takes it off again.
///
/// ```
/// use oddsmith::formats::spreadsheet_text;
///
/// assert_eq!(spreadsheet_text("=A1"), "'=A1");
/// assert_eq!(spreadsheet_text("-2.5"), "-2.5");
/// ```
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// A text that looks guarded is guarded again, so that reading gives it back as it was.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let is_plain_number = || bare.ends_with(|c: char| c.is_ascii_digit()) && bare.parse::<f64>().is_ok();
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_plain_number()
}

/// Undoes [`spreadsheet_text`].
#[inline]
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// A number, perhaps with a decimal comma. No probability has thousands for a comma to mark.
#[inline(always)]
pub fn number(cell: &str) -> Result<Value> {
    if let Some(words) = Words::parse(cell) { Ok(Value::Words(words)) } else { unusual_number(cell) }
}

fn unusual_number(cell: &str) -> Result<Value> {
    match cell.bytes().next() {
        None => Err(Error::input("a number is missing").help("is the file cut off?")),
        Some(b'=') => Err(Error::input(format!("the formula `{}` has no saved value", excerpt(cell)))
            .help("open the file in a spreadsheet, and save it again")),
        _ => match Value::parse(&unguarded(cell).replace(',', ".").replace('−', "-")) {
            // The error should quote the cell as it is written.
            Err(error) if error.kind() == ErrorKind::Input => Value::parse(cell),
            value => value,
        },
    }
}

/// Whether a cell is meant as a number, even one past the limits.
pub fn is_number(cell: &str) -> bool {
    number(cell).map_or_else(|error| error.kind() == ErrorKind::Limit, |_| true)
}

/// A reward, where a blank is zero. It may be in the thousands, so `1,250` could mean two things,
/// and so could `1.250` where semicolons are the `delimiter`.
pub fn reward(cell: &str, delimiter: u8) -> Result<Fraction> {
    let marks: &[char] = if delimiter == b';' { &[',', '.'] } else { &[','] };
    if let Some((whole, part)) = cell.trim_start_matches(['-', '−', '+']).split_once(marks)
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && part.len() == 3
        && part.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Err(Error::input(format!("`{cell}` could have a decimal mark or a mark of thousands"))
            .help(format!("write {whole}{part} or {whole}.{part}0")));
    }
    if cell.is_empty() { Ok(Fraction::ZERO) } else { number(cell).map(Fraction::from) }
}
