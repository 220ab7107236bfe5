//! The totals that end the rows and columns of a matrix.

use super::cell;
use super::delimited::TextTable;
use super::frame::Frame;
use super::row::Row;
use crate::{Error, Fraction, Result, excerpt};

/// Words that head totals. A state may be called so too, so the numbers must agree as well.
const WORDS: [&str; 13] = [
    "total", "totals", "totale", "sum", "sums", "rowsum", "rowsums", "colsums", "all", "σ",
    "summe", "gesamt", "somme",
];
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

    /// Takes a last column of the rows' totals out of `frame`.
    pub(super) fn drop_total_column(&self, frame: &mut Frame, body: &[Row]) -> Result<()> {
        let (Some((header, heading)), Some((&last, left))) =
            (frame.names.last(), frame.columns.split_last())
        else {
            return Ok(());
        };
        let sums = body.iter().map(|row| {
            (
                row,
                last,
                left.iter().map(|&column| value(row, column)).sum(),
            )
        });
        if is_total(header.cell(*heading)) && self.are_totals(sums.collect())? {
            frame.names.pop();
            frame.others.extend(frame.columns.pop());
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

fn is_total(name: &str) -> bool {
    name.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| WORDS.contains(&word))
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
