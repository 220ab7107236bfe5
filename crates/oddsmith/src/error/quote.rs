//! Users' text in messages: short, and unable to send commands to a terminal.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;

/// Characters shown on either side of a fault, since a line may hold megabytes.
const CONTEXT: usize = 48;

/// A place in a text, with enough of its line to show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Span {
    /// The bytes of the text that are meant.
    pub bytes: Range<usize>,
    /// The line on which they begin, from 1.
    pub line: usize,
    /// The character of that line at which they begin, from 1.
    pub column: usize,
    /// The line, or of a long one the part around them.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub marked: Range<usize>,
    /// What is there, unless it is the fault itself.
    pub label: Option<String>,
}

impl Span {
    pub(super) fn new(text: &str, bytes: Range<usize>) -> Self {
        let (head, tail) = text.split_at(text.floor_char_boundary(bytes.start));
        let before = head.rsplit(['\n', '\r']).next().unwrap_or(head);
        let rest = tail.split(['\n', '\r']).next().unwrap_or(tail);
        let (marked, after) = rest.split_at(rest.floor_char_boundary(bytes.len()));
        let column = before.chars().count();
        let shown: String = before
            .chars()
            .skip(column.saturating_sub(CONTEXT))
            .collect();
        let before = format!(
            "{}{}",
            if column > CONTEXT { "…" } else { "" },
            excerpt(&shown)
        );
        let marked = excerpt(marked);
        Self {
            bytes,
            line: head.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: column + 1,
            excerpt: format!("{before}{marked}{}", excerpt(after)),
            marked: before.len()..before.len() + marked.len(),
            label: None,
        }
    }
}

/// `text` with its control characters spelt out, so that it cannot send commands to a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spelt = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spelt).collect()
}

/// The start of a user's text, short and free of control characters, to quote in a message.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(CONTEXT).collect();
    if characters.next().is_some() {
        start + "…"
    } else {
        start
    }
}
