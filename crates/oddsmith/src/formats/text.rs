//! Lines, words and places in the formats that programs write.

use super::value::{Literal, integer};
use crate::{Error, Fraction, Result, excerpt, limits};

/// A file's whole text. The `part` or `word` that a method takes is a slice of it, which gives
/// any error its place.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub &'a str);

/// A byte offset in a [`Text`]. Decoding at most triples [`limits::FILE_BYTES`], so it fits.
pub type Offset = u32;

impl<'a> Text<'a> {
    /// The lines that are not blank, trimmed.
    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        let text = self.0.trim_ascii();
        let mut start = 0;
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
        ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii())
            .filter(|line| !line.is_empty())
    }

    /// The same, less those that start with the comment mark.
    pub fn lines_without(self, mark: char) -> impl Iterator<Item = &'a str> {
        self.lines().filter(move |line| !line.starts_with(mark))
    }

    /// The `#` comments at the top, without their marks.
    pub fn heading(self) -> impl Iterator<Item = &'a str> {
        self.lines()
            .map_while(|line| line.strip_prefix('#'))
            .map(str::trim)
    }

    pub fn place(self, part: &str) -> Offset {
        part.as_ptr().addr().saturating_sub(self.0.as_ptr().addr()) as Offset
    }

    /// Points at the rest of the line from `place`.
    pub fn locate(self, error: Error, place: Offset) -> Error {
        error.at(self.0, place as usize..self.0.len())
    }

    pub fn error(self, part: &str, message: impl Into<String>) -> Error {
        Error::input(message).at_part(self.0, part)
    }

    /// The same for a kind of model that is not read.
    pub fn unsupported(self, part: &str, message: impl Into<String>) -> Error {
        Error::unsupported(message).at_part(self.0, part)
    }

    /// Gives a failure the place of `part`.
    #[inline]
    pub fn at<T>(self, part: &str, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at_part(self.0, part))
    }

    pub fn expected(self, what: &str, word: &str) -> Error {
        match word {
            "" => self
                .error(word, format!("{what} is missing"))
                .help("is the file cut off?"),
            _ => self.error(
                word,
                format!("expected {what}, but found `{}`", excerpt(word)),
            ),
        }
    }

    /// Refuses anything that is left of a line.
    #[inline]
    pub fn end(self, rest: &str) -> Result<()> {
        if rest.is_empty() {
            Ok(())
        } else {
            Err(self.expected("the end of the line", rest))
        }
    }

    /// A header's count of `what`.
    pub fn count(self, word: &str, what: &str, limit: u64) -> Result<usize> {
        match integer(word) {
            Some(count) if count <= limit => Ok(count as usize),
            _ if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) => {
                Err(self.expected(&format!("the number of {what}"), word))
            }
            _ => self.at(
                word,
                Err(Error::limit(format!(
                    "{} {what} is past the limit of {limit}",
                    excerpt(word)
                ))),
            ),
        }
    }

    /// The most states that a header or an index may call for. A long file may have as many as it
    /// has room to mention.
    pub fn most_states(self) -> u64 {
        (self.0.len() as u64 / 4).clamp(limits::FILE_STATES, limits::STATES)
    }

    /// Refuses a list with more lines than a file may have transitions, before any is read.
    pub fn check_lines(self, has_header: bool) -> Result<()> {
        if self.0.len() as u64 <= limits::FILE_EDGES {
            return Ok(());
        }
        let lines = memchr::memchr_iter(b'\n', self.0.as_bytes())
            .count()
            .saturating_sub(has_header.into());
        limits::check(lines as u64, limits::FILE_EDGES, "lines of transitions")
    }

    /// Holds a header to the count that it gave in `word`.
    pub fn confirm(self, word: &str, what: &str, found: usize) -> Result<()> {
        match integer(word).unwrap_or(0) {
            count if count == found as u64 => Ok(()),
            count => {
                let error = self.error(
                    word,
                    format!("the header counts {count} {what}, but the file has {found}"),
                );
                Err(if count > found as u64 {
                    error.help("is the file cut off?")
                } else {
                    error
                })
            }
        }
    }

    /// One of `states` states that are numbered from 0.
    #[inline]
    pub fn state(self, word: &str, states: usize) -> Result<usize> {
        self.state_from(0, word, states)
    }

    /// One of `states` states that the file numbers from `first`.
    #[inline]
    pub fn state_from(self, first: u64, word: &str, states: usize) -> Result<usize> {
        let number = integer(word).ok_or_else(|| self.expected("a state's number", word))?;
        match number.checked_sub(first) {
            Some(state) if state < states as u64 => Ok(state as usize),
            _ => Err(self.error(
                word,
                format!("state {number} is not among the {states} that count from {first}"),
            )),
        }
    }

    #[inline(always)]
    pub fn value(self, word: &str) -> Result<Literal> {
        if word.is_empty() {
            Err(self.expected("a number", word))
        } else {
            self.at(word, Literal::parse(word))
        }
    }

    pub fn fraction(self, word: &str) -> Result<Fraction> {
        self.value(word).map(Fraction::from)
    }
}

/// Takes the first word off the trimmed `rest`. When none is left it is empty, but has a place.
#[inline]
pub fn word<'a>(rest: &mut &'a str) -> &'a str {
    let (word, tail) = rest.split_at(
        rest.bytes()
            .position(|byte| byte <= b' ')
            .unwrap_or(rest.len()),
    );
    *rest = &tail[tail
        .bytes()
        .position(|byte| byte > b' ')
        .unwrap_or(tail.len())..];
    word
}

/// Takes the first word off `rest`, or all that is between quotes.
pub fn quoted_word<'a>(rest: &mut &'a str) -> &'a str {
    let Some((inside, tail)) = rest.strip_prefix('"').and_then(|open| open.split_once('"')) else {
        return word(rest);
    };
    *rest = tail.trim_ascii_start();
    inside
}

/// Refuses what cannot name a state.
#[inline(always)]
pub fn state_name(name: &str) -> Result<&str> {
    if name.is_empty() {
        Err(Error::input("a state's name is missing"))
    } else {
        intact(name)
    }
}

/// Refuses a name that decoding has damaged, since two different names may have become one.
#[inline(always)]
pub fn intact(name: &str) -> Result<&str> {
    if name.is_ascii() || !name.contains(char::REPLACEMENT_CHARACTER) {
        Ok(name)
    } else {
        Err(garbled(name))
    }
}

#[cold]
fn garbled(name: &str) -> Error {
    Error::input(format!(
        "the name `{}` has letters in an unknown encoding",
        excerpt(name)
    ))
    .help("save as UTF-8 (in a spreadsheet, \"CSV UTF-8\")")
}
