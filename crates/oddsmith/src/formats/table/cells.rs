//! Tables that are in memory already.

use super::delimited::{Delimited, TextTable};
use crate::chain::Model;
use crate::formats::reading::Reading;
use crate::formats::text::Text;
use crate::{Result, limits};

/// Rows of cells, such as those of a data frame, to be read just as a CSV file is.
///
/// ```
/// use oddsmith::formats::{Cells, Reading};
///
/// let mut cells = Cells::with_header();
/// cells.add_row(["", "To play", "To end"])?;
/// cells.add_row(["play", "75", "25"])?;
/// assert_eq!(cells.read(&Reading::default())?.chain.odds().mean()?.to_string(), "4");
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Cells {
    text: String,
    has_header: bool,
}

impl Cells {
    /// No rows yet. The first will be the header, whatever it holds.
    pub fn with_header() -> Self {
        Self {
            text: String::new(),
            has_header: true,
        }
    }

    /// Adds a row below the others.
    pub fn add_row(&mut self, row: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        for (column, cell) in row.into_iter().enumerate() {
            self.text.extend((column > 0).then_some(','));
            append(&mut self.text, cell.as_ref());
        }
        self.text.push('\n');
        limits::check(
            self.text.len() as u64,
            limits::FILE_BYTES,
            "bytes in a table",
        )
    }

    /// The chain. An error shows its place in the table as CSV.
    pub fn read(&self, reading: &Reading) -> Result<Model> {
        let source = if self.has_header {
            Delimited::Frame
        } else {
            Delimited::File
        };
        TextTable {
            text: Text(&self.text),
            delimiter: b',',
            source,
        }
        .read(reading)
    }
}

/// Adds a cell to comma-separated `text`, on one line.
pub fn append(text: &mut String, cell: &str) {
    if cell.contains([',', '"', '\n', '\r']) {
        text.extend([
            "\"",
            &cell.replace('"', "\"\"").replace(['\n', '\r'], " "),
            "\"",
        ]);
    } else {
        text.push_str(cell);
    }
}
