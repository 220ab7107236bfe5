//! Square matrices, with names above, beside, both or neither. A blank cell is zero.

use foldhash::HashSet;

use super::cell::is_number;
use super::delimited::{Delimited, TextTable};
use super::frame::{Frame, is_header, width};
use super::head::Head;
use super::names::{Sides, is_by_column};
use super::row::Row;
use crate::chain::Model;
use crate::formats::edges::Edges;
use crate::formats::reading::Reading;
use crate::formats::spelling::composed;
use crate::formats::text::state_name;
use crate::{Error, Fraction, Hint, Result, excerpt, limits};

/// The state of each row and of each column.
struct MatrixStates {
    of_rows: Vec<usize>,
    of_columns: Vec<usize>,
}

impl TextTable<'_> {
    pub(super) fn matrix(&self, head: &Head, reading: &Reading) -> Result<Model> {
        let rows = self.matrix_rows(head)?;
        let (header, body) = match &rows[..] {
            [first, rest @ ..]
                if self.source != Delimited::Frame && is_header(head, first, rest) =>
            {
                (Some(first), rest)
            }
            rows => (head.header, rows),
        };
        let head = Head {
            header,
            body: self.without_total_row(body)?,
        };
        let mut frame = Frame::of(&head);
        if head.header.is_some() {
            self.drop_total_columns(&mut frame, head.body, reading)?;
        }
        let without_summary = self
            .summary_row(&frame, head.body)?
            .map(|index| [&head.body[..index], &head.body[index + 1..]].concat());
        let head = Head {
            header,
            body: without_summary.as_deref().unwrap_or(head.body),
        };
        let mut edges = Edges::matrix();
        let MatrixStates {
            of_rows,
            of_columns,
        } = self.states(&head, &frame, &mut edges, reading)?;
        let sources = if reading.by_column {
            &of_columns
        } else {
            &of_rows
        };
        sources.iter().for_each(|&state| edges.add_row(state));

        let others: HashSet<_> = frame.others.iter().collect();
        let target = |column| {
            frame
                .columns
                .binary_search(&column)
                .ok()
                .map(|index| of_columns[index])
        };
        let targets: Vec<_> = (0..width(head.body)).map(target).collect();
        let numbers = self.numbers(frame.columns.clone(), reading);
        for (row, &from) in head.body.iter().zip(&of_rows) {
            for (column, cell) in row
                .filled()
                .filter(|cell| targets[cell.0].is_some() || !others.contains(&cell.0))
            {
                let mut add = || {
                    let to = targets[column].ok_or_else(|| {
                        Error::input("the cell is in no state's column")
                            .help("give the column a state's name, or the heading `Total`")
                    })?;
                    let chance = numbers.chance(cell)?;
                    if chance.is_zero() {
                        Ok(())
                    } else {
                        edges.push(from, to, chance, row.place)
                    }
                };
                self.at(row, column, add())?;
            }
            // A row may leave out its last zeros, but then what it has must be all of it.
            if let Some(&last) = frame
                .columns
                .last()
                .filter(|&&last| row.cells.len() <= last)
            {
                let chances = frame
                    .columns
                    .iter()
                    .filter_map(|&column| numbers.chance(row.cell(column)).ok());
                let sum = chances.fold(Fraction::ZERO, |sum, chance| &sum + &chance.into());
                if reading.normalize || sum != Fraction::ONE && sum != 100.into() {
                    self.check_length(row, last)?;
                }
            }
        }
        let mut model = edges.finish_at(reading, |error, place| self.locate(error, place))?;
        if let Some((header, column)) = head.header.zip(frame.notes) {
            let heading = excerpt(header.cell(column));
            model.notes.push(format!(
                "the column `{heading}` holds no numbers, and was left out"
            ));
        }
        Ok(model)
    }

    /// Adds the states to `edges`. The first is that of the first row, or with `--by-column` of the
    /// first column.
    fn states(
        &self,
        head: &Head,
        frame: &Frame,
        edges: &mut Edges,
        reading: &Reading,
    ) -> Result<MatrixStates> {
        let above = self.distinct_names(frame.names.iter().copied())?;
        let is_square = head.body.len() == frame.columns.len();
        let in_order = |edges: &mut Edges| {
            if !is_square {
                return Err(self.not_square(head, head.body.len(), frame.columns.len()));
            }
            above.iter().for_each(|name| _ = edges.state(name));
            Ok(MatrixStates {
                of_rows: (0..head.body.len()).collect(),
                of_columns: (0..head.body.len()).collect(),
            })
        };
        let Some(side) = frame.side else {
            return in_order(edges);
        };
        let sides = Sides::new(
            &above,
            &self.distinct_names(head.body.iter().map(|row| (row, side)))?,
        );
        let refuse = |row: usize, error| Err(self.locate_cell(error, &head.body[row], side));
        if side == 0 && head.has_row_numbers() && is_square && sides.matches() < head.body.len() {
            let error =
                Error::input("the first column could number the rows, or name their states")
                    .help("remove the column if it numbers them, or else head it `from`");
            return if sides.matches() == 0 {
                in_order(edges)
            } else {
                refuse(0, error)
            };
        }
        let is_text = |row: usize| {
            !frame
                .columns
                .iter()
                .any(|&column| is_number(head.body[row].cell(column)))
        };
        let footer = (0..head.body.len()).find(|&row| sides.columns[row].is_none() && is_text(row));
        if let Some(row) = sides.stray(reading.by_column).or(footer) {
            let name = sides.beside[row];
            let error = Error::input(format!(
                "the row `{}` has no column, not even one of zeros",
                excerpt(name)
            ));
            return refuse(row, error.suggest(name, &sides.above));
        }
        if let Some(header) = head.header
            && is_by_column(header.cell(side))
            && !reading.by_column
        {
            let error = Error::input(format!(
                "the corner `{}` says that the rows are the states that are entered",
                excerpt(header.cell(side))
            ))
            .hint(
                "write `from\\to` if they are not, or else use",
                Hint::ByColumn,
            );
            return Err(self.locate_cell(error, header, side));
        }
        if sides.is_by_column && !reading.by_column {
            let error = Error::input("the names say that the rows are the states that are entered");
            return refuse(
                0,
                error.hint(
                    "if each column holds a state's chances, use",
                    Hint::ByColumn,
                ),
            );
        }
        if reading.by_column {
            sides.above.iter().for_each(|name| _ = edges.state(name));
        }
        let name =
            |row: usize| sides.columns[row].map_or(sides.beside[row], |column| sides.above[column]);
        let of_rows: Vec<_> = (0..head.body.len())
            .map(|row| edges.state(name(row)))
            .collect();
        let mut seen = HashSet::default();
        if let Some(row) = of_rows.iter().position(|state| !seen.insert(state)) {
            return refuse(
                row,
                Error::input(format!("the row `{}` is repeated", excerpt(name(row)))),
            );
        }
        Ok(MatrixStates {
            of_rows,
            of_columns: sides.above.iter().map(|name| edges.state(name)).collect(),
        })
    }

    fn distinct_names<'a>(
        &self,
        cells: impl Iterator<Item = (&'a Row, usize)>,
    ) -> Result<Vec<&'a str>> {
        let mut seen = HashSet::default();
        let name = |(row, column): (&'a Row, usize)| {
            let name = self.at(row, column, state_name(row.name(column)))?;
            if seen.insert(composed(name)) {
                return Ok(name);
            }
            let error = Error::input(format!("the state `{}` is repeated", excerpt(name)));
            Err(self.locate_cell(
                error.help("give each state one row and one column"),
                row,
                column,
            ))
        };
        cells.map(name).collect()
    }

    /// All the rows of the body, unless there are far too many for its width.
    fn matrix_rows(&self, head: &Head) -> Result<Vec<Row>> {
        let width = head
            .body
            .iter()
            .chain(head.header)
            .map(|row| row.cells.len())
            .max()
            .unwrap_or(0);
        let mut body = self.rows().skip_while(|row| row.place < head.body[0].place);
        let mut cells = 0;
        let counted = |row: Row| {
            cells += row.cells.len() as u64;
            limits::check(cells, limits::FILE_EDGES, "cells in a matrix").map(|()| row)
        };
        // There may also be a header, and a start or totals.
        let rows: Vec<_> = body
            .by_ref()
            .take(width + 2)
            .map(counted)
            .collect::<Result<_>>()?;
        match body.count() {
            0 => Ok(rows),
            more => Err(self.not_square(head, rows.len() + more, width)),
        }
    }

    fn not_square(&self, head: &Head, rows: usize, columns: usize) -> Error {
        let error = Error::input(format!(
            "the matrix is not square: it is {rows} by {columns}"
        ))
        .help(
            "is a row missing? An edge list has three columns, or \
                 else a header with from, to and probability",
        );
        self.locate(error, head.body[0].place)
    }
}
