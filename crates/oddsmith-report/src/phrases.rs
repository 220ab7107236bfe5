//! Figures and rules in the words that text and pages share.

use oddsmith::Number;
use oddsmith_ask::presentation::Value;

/// Which fractions are shown beside their decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fractions {
    /// Those that fit on a line.
    Short,
    /// All, however long.
    All,
}

/// A number's decimal, and its fraction if that is wanted and says more.
pub(crate) fn figure(number: &Number, digits: u32, fractions: Option<Fractions>) -> [String; 2] {
    let decimal = number.to_decimal(digits);
    let Some(value) = number.exact() else {
        return [
            if number.bounds().is_none() {
                decimal
            } else {
                format!("≈{decimal}")
            },
            String::new(),
        ];
    };
    let is_wanted = fractions == Some(Fractions::All) || (fractions.is_some() && is_short(number));
    let fraction = is_wanted
        .then(|| value.to_string())
        .filter(|fraction| *fraction != decimal);
    [decimal, fraction.unwrap_or_default()]
}

/// Whether any fraction that it has fits on a line.
pub(crate) fn is_short(number: &Number) -> bool {
    number.exact().is_none_or(|value| {
        i64::try_from(value.numerator()).is_ok() && u64::try_from(value.denominator()).is_ok()
    })
}

/// A rule for people, whose list may be of thousands: its start, and the number of items left out.
pub(crate) fn shortened(rule: &str) -> String {
    const SHOWN: usize = 600;
    let (start, rest) = rule.split_at(rule.floor_char_boundary(SHOWN));
    let separator = if rest.contains("; ") && start.contains("; ") {
        "; "
    } else {
        ", "
    };
    match start.rfind(separator) {
        _ if rest.is_empty() => rule.into(),
        Some(end) => format!(
            "{}{separator}and {} more.",
            &rule[..end],
            rule[end..].matches(separator).count()
        ),
        None => format!("{start}…"),
    }
}

/// How people read a value, unless it holds numbers that are exact or bounded.
pub(crate) fn words(value: &Value) -> Option<String> {
    Some(match value {
        Value::Count(count) => count.to_string(),
        Value::Amount(amount) => amount.to_written(),
        Value::Never | Value::Absent => "none".into(),
        Value::Unknown => "n/a".into(),
        Value::Estimate(value) if *value != 0.0 && value.abs() < 1e-4 => format!("{value:.2e}"),
        Value::Estimate(value) => format!("{value:.5}"),
        Value::Text(text) | Value::Term { label: text, .. } => text.clone(),
        Value::List(keys, between) => match keys.count() {
            0 => "none".into(),
            1..=20 => keys.join(between),
            count => {
                let some = |indices: std::ops::Range<usize>| {
                    Vec::from_iter(indices.map(|index| keys.name(index))).join(between)
                };
                format!(
                    "{}{between}… {} more …{between}{}",
                    some(0..12),
                    count - 14,
                    some(count - 2..count)
                )
            }
        },
        Value::Number(_) | Value::Series(_) | Value::Table(_) => return None,
    })
}
