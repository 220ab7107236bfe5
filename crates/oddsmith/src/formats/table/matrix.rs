//! Square matrices, with names above, beside, both or neither. A blank cell is zero.

use foldhash::{HashMap, HashSet};

use super::cell::{self, is_number};
use super::layout::Head;
use super::{Row, Table};
use crate::formats::text::state_name;
use crate::formats::value::integer;
use crate::formats::{Edges, Model, Reading};
use crate::{Error, Result, excerpt, limits};

/// Where a matrix keeps what.
struct Frame<'a> {
    /// The cell that names each state, if any does.
    names: Vec<(&'a Row, usize)>,
    /// The column of each state, ascending.
    columns: Vec<usize>,
    /// The column that names the rows, which may then come in any order.
    side: Option<usize>,
    /// The columns of words: names and notes.
    worded: Vec<usize>,
}

impl Table<'_> {
    pub(super) fn matrix(&self, head: &Head, reading: &Reading) -> Result<Model> {
        let rows = self.matrix_rows(head)?;
        let (header, body) = match rows.split_first() {
            Some((first, rest)) if !rest.is_empty() && is_header(first, rest) => (Some(first), rest),
            _ => (head.header, &rows[..]),
        };
        let Frame { names, columns, side, worded } =
            header.map_or_else(|| bare_frame(body), |header| frame(header, body));
        if side.is_none() && body.len() != columns.len() {
            return Err(self.not_square(head, body.len(), columns.len()));
        }
        let mut edges = Edges::numbered(0, columns.len());
        let mut states = HashMap::default();
        for &(row, column) in &names {
            let name = row.name(column);
            if states.insert(name, edges.state(self.at(row, column, state_name(name))?)).is_some() {
                let error = Error::input(format!("two states are called `{}`", excerpt(name)));
                return Err(self.locate_cell(error, row, column));
            }
        }
        let targets: Vec<_> = (0..width(body)).map(|column| columns.binary_search(&column).ok()).collect();
        let (mut has_row, mut first) = (vec![false; columns.len()], None);
        for (index, row) in body.iter().enumerate() {
            let from = side.map_or(Ok(index), |side| {
                let name = row.name(side);
                let fault = |fault| Error::input(format!("the row `{}` {fault}", excerpt(name)));
                let known = names.iter().map(|(row, column)| row.cell(*column));
                // A header in capitals still names its rows.
                let mut alike = states.iter().filter(|(known, _)| known.to_lowercase() == name.to_lowercase());
                let state = match states
                    .get(name)
                    .or_else(|| alike.next().filter(|_| alike.next().is_none()).map(|found| found.1))
                {
                    None => Err(fault("has no column").suggest(name, known)),
                    Some(&state) if has_row[state] => Err(fault("is repeated")),
                    Some(&state) => Ok(state),
                };
                self.at(row, side, state)
            })?;
            has_row[from] = true;
            first.get_or_insert(from);
            let is_chance = |column| Some(column) != side && worded.binary_search(&column).is_err();
            for (column, cell) in row.filled().filter(|&(column, _)| is_chance(column)) {
                let to = targets[column].ok_or_else(|| Error::input("the cell is in no state's column"));
                self.at(row, column, to.and_then(|to| edges.push(from, to, cell::number(cell)?, row.place)))?;
            }
        }
        let mut model = edges.finish_at(reading, |error, place| self.locate(error, place))?;
        // The start is the state of the first row, wherever its column is.
        model
            .labels
            .extend(first.filter(|&first| first != 0 && !reading.by_column).map(|first| ("init".into(), vec![first])));
        if let Some(state) = has_row.iter().position(|has_row| !has_row) {
            model.notes.push(format!("the matrix has no row for `{}`; is it cut off?", excerpt(&model.name(state))));
        }
        if let Some((header, &column)) = header.zip(worded.iter().find(|&&column| Some(column) != side)) {
            model
                .notes
                .push(format!("the column `{}` holds no numbers, and was left out", excerpt(header.cell(column))));
        }
        Ok(model)
    }

    /// All the rows of the body, unless there are far too many for its width.
    fn matrix_rows(&self, head: &Head) -> Result<Vec<Row>> {
        let width = head.body.iter().chain(head.header).map(|row| row.cells.len()).max().unwrap_or(0);
        let mut body = self.rows().skip_while(|row| row.place < head.body[0].place);
        let mut cells = 0;
        let counted = |row: Row| {
            cells += row.cells.len() as u64;
            limits::check(cells, limits::EDGES, "cells in a matrix").map(|()| row)
        };
        let rows: Vec<_> = body.by_ref().take(width + 1).map(counted).collect::<Result<_>>()?;
        match body.count() {
            0 => Ok(rows),
            more => Err(self.not_square(head, rows.len() + more, width)),
        }
    }

    fn not_square(&self, head: &Head, rows: usize, columns: usize) -> Error {
        let error = Error::input(format!("the matrix is not square: it is {rows} by {columns}"))
            .help("is a row missing? An edge list has three columns, or else a header with from, to and probability");
        self.locate(error, head.body[0].place)
    }
}

