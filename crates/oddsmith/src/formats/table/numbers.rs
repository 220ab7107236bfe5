//! Numbers that may be in the thousands, whose marks depend on the rest of their table.

use std::sync::OnceLock;

use super::cell;
use super::delimited::TextTable;
use crate::formats::reading::Reading;
use crate::formats::value::Literal;
use crate::{Error, Fraction, Result};

/// Reads the cells in a table's columns of numbers.
pub struct Numbers<'a> {
    table: TextTable<'a>,
    columns: Vec<usize>,
    has_counts: bool,
    /// Found only when a cell calls for it, since it takes another pass.
    has_decimal_commas: OnceLock<bool>,
}

impl<'a> TextTable<'a> {
    pub(super) fn numbers(&self, columns: Vec<usize>, reading: &Reading) -> Numbers<'a> {
        Numbers {
            table: *self,
            columns,
            has_counts: reading.normalize,
            has_decimal_commas: OnceLock::new(),
        }
    }
}

impl Numbers<'_> {
    /// A probability, or a count in its place.
    #[inline(always)]
    pub fn chance(&self, cell: &str) -> Result<Literal> {
        if self.has_counts {
            self.check_marks(cell)?;
        }
        cell::number(cell)
    }

    /// A reward, where a blank is zero.
    pub fn reward(&self, cell: &str) -> Result<Fraction> {
        self.check_marks(cell)?;
        if cell.is_empty() {
            Ok(Fraction::ZERO)
        } else {
            cell::number(cell).map(Fraction::from)
        }
    }

    /// Refuses `1,250`, which could mean two things, and so could `1.250` among decimal commas.
    fn check_marks(&self, cell: &str) -> Result<()> {
        if let Some((whole, part)) = cell
            .trim_start_matches(['-', '−', '+'])
            .split_once([',', '.'])
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && part.len() == 3
            && part.bytes().all(|byte| byte.is_ascii_digit())
            && (cell.contains(',')
                || *self
                    .has_decimal_commas
                    .get_or_init(|| self.find_decimal_commas()))
        {
            return Err(Error::input(format!(
                "`{cell}` could have a decimal mark or a mark of thousands"
            ))
            .help(format!("write {whole}{part} or {whole}.{part}0")));
        }
        Ok(())
    }

    /// Semicolons delimit where the comma is the decimal mark.
    fn find_decimal_commas(&self) -> bool {
        let TextTable {
            text, delimiter, ..
        } = self.table;
        let has_comma = |cell: &str| cell.contains(',') && cell::is_number(cell);
        let could_have = text.0.contains(if delimiter == b',' { '"' } else { ',' });
        delimiter == b';'
            || could_have
                && self.table.rows().any(|row| {
                    self.columns
                        .iter()
                        .any(|&column| has_comma(row.cell(column)))
                })
    }
}
