//! The totals of the rows and columns of a matrix.

use foldhash::HashSet;

use super::cell::{self, Role};
use super::delimited::TextTable;
use super::frame::Frame;
use super::names::Sides;
use super::row::Row;
use crate::formats::reading::Reading;
use crate::{Error, Fraction, Result, excerpt};

/// Words that head totals. A state may be called so too, so the numbers must agree as well.
const WORDS: [&str; 15] = [
    "total",
    "totals",
    "totale",
    "sum",
    "sums",
    "rowsum",
    "rowsums",
    "colsums",
    "all",
    "σ",
    "summe",
    "gesamt",
    "somme",
    "overall",
    "gesamtergebnis",
];
/// Columns named like totals that are tried, from either end.
const OUTER: usize = 2;
/// How far rounded parts may be from their total, as a share of it.
const ROUNDING: f64 = 0.0101;

impl TextTable<'_> {
    /// `body` without a last row of the columns' totals.
    pub(super) fn without_total_row<'a>(&self, body: &'a [Row]) -> Result<&'a [Row]> {
        let Some((last, above)) = body.split_last() else {
            return Ok(body);
        };
        let mut cells = last.filled();
        if above.is_empty() || !cells.next().is_some_and(|(_, name)| is_total(name)) {
            return Ok(body);
        }
        let sums = cells.map(|(column, _)| {
            (
                last,
                column,
                above.iter().map(|row| value(row, column)).sum(),
            )
        });
        Ok(if self.are_totals(sums.collect())? {
            above
        } else {
            body
        })
    }

    /// A row, in any place, that is named as a total and has no column in `frame`. Below shares it
    /// holds those of all cases together, and not sums.
    pub(super) fn summary_row(&self, frame: &Frame, body: &[Row]) -> Result<Option<usize>> {
        let Some(side) = frame.side.filter(|_| body.len() > 1) else {
            return Ok(None);
        };
        let columns = sides(frame, body, side).columns;
        let is_named = |name: &str| {
            // `Sum 0` is the start of a game of dice.
            is_total(name) && !name.contains(char::is_numeric) || is_size(name)
        };
        let Some(index) =
            (0..body.len()).rfind(|&row| columns[row].is_none() && is_named(body[row].name(side)))
        else {
            return Ok(None);
        };
        let row = &body[index];
        let name = row.name(side);
        let parts = |column| {
            let others = body[..index].iter().chain(&body[index + 1..]);
            others.map(move |row| value(row, column))
        };
        let cells = || {
            frame
                .columns
                .iter()
                .map(|&column| (column, value(row, column)))
        };
        let is_sum = cells().all(|(column, cell)| is_near(parts(column).sum(), cell));
        let is_mean = cells().all(|(column, cell)| is_between(cell, parts(column)));
        let is_half = cells().all(|(_, cell)| cell == 0.5);
        let fits = match is_size(name) {
            true => is_sum && !is_half,
            false => is_sum || is_mean,
        };
        let is_plain = is_only_total(name);
        if fits && (is_plain || index > 0) {
            return Ok(Some(index));
        }
        // `All` and `All in` may be starts, but `Total` is not.
        if !fits && (!is_plain || name.eq_ignore_ascii_case("all")) {
            return Ok(None);
        }
        let error = Error::input(format!(
            "the row `{}` has no column, and could hold totals or be a state",
            excerpt(name)
        ))
        .help("remove it if it holds totals, or else give it a column of zeros");
        Err(self.locate_cell(error, row, side))
    }

    /// Takes the columns of the rows' totals out of `frame`, wherever they are.
    pub(super) fn drop_total_columns(
        &self,
        frame: &mut Frame,
        body: &[Row],
        reading: &Reading,
    ) -> Result<()> {
        let rowless = rowless_columns(frame, body);
        let is_headed = |&(column, heading): &(usize, &str)| {
            is_total(heading) || is_size(heading) && rowless.contains(&column)
        };
        let headed: Vec<_> = frame.headings().filter(is_headed).collect();
        // Each try reads the whole matrix, and every state may have a name like `Sum 7`.
        let is_outer = |index: usize| index < OUTER || index + OUTER >= headed.len();
        let outer = (0..headed.len()).rev().filter(|&index| is_outer(index));
        for (column, heading) in outer.map(|index| headed[index]) {
            // In `a,.5,.5` too, one cell is the sum of the rest.
            let could_be_state =
                !is_total(heading) || frame.side.is_some() && !rowless.contains(&column);
            if could_be_state && are_chances(&frame.columns, body, reading) {
                continue;
            }
            // `N` and `Total` may both be there, and then neither is a part of the other.
            let mut plain = frame.columns.clone();
            plain.retain(|&part| headed.iter().all(|other| other.0 != part));
            // Beside columns of shares stand those of all cases together.
            let is_mean = |row| {
                is_between(
                    value(row, column),
                    plain.iter().map(|&part| value(row, part)),
                )
            };
            let is_summary = reading.by_column
                && rowless.contains(&column)
                && is_only_total(heading)
                && body.iter().all(is_mean);
            if is_summary
                || self.are_totals(row_sums(body, column, &frame.columns))?
                || self.are_totals(row_sums(body, column, &plain))?
            {
                frame.leave_out(column);
            }
        }
        self.check_rowless_columns(frame, body, &rowless, reading)
    }

    /// Refuses a column that would become an absorbing state, though it looks like totals.
    fn check_rowless_columns(
        &self,
        frame: &Frame,
        body: &[Row],
        rowless: &HashSet<usize>,
        reading: &Reading,
    ) -> Result<()> {
        if rowless.is_empty() || reading.by_column || are_chances(&frame.columns, body, reading) {
            return Ok(());
        }
        let wholes: Vec<_> = body.iter().map(|row| sum(row, &frame.columns)).collect();
        for (index, (column, heading)) in frame.headings().enumerate() {
            if !rowless.contains(&column) || body.iter().all(|row| value(row, column) == 0.0) {
                continue;
            }
            let refuse = |index: usize, message: String, help: &str| {
                let (header, cell) = frame.names[index];
                Err(self.locate_cell(Error::input(message).help(help), header, cell))
            };
            let is_headed = is_total(heading) || is_size(heading);
            let rows = || body.iter().zip(&wholes);
            let is_sum = rows().all(|(row, &whole)| is_near(2.0 * value(row, column), whole));
            // In one row, or beside one column, a sum is likelier a coincidence.
            let is_telling = frame.columns.len() > 2 && (is_headed || body.len() > 1);
            let is_beside_chances = [1.0, 100.0]
                .into_iter()
                .any(|unit| rows().all(|(row, &whole)| is_near(whole - value(row, column), unit)));
            if is_sum && is_telling || is_headed && is_beside_chances {
                let message = format!(
                    "the column `{}` has no row, and could hold totals or be a state",
                    excerpt(heading)
                );
                let help = "remove it if it holds totals, or else give it a row";
                return refuse(index, message, help);
            }
            // What follows a subtotal is often worked out from it, as a loss or a share is.
            let left = &frame.columns[..index];
            if is_headed
                && left.len() > 1
                && let Some((_, next)) = frame.headings().nth(index + 1)
                && body
                    .iter()
                    .all(|row| is_near(sum(row, left), value(row, column)))
            {
                let message = format!(
                    "the column `{}` comes after the totals in `{}`, and is no part of them",
                    excerpt(next),
                    excerpt(heading)
                );
                let help = "remove the totals, and any other column that is no state";
                return refuse(index + 1, message, help);
            }
        }
        Ok(())
    }

    /// Whether most of these cells hold the sums that go with them. Then all must.
    fn are_totals(&self, mut sums: Vec<(&Row, usize, f64)>) -> Result<bool> {
        sums.retain(|&(row, column, sum)| sum != 0.0 || value(row, column) != 0.0);
        let is_off = |&&(row, column, sum): &&(&Row, usize, f64)| {
            (sum / value(row, column) - 1.0).abs() > ROUNDING
        };
        match sums.iter().find(is_off) {
            _ if 2 * sums.iter().filter(is_off).count() >= sums.len() => Ok(false),
            None => Ok(true),
            Some(&(row, column, sum)) => {
                let message = format!(
                    "the total is `{}`, but its parts sum to {}",
                    excerpt(row.cell(column)),
                    sum as f32
                );
                Err(self.locate_cell(
                    Error::input(message).help("mend the numbers, or remove the totals"),
                    row,
                    column,
                ))
            }
        }
    }
}

