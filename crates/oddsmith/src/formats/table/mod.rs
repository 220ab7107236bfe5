//! Tables as people save them: delimited text and workbooks, holding an edge list or a matrix.
//!
//! Every source becomes delimited text, a [`Table`]. `layout` is the way in, and hands it to `list`
//! or to `matrix`.

mod cell;
mod cells;
mod columns;
mod delimited;
mod frame;
mod head;
mod layout;
mod list;
mod matrix;
mod names;
mod numbers;
mod rewards;
mod row;
mod totals;
#[cfg(feature = "xlsx")]
mod workbook;

pub use cell::{Role, spreadsheet_text};
pub use cells::Cells;
pub use delimited::TextTable;
#[cfg(feature = "xlsx")]
pub use workbook::read as read_workbook;

/// Whether `bytes` start like a zip archive, as xlsx and ods files do, or like an xls file.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

#[cfg(not(feature = "xlsx"))]
pub fn read_workbook(
    _: &str,
    _: &[u8],
    _: &super::reading::Reading,
) -> crate::Result<crate::chain::Model> {
    Err(crate::Error::input("this build does not read workbooks").help("save the sheet as CSV"))
}
