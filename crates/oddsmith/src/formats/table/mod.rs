//! Tables as people save them: delimited text and workbooks, holding an edge list or a matrix.

mod cell;
mod layout;
mod list;
mod matrix;
#[cfg(feature = "xlsx")]
mod xlsx;

use csv::StringRecord;

pub use cell::{Role, spreadsheet_text};
#[cfg(feature = "xlsx")]
pub use xlsx::read as read_workbook;

use super::text::{Place, Text};
use crate::{Error, Result};

/// In order of preference. A comma comes late because it may be a decimal mark.
const DELIMITERS: [u8; 5] = *b"\t;|, ";
/// Rows that are looked at to tell the delimiter, the header and the layout.
const HEAD_ROWS: usize = 64;
/// Bytes that are looked at to tell the delimiter.
const HEAD_BYTES: usize = 1 << 16;
/// Twice this many bytes without a line's end are refused, since each cell takes eight to index.
const LINE_BYTES: usize = 1 << 21;

/// Whether `bytes` start like a zip archive, which an xlsx file is.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

#[cfg(not(feature = "xlsx"))]
pub fn read_workbook(_: &str, _: &[u8], _: &super::Reading) -> Result<super::Model> {
    Err(Error::input("this build does not read workbooks").help("save the sheet as CSV"))
}

/// Delimited text.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    text: Text<'a>,
    delimiter: u8,
    /// The file and sheet that the text was made from, if any. Its places are then cells.
    sheet: Option<&'a str>,
}

/// A row that is not blank.
#[derive(Clone, Default)]
struct Row {
    cells: StringRecord,
    place: Place,
}

impl Row {
    /// A cell without the spaces around it; past the row's end, an empty one.
    #[inline]
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", cell::trimmed)
    }

    /// The cells that are not empty, with their columns.
    #[inline]
    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(cell::trimmed).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The columns up to the last that is filled.
    fn width(&self) -> usize {
        self.filled().last().map_or(0, |(column, _)| column + 1)
    }

    fn has_number(&self) -> bool {
        self.filled().any(|(_, cell)| cell::is_number(cell))
    }

    /// Whether it starts with `#`, and not just because a name such as `#1` does.
    #[inline]
    fn is_comment(&self, is_spaced: bool) -> bool {
        match self.cell(0).strip_prefix('#') {
            None => false,
            Some("") if is_spaced => true,
            Some(rest) => self.width() == 1 || rest.starts_with(' ') && !self.has_number(),
        }
    }
}

/// Reads a table's rows into one buffer.
struct RowReader<'a> {
    csv: csv::Reader<&'a [u8]>,
    is_spaced: bool,
    row: Row,
}

impl RowReader<'_> {
    #[inline]
    fn next(&mut self) -> Option<&Row> {
        // Reading cannot fail: the text is in memory and is UTF-8, and rows may have any length.
        while self.csv.read_record(&mut self.row.cells).ok()? {
            self.row.place = self.row.cells.position().map_or(0, |position| position.byte() as Place);
            if self.is_spaced && self.row.cells.iter().any(str::is_empty) {
                self.row.cells = self.row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            if self.row.filled().next().is_some() && !self.row.is_comment(self.is_spaced) {
                return Some(&self.row);
            }
        }
        None
    }
}

impl<'a> Table<'a> {
    /// The table whose delimiter sets a number apart in the most rows.
    pub fn new(text: Text<'a>) -> Result<Self> {
        let mut stretches = text.0.as_bytes().chunks_exact(LINE_BYTES);
        if let Some(index) = stretches.position(|stretch| memchr::memchr2(b'\n', b'\r', stretch).is_none()) {
            let error = Error::limit(format!("a line is past the limit of {LINE_BYTES} bytes"));
            return Err(text.locate(error, (index * LINE_BYTES) as Place));
        }
        // The head runs on past a matrix's header, which may be long and hold no number.
        let head = text.lines().nth(2).map_or(text.0.len(), |line| text.place(line) as usize + HEAD_BYTES);
        let head = Text(&text.0[..text.0.floor_char_boundary(head.min(4 * LINE_BYTES))]);
        let delimiter = DELIMITERS.into_iter().rev().max_by_key(|&delimiter| {
            let rows = Table { text: head, delimiter, sheet: None }.head();
            rows.iter().filter(|row| row.cells.len() > 1 && row.has_number()).count()
        });
        Ok(Self { text, delimiter: delimiter.unwrap_or(b','), sheet: None })
    }

    fn reader(&self) -> RowReader<'a> {
        let mut builder = csv::ReaderBuilder::new();
        let csv =
            builder.delimiter(self.delimiter).has_headers(false).flexible(true).from_reader(self.text.0.as_bytes());
        RowReader { csv, is_spaced: self.delimiter == b' ', row: Row::default() }
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let mut reader = self.reader();
        std::iter::from_fn(move || reader.next().cloned())
    }

    fn head(&self) -> Vec<Row> {
        self.rows().take(HEAD_ROWS).collect()
    }

    /// Gives a failure the place of a cell.
    #[inline]
    fn at<T>(&self, row: &Row, column: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.locate_cell(error, row, column))
    }

    #[cold]
    fn locate_cell(&self, error: Error, row: &Row, column: usize) -> Error {
        if let Some(sheet) = self.sheet {
            return error.in_file(format!("{sheet}, cell {}{}", column_letters(column), self.line(row.place)));
        }
        // Cells are copies without their quotes, so each is looked for in turn.
        let (mut rest, mut found) = (self.row_text(row.place), "");
        for index in 0..=column {
            let cell = row.cell(index);
            let Some(start) = rest.find(cell) else { return self.locate(error, row.place) };
            (found, rest) = rest[start..].split_at(cell.len());
            let delimiter = rest.find([self.delimiter as char, '\n', '\r']).unwrap_or(rest.len());
            rest = &rest[delimiter..];
            rest = rest.strip_prefix(self.delimiter as char).unwrap_or(rest);
        }
        error.at_part(self.text.0, found)
    }

    /// Points at the row at `place`.
    fn locate(&self, error: Error, place: Place) -> Error {
        match self.sheet {
            Some(sheet) => error.in_file(format!("{sheet}, row {}", self.line(place))),
            None => self.text.locate(error, self.text.place(self.row_text(place))),
        }
    }

    /// The text from a row on. A row's place is before any blank lines above it.
    fn row_text(&self, place: Place) -> &'a str {
        self.text.0.get(place as usize..).unwrap_or("").trim_start_matches(['\n', '\r'])
    }

    fn line(&self, place: Place) -> usize {
        let above = &self.text.0.as_bytes()[..self.text.place(self.row_text(place)) as usize];
        memchr::memchr_iter(b'\n', above).count() + 1
    }
}

/// A spreadsheet's name for a column: `A` to `Z`, then `AA`.
fn column_letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