pub fn is_total(name: &str) -> bool {
    name.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| WORDS.contains(&word))
}

/// Whether a name says nothing but that it is a total, as `Grand Total` does and `Total loss` does
/// not.
fn is_only_total(name: &str) -> bool {
    let is_filler = |word| matches!(word, "" | "grand" | "row" | "col" | "column" | "général");
    is_total(name)
        && name
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .all(|word| WORDS.contains(&word) || is_filler(word))
}

/// Whether a heading such as `N` may stand for the number of cases in a row.
fn is_size(heading: &str) -> bool {
    Role::of(heading) == Some(Role::Count)
}

/// The columns whose names no row has. Rows without names go with the first columns.
fn rowless_columns(frame: &Frame, body: &[Row]) -> HashSet<usize> {
    let Some(side) = frame.side else {
        let named = frame.headings().skip(body.len());
        return named.map(|(column, _)| column).collect();
    };
    let mut rowless: HashSet<_> = frame.columns.iter().copied().collect();
    for index in sides(frame, body, side).columns.into_iter().flatten() {
        rowless.remove(&frame.columns[index]);
    }
    rowless
}

fn sides<'a>(frame: &Frame<'a>, body: &'a [Row], side: usize) -> Sides<'a> {
    let above: Vec<_> = frame.headings().map(|(_, heading)| heading).collect();
    let beside: Vec<_> = body.iter().map(|row| row.name(side)).collect();
    Sides::new(&above, &beside)
}