/// The first column that any row fills.
fn margin(rows: &[Row]) -> usize {
    rows.iter().filter_map(|row| row.filled().next()).map(|(column, _)| column).min().unwrap_or(0)
}

fn width(rows: &[Row]) -> usize {
    rows.iter().map(Row::width).max().unwrap_or(0)
}

/// Whether `first`, though it holds a number, names the states of `rest`.
fn is_header(first: &Row, rest: &[Row]) -> bool {
    let side = margin(rest);
    let names: HashSet<_> = first.filled().map(|(_, cell)| cell).collect();
    let beside: HashSet<_> = rest.iter().map(|row| row.cell(side)).collect();
    let has_corner = !is_number(first.cell(side)) || first.width() < width(rest);
    let names_rows = has_corner && rest.len() > 1 && beside.len() == rest.len() && beside.is_subset(&names);
    let is_one_more = names.len() == rest.len() && names.iter().all(|name| integer(name).is_some() || !is_number(name));
    names.len() == first.filled().count() && (names_rows || is_one_more)
}

fn frame<'a>(header: &'a Row, body: &[Row]) -> Frame<'a> {
    let margin = margin(body);
    let names: HashSet<_> = header.filled().map(|(_, cell)| cell.to_lowercase()).collect();
    let cells = |column| body.iter().map(move |row| row.cell(column));
    let has_names = |column| cells(column).all(|cell| names.contains(&cell.to_lowercase()));
    let is_worded = |column| !cells(column).any(is_number) && cells(column).any(|cell| !cell.is_empty());
    let worded: Vec<_> = (margin..width(body)).filter(|&column| is_worded(column)).collect();
    let first_heading = header.filled().next().map_or(0, |(column, _)| column);
    let is_wider = first_heading == margin && width(body) > header.width();
    let is_square = header.filled().count() == body.len() && cells(margin).all(is_number) && !is_wider;
    let is_at_margin = margin < first_heading || is_worded(margin) || has_names(margin) && !is_square;
    let side = worded.iter().copied().find(|&column| has_names(column)).or(is_at_margin.then_some(margin));
    // R's `write.table` leaves out the corner, so each heading is one column to the left.
    let is_shifted = is_wider && side == Some(margin) && cells(margin).any(|cell| cell == header.cell(margin));
    let (names, columns) = header
        .filled()
        .map(|(column, _)| ((header, column), column + usize::from(is_shifted)))
        .filter(|&(_, column)| Some(column) != side && worded.binary_search(&column).is_err())
        .unzip();
    Frame { names, columns, side, worded }
}

/// The frame of a matrix without a header.
fn bare_frame(body: &[Row]) -> Frame<'_> {
    let (side, width) = (margin(body), width(body));
    let is_named = body.iter().all(|row| !row.cell(side).is_empty() && !is_number(row.cell(side)));
    let is_full = body.iter().any(|row| row.filled().count() == width - side);
    let (names, columns) = match is_named {
        true => (body.iter().map(|row| (row, side)).collect(), side + 1..width),
        false if is_full && body.iter().any(|row| row.cells.len() != body.len()) => (Vec::new(), side..width),
        // Where blanks stand for zeros, an empty column is a state and not a margin.
        false => (Vec::new(), 0..body.iter().map(|row| row.cells.len()).max().unwrap_or(0)),
    };
    Frame { names, columns: columns.collect(), side: None, worded: Vec::from_iter(is_named.then_some(side)) }
}
