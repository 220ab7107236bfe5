//! Splits delimited text into rows of cells.

use csv::StringRecord;

use super::cell;
use crate::formats::text::{Offset, Text};
use crate::{Result, parallel};

/// Bytes of text in a batch of rows: enough to repay a thread, and few enough to stay in cache.
const BATCH_BYTES: u64 = 1 << 18;

/// A row that is not blank.
#[derive(Clone, Default)]
pub struct Row {
    pub cells: StringRecord,
    pub place: Offset,
}

impl Row {
    /// A cell without the spaces around it; past the row's end, an empty one.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", cell::trimmed)
    }

    /// A cell as a state's name.
    #[inline(always)]
    pub fn name(&self, column: usize) -> &str {
        cell::unguarded(self.cell(column))
    }

    /// The cells that are not empty, with their columns.
    #[inline]
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(cell::trimmed)
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    }

    /// The columns up to the last that is filled.
    pub fn width(&self) -> usize {
        (0..self.cells.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |column| column + 1)
    }

    pub fn has_number(&self) -> bool {
        // One dash may be a name, but no header has two.
        self.filled().any(|(_, cell)| cell::is_number(cell))
            || self
                .filled()
                .filter(|(_, cell)| cell::is_dash(cell))
                .count()
                > 1
    }

    /// Whether it is the rule below the header of a Markdown table. Short dashes alone are zeros.
    fn is_rule(&self) -> bool {
        let is_drawn = |cell: &str| cell.contains('-') && cell.trim_matches(['-', ':']).is_empty();
        self.filled().all(|(_, cell)| is_drawn(cell))
            && self.filled().any(|(_, cell)| !cell::is_dash(cell))
    }

    /// Whether it is blank or a rule, or starts with `#` and not just because a name such as `#1` does.
    #[inline]
    fn is_skipped(&self, is_spaced: bool) -> bool {
        let first = self.cell(0);
        match first.strip_prefix('#') {
            None if first.is_empty() => self.width() == 0 || self.is_rule(),
            None => first.starts_with(['-', ':']) && self.is_rule(),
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
        builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true);
        Self {
            csv: builder.from_reader(text.0.as_bytes()),
            is_spaced: delimiter == b' ',
        }
    }

    /// Reads the next row into `row`, if there is one.
    #[inline]
    fn read(&mut self, row: &mut Row) -> bool {
        // Reading cannot fail: the text is in memory and is UTF-8, and rows may have any length.
        while self.csv.read_record(&mut row.cells).unwrap_or(false) {
            row.place = row
                .cells
                .position()
                .map_or(0, |position| position.byte() as Offset);
            if self.is_spaced && row.cells.iter().any(str::is_empty) {
                row.cells = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            if !row.is_skipped(self.is_spaced) {
                return true;
            }
        }
        false
    }

    /// Gathers the rows into batches on one thread, while another takes in the batch before.
    /// Only what `gather` keeps crosses between the cores' caches. `take` empties a batch for
    /// reuse.
    pub fn batches<Batch: Default + Send>(
        mut self,
        gather: impl Fn(&mut Batch, &Row) -> Result<()> + Sync,
        mut take: impl FnMut(&mut Batch) -> Result<()>,
    ) -> Result<()> {
        let work = self.csv.get_ref().len() as f64;
        let mut row = Row::default();
        let mut fill = |batch: &mut Batch| {
            let start = self.csv.position().byte();
            while self.csv.position().byte() < start + BATCH_BYTES && self.read(&mut row) {
                gather(batch, &row)?;
            }
            Ok(self.csv.position().byte() > start)
        };
        let mut full = Default::default();
        let mut empty = Default::default();
        let mut is_filled = fill(&mut full);
        while is_filled? {
            let taken;
            (taken, is_filled) = parallel::join(work, || take(&mut full), || fill(&mut empty));
            taken?;
            std::mem::swap(&mut full, &mut empty);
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