/// Whether the rows are chances as they stand in `columns`. Counts may well sum to 100.
fn are_chances(columns: &[usize], body: &[Row], reading: &Reading) -> bool {
    body.iter()
        .map(|row| sum(row, columns))
        .all(|sum| sum == 0.0 || is_near(sum, 1.0) || is_near(sum, 100.0) && !reading.normalize)
}

/// Each row's cell in `column`, with the sum of its other cells among `parts`.
fn row_sums<'a>(body: &'a [Row], column: usize, parts: &[usize]) -> Vec<(&'a Row, usize, f64)> {
    let others: Vec<_> = parts
        .iter()
        .copied()
        .filter(|&part| part != column)
        .collect();
    body.iter()
        .map(|row| (row, column, sum(row, &others)))
        .collect()
}

fn sum(row: &Row, columns: &[usize]) -> f64 {
    columns.iter().map(|&column| value(row, column)).sum()
}

/// Whether `mean` could be a weighted mean of `parts`.
fn is_between(mean: f64, mut parts: impl Iterator<Item = f64> + Clone) -> bool {
    let slack = ROUNDING * mean;
    parts.clone().any(|part| part <= mean + slack) && parts.any(|part| part >= mean - slack)
}

fn is_near(sum: f64, total: f64) -> bool {
    (sum - total).abs() <= ROUNDING * total
}

/// Doubles will do, since no answer is made of them. A word is no miss here, and is refused as a
/// chance.
fn value(row: &Row, column: usize) -> f64 {
    let otherwise = if cell::is_word(row.cell(column)) {
        f64::NAN
    } else {
        0.0
    };
    cell::number(row.cell(column)).map_or(otherwise, |value| Fraction::from(value).to_f64())
}
