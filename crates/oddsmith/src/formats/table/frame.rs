//! Finds the columns of a matrix: those of its states, and the one that names its rows.

use foldhash::HashSet;

use super::cell::{Role, by_value, is_number, is_word};
use super::head::Head;
use super::row::Row;
use super::totals::is_total;
use crate::formats::value::integer;

/// Where a matrix keeps what.
pub struct Frame<'a> {
    /// The cell that names each column's state, if any does.
    pub names: Vec<(&'a Row, usize)>,
    /// The column of each state, ascending.
    pub columns: Vec<usize>,
    /// The column that names the rows, which may then come in any order.
    pub side: Option<usize>,
    /// The columns without chances: names, notes, row numbers and totals.
    pub others: Vec<usize>,
    /// The first column of words that names nothing.
    pub notes: Option<usize>,
}

impl<'a> Frame<'a> {
    pub fn of(head: &Head<'a>) -> Self {
        head.header.map_or_else(
            || Self::bare(head.body),
            |header| Self::headed(head, header),
        )
    }

    /// Each state's column and name, if the states have names.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let names = self.names.iter().map(|&(row, cell)| row.name(cell));
        self.columns.iter().copied().zip(names)
    }

    /// Makes a named `column` one without chances.
    pub fn leave_out(&mut self, column: usize) {
        if let Ok(index) = self.columns.binary_search(&column) {
            self.names.remove(index);
            self.others.push(self.columns.remove(index));
        }
    }

    fn headed(head: &Head, header: &'a Row) -> Self {
        let body = head.body;
        let margin = margin(body);
        let key = |cell| by_value(cell).to_lowercase();
        let names: HashSet<_> = header.filled().map(|(_, cell)| key(cell)).collect();
        let cells = |column| body.iter().map(move |row| row.cell(column));
        let is_name = |cell| names.contains(&key(cell));
        let has_names = |column| {
            cells(column).any(is_name) && cells(column).all(|cell| is_name(cell) || is_total(cell))
        };
        let is_worded = |column| !cells(column).any(is_number) && cells(column).any(is_word);
        let worded: Vec<_> = (margin..width(body))
            .filter(|&column| is_worded(column))
            .collect();
        let first_heading = header.filled().next().map_or(0, |(column, _)| column);
        let is_wider = first_heading == margin && width(body) > header.width();
        let heads_numbers = Role::of(header.cell(margin)) == Some(Role::From)
            && (header.filled().count() != body.len()
                || header.filled().skip(1).all(|(_, cell)| is_number(cell)));
        let is_square =
            header.filled().count() == body.len() && cells(margin).all(is_number) && !is_wider;
        let is_numbered = head.has_row_numbers();
        let is_at_margin = margin < first_heading
            || is_worded(margin)
            || is_numbered
            || heads_numbers
            || has_names(margin) && !is_square;
        let is_side = |&column: &usize| has_names(column) || is_numbered && column == 1;
        let side = worded
            .iter()
            .copied()
            .find(is_side)
            .or(is_at_margin.then_some(margin));
        // R's `write.table` leaves out the corner, so each heading is one column to the left.
        let is_shifted = is_wider
            && side == Some(margin)
            && cells(margin).any(|cell| by_value(cell) == by_value(header.cell(margin)));
        let notes = worded.iter().copied().find(|&column| Some(column) != side);
        let others: Vec<_> = worded
            .into_iter()
            .chain(side)
            .chain(is_numbered.then_some(0))
            .collect();
        let skipped: HashSet<_> = others.iter().collect();
        let (names, columns) = header
            .filled()
            .map(|(column, _)| ((header, column), column + usize::from(is_shifted)))
            .filter(|(_, column)| !skipped.contains(column))
            .unzip();
        Self {
            names,
            columns,
            side,
            others,
            notes,
        }
    }

    fn bare(body: &'a [Row]) -> Self {
        let side = margin(body);
        let width = width(body);
        let is_named = body.iter().all(|row| is_word(row.cell(side)));
        let is_full = body.iter().any(|row| row.filled().count() == width - side);
        let (names, columns) = match is_named {
            true => (
                body.iter().map(|row| (row, side)).collect(),
                side + 1..width,
            ),
            false if is_full && body.iter().any(|row| row.cells.len() != body.len()) => {
                (Vec::new(), side..width)
            }
            // Where blanks stand for zeros, an empty column is a state and not a margin.
            false => (
                Vec::new(),
                0..body.iter().map(|row| row.cells.len()).max().unwrap_or(0),
            ),
        };
        let others = Vec::from_iter(is_named.then_some(side));
        Self {
            names,
            columns: columns.collect(),
            side: None,
            others,
            notes: None,
        }
    }
}

/// The first column that any row fills.
fn margin(rows: &[Row]) -> usize {
    rows.iter()
        .filter_map(|row| row.filled().next())
        .map(|(column, _)| column)
        .min()
        .unwrap_or(0)
}

pub fn width(rows: &[Row]) -> usize {
    rows.iter().map(Row::width).max().unwrap_or(0)
}

/// Whether `first`, though it holds a number, names the states of `rest`.
pub fn is_header(head: &Head, first: &Row, rest: &[Row]) -> bool {
    if rest.is_empty()
        || head.has_row_numbers()
        || (Head {
            body: &head.body[..1],
            ..*head
        })
        .names_rows()
    {
        return false;
    }
    let side = margin(rest);
    let names: HashSet<_> = first.filled().map(|(_, cell)| cell).collect();
    let beside: HashSet<_> = rest.iter().map(|row| row.cell(side)).collect();
    let has_corner = !is_number(first.cell(side)) || first.width() < width(rest);
    // One row may be a start or the totals, with no column.
    let strays = usize::from(
        rest.len() > 2 || !is_word(first.cell(side)) || Role::of(first.cell(side)).is_some(),
    );
    let values: HashSet<_> = names.iter().map(|name| by_value(name)).collect();
    let unnamed = beside
        .iter()
        .filter(|name| !values.contains(&by_value(name)));
    let names_rows = rest.len() > 1 && beside.len() == rest.len() && unnamed.count() <= strays;
    let is_one_more = names.len() == rest.len()
        && names
            .iter()
            .all(|name| integer(name).is_some() || !is_number(name));
    let is_like_rest = is_word(first.cell(side)) && beside.iter().all(|name| is_word(name));
    let is_titled = Role::of(first.cell(side)) == Some(Role::From) && names.len() == rest.len() + 1;
    let has_integers = first
        .filled()
        .skip(1)
        .all(|(_, name)| integer(name).is_some());
    names.len() == first.filled().count()
        && (has_corner && names_rows || is_one_more && !is_like_rest || is_titled && has_integers)
}
