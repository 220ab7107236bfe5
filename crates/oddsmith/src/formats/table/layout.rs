//! Tells an edge list from a matrix, and refuses a table that could be both.

use super::cell::{Role, is_number};
use super::columns::Columns;
use super::{Row, Table};
use crate::formats::value::integer;
use crate::formats::{Layout, Model, Reading};
use crate::{Error, ErrorKind, Result};

/// The top of a table. Any rows above these are titles.
pub struct Head<'a> {
    /// The row of several cells that is just above the body.
    pub header: Option<&'a Row>,
    /// From the first row with a number on. It is never empty.
    pub body: &'a [Row],
}

impl<'a> Head<'a> {
    pub fn of(rows: &'a [Row]) -> Result<Self> {
        let start = rows.iter().position(|row| row.cells.len() > 1 && row.has_number()).ok_or_else(|| {
            Error::input(if rows.is_empty() { "the file is empty" } else { "the file has no table of numbers" })
                .help("write rows like `from,to,probability`, or a square matrix")
        })?;
        let (above, body) = rows.split_at(start);
        // Rows of one cell may follow a header only as states with no chances.
        let header = above.iter().rposition(|row| row.filled().nth(1).is_some()).filter(|&index| {
            let is_heading = |name| above[index].filled().any(|(_, heading)| heading == name);
            above[index + 1..].iter().flat_map(Row::filled).all(|(_, cell)| is_heading(cell))
        });
        Ok(Self { header: header.map(|index| &above[index]), body })
    }
}

impl Table<'_> {
    pub fn read(&self, reading: &Reading) -> Result<Model> {
        let rows = self.head();
        if reading.layout != Some(Layout::Matrix)
            && let Some(columns) = self.titled_columns(&rows, Role::Chance)?
        {
            return self.edge_list(&columns, reading);
        }
        let head = Head::of(&rows)?;
        let edges = || self.edge_list(&Columns::untitled(&head, 3), reading);
        // A matrix of three columns has at most three rows and a header.
        let is_small = head.body.len() <= 4 && head.body.iter().all(|row| row.filled().count() == 3);
        match reading.layout {
            Some(Layout::Edges) => edges(),
            None if is_list(&head) && is_small => either(&head, edges(), self.matrix(&head, reading)),
            None if is_list(&head) => edges().or_else(|error| match error.kind() {
                ErrorKind::Input => self.matrix(&head, reading).map_err(|_| error),
                _ => Err(error),
            }),
            _ => self.matrix(&head, reading),
        }
    }
}

/// Whether most rows fill the same three columns, under no wider header.
fn is_list(head: &Head) -> bool {
    let columns = |row: &Row| row.filled().map(|(column, _)| column).take(4).collect::<Vec<_>>();
    let first = head.body.iter().map(columns).find(|columns| columns.len() == 3);
    let alike = head.body.iter().filter(|row| Some(columns(row)) == first).count();
    // Above a matrix of two states, a header like `,0,1` is the first row with numbers.
    let has_corner = head.body.len() == 3 && head.body[0].filled().count() == 2;
    2 * alike >= head.body.len() && !has_corner && head.header.is_none_or(|row| row.filled().count() <= 3)
}

/// Chooses between the two readings of a small table of three columns.
fn either(head: &Head, edges: Result<Model>, matrix: Result<Model>) -> Result<Model> {
    let names = |nth: usize| head.body.iter().filter_map(move |row| row.filled().nth(nth)).map(|(_, cell)| cell);
    // A state may be called `0.5`, but far likelier that is a matrix with a mistake in it.
    let has_chances = names(0).chain(names(1)).any(|cell| is_number(cell) && integer(cell).is_none());
    let has_two_names = head.header.is_some_and(|row| row.filled().count() == 2) && head.body.len() == 2;
    let is_like_matrix = names(1).all(is_number) && (has_chances || has_two_names);
    match (edges, matrix) {
        (_, Ok(matrix)) if has_chances || head.header.is_some() => Ok(matrix),
        (Ok(_), Ok(_)) => Err(Error::input("the table could be an edge list or a matrix")
            .help("say which, with --layout edges or --layout matrix")),
        (Err(_), Ok(matrix)) => Ok(matrix),
        (Ok(_), Err(error)) if is_like_matrix => Err(error.help("if the table is an edge list, use --layout edges")),
        (Err(_), Err(error)) if is_like_matrix => Err(error),
        (edges, Err(_)) => edges,
    }
}
