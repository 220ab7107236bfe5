//! Splits delimited text into rows of cells.

use csv::StringRecord;

use super::cell;
use crate::formats::text::{Place, Text};
use crate::{Result, parallel};

/// Bytes of text in a batch of rows: enough to repay a thread, and few enough to stay in cache.
const BATCH_BYTES: u64 = 1 << 16;

/// A row that is not blank.
#[derive(Clone, Default)]
pub struct Row {
    pub cells: StringRecord,
    pub place: Place,
}

impl Row {
    /// A cell without the spaces around it; past the row's end, an empty one.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", cell::trimmed)
    }

    /// A cell as a state's name.
    #[inline]
    pub fn name(&self, column: usize) -> &str {
        cell::unguarded(self.cell(column))
    }

    /// The cells that are not empty, with their columns.
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(cell::trimmed).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The columns up to the last that is filled.
    pub fn width(&self) -> usize {
        self.filled().last().map_or(0, |(column, _)| column + 1)
    }

    pub fn has_number(&self) -> bool {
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

/// The rows that are neither blank nor comments.
pub struct RowReader<'a> {
    csv: csv::Reader<&'a [u8]>,
    /// Whether spaces delimit, so that a run of them counts as one.
    is_spaced: bool,
}

impl<'a> RowReader<'a> {
    pub fn new(text: Text<'a>, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { csv: builder.from_reader(text.0.as_bytes()), is_spaced: delimiter == b' ' }
    }

    /// Reads the next row into `row`, if there is one.
    #[inline]
    fn read(&mut self, row: &mut Row) -> bool {
        // Reading cannot fail: the text is in memory and is UTF-8, and rows may have any length.
        while self.csv.read_record(&mut row.cells).unwrap_or(false) {
            row.place = row.cells.position().map_or(0, |position| position.byte() as Place);
            if self.is_spaced && row.cells.iter().any(str::is_empty) {
                row.cells = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            if row.filled().next().is_some() && !row.is_comment(self.is_spaced) {
                return true;
            }
        }
        false
    }

    /// Replaces `batch` with the next rows, reusing its buffers.
    fn refill(&mut self, batch: &mut Vec<Row>) {
        let (mut count, end) = (0, self.csv.position().byte() + BATCH_BYTES);
        while count == 0 || self.csv.position().byte() < end {
            batch.resize_with(batch.len().max(count + 1), Row::default);
            if !self.read(&mut batch[count]) {
                break;
            }
            count += 1;
        }
        batch.truncate(count);
    }

    /// Visits all the rows in batches, while another thread splits the next batch.
    pub fn batches(mut self, mut visit: impl FnMut(&[Row]) -> Result<()>) -> Result<()> {
        let (mut batch, mut next) = (Vec::new(), Vec::new());
        self.refill(&mut batch);
        while !batch.is_empty() {
            let left = self.csv.get_ref().len() as f64;
            parallel::join(left, || visit(&batch), || self.refill(&mut next)).0?;
            std::mem::swap(&mut batch, &mut next);
        }
        Ok(())
    }
}

impl Iterator for RowReader<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let mut row = Row::default();
        self.read(&mut row).then_some(row)
    }
}
