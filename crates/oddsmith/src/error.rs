//! What went wrong, where, and how to mend it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

/// The result of anything that input can make fail.
pub type Result<T> = std::result::Result<T, Error>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The game, the file or the question is wrong.
    Input,
    /// The job is past one of the [`limits`](crate::limits).
    Limit,
    /// The watcher in [`Options`](crate::Options) asked to stop.
    Cancelled,
}

/// A refusal. Its `Display` form holds the cause, the place and the mend.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    file: Option<String>,
    place: Option<Place>,
}

/// A place in a text, with enough of its line to show it.
#[derive(Clone, Debug)]
struct Place {
    line: usize,
    column: usize,
    before: String,
    marked: String,
    after: String,
}

/// Characters shown on either side of a fault, since a line may hold megabytes.
const CONTEXT: usize = 48;

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, help: None, file: None, place: None }))
    }

    /// Bad input.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    /// A job past a limit.
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled".into())
    }

    /// Says how to mend it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the name among `known` that is nearest to `given`, or else lists the first few.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, given: &str, known: impl IntoIterator<Item = S>) -> Self {
        let given = excerpt(given).to_lowercase();
        let mut listed = Vec::new();
        let mut nearest = (given.chars().count() / 4 + 2, None);
        for name in known {
            let name = excerpt(name.as_ref());
            let is_start = given.len() > 3 && name.to_lowercase().starts_with(&given);
            let distance =
                strsim::osa_distance(&given, &name.to_lowercase()).min(if is_start { 2 } else { usize::MAX });
            if listed.len() < 16 {
                listed.push(format!("`{name}`"));
            }
            if distance < nearest.0 {
                nearest = (distance, Some(name));
            }
        }
        match nearest.1 {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if listed.is_empty() => self,
            None => self.help(format!("choices include {}", listed.join(", "))),
        }
    }

    /// Says under what circumstances it happened.
    #[must_use]
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Points at the bytes `span` of `text`, unless the error has a place already.
    #[must_use]
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        self.0.place.get_or_insert_with(|| Place::new(text, span));
        self
    }

    /// Points at `part`, which is a slice of `text`.
    #[must_use]
    pub fn at_part(self, text: &str, part: &str) -> Self {
        let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        self.at(text, start..start.saturating_add(part.len()))
    }

    /// Names the file, unless the error names one already.
    #[must_use]
    pub fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| name.to_string());
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, on one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and column, both from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.place.as_ref().map(|place| (place.line, place.column))
    }
}

impl Place {
    fn new(text: &str, span: Range<usize>) -> Self {
        let (head, tail) = text.split_at(text.floor_char_boundary(span.start));
        let before = head.rsplit(['\n', '\r']).next().unwrap_or(head);
        let rest = tail.split(['\n', '\r']).next().unwrap_or(tail);
        let (marked, after) = rest.split_at(rest.floor_char_boundary(span.len()));
        let column = before.chars().count();
        let shown: String = before.chars().skip(column.saturating_sub(CONTEXT)).collect();
        Self {
            line: head.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: column + 1,
            before: format!("{}{}", if column > CONTEXT { "…" } else { "" }, excerpt(&shown)),
            marked: excerpt(marked),
            after: excerpt(after),
        }
    }
}

/// `None` in place of a refusal for size, so that another method can be tried.
pub fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        other => other.map(Some),
    }
}

/// `text` with its control characters spelt out, so that it cannot send commands to a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spelt = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spelt).collect()
}

/// The start of a user's text, short and free of control characters, to quote in a message.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(CONTEXT).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, help, file, place, .. } = &*self.0;
        let [help, file] = [help, file].map(|text| text.as_deref().map(printable));
        f.write_str(&printable(message))?;
        if let Some(Place { line, column, before, marked, after }) = place {
            let gutter = " ".repeat(line.to_string().len());
            let indent = " ".repeat(before.chars().count());
            let carets = "^".repeat(marked.chars().count().max(1));
            write!(f, "\n{gutter}--> {}:{line}:{column}", file.as_deref().unwrap_or("input"))?;
            write!(f, "\n{line} | {before}{marked}{after}\n{gutter} | {indent}{carets}")?;
        } else if let Some(file) = file {
            write!(f, "\n --> {file}")?;
        }
        help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}
