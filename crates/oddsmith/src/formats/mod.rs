//! Chains as other tools and spreadsheets write them.
//!
//! [`read`] turns a file's bytes into a [`Model`], [`Edges`] does the same for data in memory, and
//! [`export`] writes one out. Every reader fills an [`Edges`], so all check their rows alike.
//!
//! ```
//! use oddsmith::formats::{Reading, read};
//!
//! let file = b"from,to,probability\nplay,play,75%\nplay,end,1/4\n";
//! let model = read("game.csv", file, &Reading::default(), &|_| Ok(None))?;
//! let odds = model.chain.odds().target(model.states_named("end")?);
//! assert_eq!(odds.mean()?.to_string(), "4");
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod bytes;
mod drn;
mod edges;
mod explicit;
mod export;
mod json;
mod labels;
mod lookup;
mod market;
mod model;
mod numbering;
mod rewards;
mod rows;
mod table;
mod text;
mod value;

pub use bytes::decode;
pub use edges::Edges;
pub use explicit::side_files;
pub use export::{Export, export};
pub use model::{Model, Names};
pub use table::spreadsheet_text;

use crate::{Error, Result};
use table::Table;
use text::Text;

/// How a table holds its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A row for each transition: from, to, probability.
    Edges,
    /// A row and a column for each state.
    Matrix,
}

/// What settles an ambiguous file. By default such a file is refused, with the flag to use.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The layout of a table that could be either (`--layout`).
    pub layout: Option<Layout>,
    /// A column holds a state's chances, and not a row (`--by-column`).
    pub by_column: bool,
    /// The chances of a transition that is given twice add up (`--sum-repeats`).
    pub sum_repeats: bool,
    /// The sheet of a workbook that has several (`--sheet`).
    pub sheet: Option<String>,
}

/// Fetches the bytes of the file at a path, if there is one.
type Beside<'a> = &'a dyn Fn(&str) -> Result<Option<Vec<u8>>>;

/// Reads a chain in any known format, gzipped or not.
///
/// `name` is the file's path, or `-` for standard input; where its extension does not tell the
/// format, the content does. `beside` fetches the labels, names and rewards that lie next to a
/// `.tra` file, and gives `None` for a path that does not exist.
pub fn read(
    name: &str,
    bytes: &[u8],
    reading: &Reading,
    beside: &dyn Fn(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Model> {
    let model = bytes::unpack(bytes).and_then(|bytes| {
        if table::is_workbook(&bytes) {
            return table::read_workbook(name, &bytes, reading);
        }
        if reading.sheet.is_some() {
            return Err(Error::input("a sheet was named, but this is no workbook"));
        }
        let content = bytes::to_text(&bytes)?;
        let text = Text(&content);
        match Format::of(name, text) {
            Format::Table => Table::new(text)?.read(reading),
            _ if reading.layout.is_some() => Err(Error::input("a layout was given, but this file is no table")),
            Format::Drn => drn::read(text, reading),
            Format::Explicit => explicit::read(name, text, reading, beside),
            Format::Json => json::read(text, reading),
            Format::Market => market::read(text, reading),
        }
    });
    model.map_err(|error: Error| error.in_file(name))
}

enum Format {
    Drn,
    Explicit,
    Json,
    Market,
    Table,
}

impl Format {
    fn of(name: &str, text: Text) -> Self {
        match stem_and_extension(name).1.as_str() {
            "drn" => Self::Drn,
            "tra" => Self::Explicit,
            "json" => Self::Json,
            "mtx" => Self::Market,
            _ if drn::is_like(text) => Self::Drn,
            _ if json::is_like(text) => Self::Json,
            _ if market::is_like(text) => Self::Market,
            "csv" | "tsv" => Self::Table,
            _ if explicit::is_like(text) => Self::Explicit,
            _ => Self::Table,
        }
    }
}

/// Splits a path at its last dot before any `.gz`. The extension comes in lower case.
fn stem_and_extension(path: &str) -> (&str, String) {
    let path = path.strip_suffix(".gz").unwrap_or(path);
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => (stem, extension.to_ascii_lowercase()),
        _ => (path, String::new()),
    }
}
