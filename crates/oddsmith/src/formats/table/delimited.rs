//! Delimited text, and the places of its rows and cells.

use super::row::{Row, RowReader};
use crate::formats::text::{Offset, Text};
use crate::{Error, Result};

/// In order of preference. A comma comes late because it may be a decimal mark.
const DELIMITERS: [u8; 5] = *b"\t;|, ";
/// Rows that are looked at to tell the delimiter, the header and the layout.
const HEAD_ROWS: usize = 64;
/// Bytes that are looked at to tell the delimiter.
const HEAD_BYTES: usize = 1 << 16;
/// Twice this many bytes without a line's end are refused, since each cell takes eight to index.
const LINE_BYTES: usize = 1 << 21;

pub const CUT_SHORT: &str =
    "is the file cut off? If not, write 0 for each probability or reward that is left out";

/// What a table's text was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delimited<'a> {
    File,
    /// The sheet of this name. Its places are cells, and its rows end at their last filled one.
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code))]
    Sheet(&'a str),
    /// A data frame, whose first row is its header.
    Frame,
}

/// Delimited text.
#[derive(Clone, Copy)]
pub struct TextTable<'a> {
    pub(super) text: Text<'a>,
    pub(super) delimiter: u8,
    pub(super) source: Delimited<'a>,
}

impl<'a> TextTable<'a> {
    /// The table whose delimiter sets a number apart in the most rows.
    pub fn new(text: Text<'a>) -> Result<Self> {
        let mut stretches = text.0.as_bytes().chunks_exact(LINE_BYTES);
        if let Some(index) =
            stretches.position(|stretch| memchr::memchr2(b'\n', b'\r', stretch).is_none())
        {
            let error = Error::limit(format!("a line is past the limit of {LINE_BYTES} bytes"));
            return Err(text.locate(error, (index * LINE_BYTES) as Offset));
        }
        // The head runs on past a matrix's header, which may be long and hold no number.
        let head = text
            .lines()
            .nth(2)
            .map_or(text.0.len(), |line| text.place(line) as usize + HEAD_BYTES);
        let head = Text(&text.0[..text.0.floor_char_boundary(head.min(4 * LINE_BYTES))]);
        // In Markdown, spaces too set every number apart, and even those in names.
        let is_rule = |line: &str| {
            line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: \r".contains(c))
        };
        let delimiters = match head.0.lines().any(is_rule) {
            true => &b"|"[..],
            false => &DELIMITERS,
        };
        let delimiter = delimiters.iter().copied().rev().max_by_key(|&delimiter| {
            let is_used = head.0.as_bytes().contains(&delimiter);
            let rows = is_used.then(|| {
                TextTable {
                    text: head,
                    delimiter,
                    source: Delimited::File,
                }
                .head()
            });
            rows.iter()
                .flatten()
                .filter(|row| row.cells.len() > 1 && row.has_number())
                .count()
        });
        Ok(Self {
            text,
            delimiter: delimiter.unwrap_or(b','),
            source: Delimited::File,
        })
    }

    pub(super) fn rows(&self) -> RowReader<'a> {
        RowReader::new(self.text, self.delimiter)
    }

    /// The row at `place`, read again.
    pub(super) fn row_at(&self, place: Offset) -> Row {
        let row = RowReader::new(Text(self.row_text(place)), self.delimiter).next();
        Row {
            place,
            ..row.unwrap_or_default()
        }
    }

    pub(super) fn head(&self) -> Vec<Row> {
        self.rows().take(HEAD_ROWS).collect()
    }

    /// Refuses a row that ends before `column`, where a blank would have been read as zero.
    #[inline]
    pub(super) fn check_length(&self, row: &Row, column: usize) -> Result<()> {
        if column < row.cells.len() || matches!(self.source, Delimited::Sheet(_)) {
            return Ok(());
        }
        Err(self.locate(
            Error::input("the row is cut short").help(CUT_SHORT),
            row.place,
        ))
    }

    /// Gives a failure the place of a cell.
    #[inline]
    pub(super) fn at<T>(&self, row: &Row, column: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.locate_cell(error, row, column))
    }

    #[cold]
    pub(super) fn locate_cell(&self, error: Error, row: &Row, column: usize) -> Error {
        if let Delimited::Sheet(sheet) = self.source {
            return error.in_file(format!(
                "{sheet}, cell {}{}",
                column_letters(column),
                self.line(row.place)
            ));
        }
        // Cells are copies without their quotes, so each is looked for in turn.
        let mut rest = self.row_text(row.place);
        let mut found = "";
        for index in 0..=column {
            let cell = row.cell(index);
            let Some(start) = rest.find(cell) else {
                return self.locate(error, row.place);
            };
            (found, rest) = rest[start..].split_at(cell.len());
            let delimiter = rest
                .find([self.delimiter as char, '\n', '\r'])
                .unwrap_or(rest.len());
            rest = &rest[delimiter..];
            rest = rest.strip_prefix(self.delimiter as char).unwrap_or(rest);
        }
        error.at_part(self.text.0, found)
    }

    /// Points at the row at `place`.
    pub(super) fn locate(&self, error: Error, place: Offset) -> Error {
        match self.source {
            Delimited::Sheet(sheet) => error.in_file(format!("{sheet}, row {}", self.line(place))),
            _ => self
                .text
                .locate(error, self.text.place(self.row_text(place))),
        }
    }

    /// The text from a row on. A row's place is before any blank lines above it.
    fn row_text(&self, place: Offset) -> &'a str {
        self.text
            .0
            .get(place as usize..)
            .unwrap_or("")
            .trim_start_matches(['\n', '\r'])
    }

    fn line(&self, place: Offset) -> usize {
        let above = &self.text.0.as_bytes()[..self.text.place(self.row_text(place)) as usize];
        memchr::memchr_iter(b'\n', above).count() + 1
    }
}

/// A spreadsheet's name for a column: `A` to `Z`, then `AA`.
fn column_letters(column: usize) -> String {
    let before = (column / 26)
        .checked_sub(1)
        .map(column_letters)
        .unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
