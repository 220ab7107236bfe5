//! The top of a table: its titles, its header and the numbers of its rows.

use super::cell::is_word;
use super::row::Row;
use crate::formats::value::integer;
use crate::{Error, Result};

/// The top of a table. Any rows above these are titles.
pub struct Head<'a> {
    /// The row of several cells that is just above the body.
    pub header: Option<&'a Row>,
    /// From the first row with a number on. It is never empty.
    pub body: &'a [Row],
}

impl<'a> Head<'a> {
    pub fn of(rows: &'a [Row]) -> Result<Self> {
        let start = rows
            .iter()
            .position(|row| row.cells.len() > 1 && row.has_number())
            .ok_or_else(|| {
                Error::input(if rows.is_empty() {
                    "the file is empty"
                } else {
                    "the file has no table of numbers"
                })
                .help("write rows like `from,to,probability`, or a square matrix")
            })?;
        // pandas numbers columns that have no names.
        let counts_columns = rows[start]
            .cells
            .iter()
            .skip(1)
            .zip(0..)
            .all(|(cell, count)| integer(cell) == Some(count));
        if let Ok(head) = Self::with_header(&rows[start..])
            && counts_columns
            && head.has_row_numbers()
        {
            return Ok(head);
        }
        let (above, body) = rows.split_at(start);
        // Rows of one cell may follow a header only as states with no chances.
        let header = above
            .iter()
            .rposition(|row| row.filled().nth(1).is_some())
            .filter(|&index| {
                let is_heading = |name| above[index].filled().any(|(_, heading)| heading == name);
                above[index + 1..]
                    .iter()
                    .flat_map(Row::filled)
                    .all(|(_, cell)| is_heading(cell))
            });
        Ok(Self {
            header: header.map(|index| &above[index]),
            body,
        })
    }

    /// The head of a table whose first row is known to be its header.
    pub fn with_header(rows: &'a [Row]) -> Result<Self> {
        match rows {
            [header, body @ ..] if !body.is_empty() => Ok(Self {
                header: Some(header),
                body,
            }),
            _ => Err(Error::input("the table has no rows")),
        }
    }

    /// Whether every row is a later column's heading and then numbers, as in a matrix.
    pub fn names_rows(&self) -> bool {
        let is_heading = |(side, name)| {
            self.header
                .is_some_and(|row| row.filled().any(|cell| cell.0 > side && cell.1 == name))
        };
        self.body.iter().all(|row| {
            let mut cells = row.filled();
            cells.next().is_some_and(is_heading) && !cells.any(|(_, cell)| is_word(cell))
        })
    }

    /// Whether the first column only counts the rows, as R and pandas write it.
    pub fn has_row_numbers(&self) -> bool {
        let is_corner = |cell: &str| {
            matches!(
                cell,
                "" | "X" | "...1" | "Unnamed: 0" | "index" | "id" | "#"
            )
        };
        self.header.is_some_and(|header| is_corner(header.cell(0))) && self.counts_rows()
    }

    /// Whether the header leaves out the cell above the row numbers, as R's `write.table` does.
    pub fn lacks_corner(&self) -> bool {
        let is_short = |header: &Row| {
            self.body
                .iter()
                .all(|row| row.width() == header.cells.len() + 1)
        };
        self.header.is_some_and(is_short)
            && self.body.len() > 1
            && self.body[0].cell(0) == "1"
            && self.counts_rows()
    }

    fn counts_rows(&self) -> bool {
        let numbers = || self.body.iter().map(|row| integer(row.cell(0)));
        [0, 1].into_iter().any(|first| {
            numbers()
                .zip(first..)
                .all(|(number, count)| number == Some(count))
        })
    }

    /// The cells of `row` that are not empty, without the row's number.
    pub fn filled(&self, row: &'a Row) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let first = usize::from(self.has_row_numbers());
        row.filled().filter(move |&(column, _)| column >= first)
    }
}
