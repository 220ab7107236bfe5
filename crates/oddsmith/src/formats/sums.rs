//! What a row must sum to, and how far rounding may take it from there.

use crate::{Advice, Hint};
use std::fmt;

use dashu_int::UBig;

use super::reading::Reading;
use crate::{Fraction, Number};

/// A miss of one part in this many is rounding, however the row is written.
const CLOSE: u32 = 100_000;
/// A miss of over one part in this many is a mistake, however the row is written.
const FAR: u32 = 100;

/// Who wrote the chances, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// In such a file, a row that sums to 100 holds the rates of a CTMC.
    #[default]
    ByProgram,
    List,
    Matrix,
}

/// What every row of a file sums to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    One = 1,
    Percent = 100,
}

impl Unit {
    pub fn of_first_row(sum: &RowSum, written: Form) -> Self {
        if written != Form::ByProgram && sum.is_within(Self::Percent, FAR) {
            Self::Percent
        } else {
            Self::One
        }
    }

    /// Whether all `sums` but those of zero are this, without any rounding to a few digits.
    pub fn fits_closely(self, sums: &[f64]) -> bool {
        self.fits(sums, CLOSE)
    }

    fn fits(self, sums: &[f64], parts: u32) -> bool {
        let miss = |sum: f64| (sum / f64::from(self as u8) - 1.0).abs() as f32;
        sums.iter()
            .all(|&sum| sum == 0.0 || miss(sum) <= 1.0 / parts as f32)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", *self as u8)
    }
}

/// A row's sum, `total / one`.
pub struct RowSum {
    pub total: UBig,
    pub one: UBig,
}

impl RowSum {
    pub fn value(&self) -> Fraction {
        Fraction::new(self.total.clone(), self.one.clone())
    }

    #[inline]
    pub fn is(&self, unit: Unit) -> bool {
        if unit == Unit::One {
            self.total == self.one
        } else {
            self.total == self.aim(unit)
        }
    }

    pub fn is_below(&self, unit: Unit) -> bool {
        self.total < self.aim(unit)
    }

    pub fn is_near(&self, unit: Unit) -> bool {
        self.is_within(unit, CLOSE)
    }

    /// Whether rounding so many `cells` to `places` decimals, each by up to half of the last,
    /// explains the miss.
    pub fn is_rounding(&self, unit: Unit, cells: usize, places: u8) -> bool {
        let halves = self.miss(unit) * 2u8 * UBig::from(10u8).pow(places.into());
        self.is_within(unit, FAR) && halves <= &self.one * cells
    }

    /// The likeliest cure for a sum that is off, given the sums of the `columns`.
    pub fn mend(&self, unit: Unit, columns: &[f64], written: Form, reading: &Reading) -> Advice {
        let is_transposed = match written {
            Form::Matrix => Unit::One.fits(columns, FAR) || Unit::Percent.fits(columns, FAR),
            _ => Unit::One.fits_closely(columns),
        };
        match (is_transposed, reading.by_column) {
            (true, false) => Hint::ByColumn.after(
                "the columns add up: if each column holds a \
                 state's chances, use",
            ),
            (true, true) => Hint::ByColumn.after("the rows add up: leave out"),
            _ if self.is_within(unit, FAR / 2) => Hint::Normalize.after(
                "rounding to the file's digits does not explain \
                     this: mend the row, or rescale it with",
            ),
            _ if self.is_below(unit) => Hint::Normalize.after(
                "is a transition missing, or the file cut off? For \
                     counts or weights, use",
            ),
            _ => Hint::Normalize
                .after("for counts or weights, use")
                .and("; the rates of a CTMC are not read"),
        }
    }

    fn aim(&self, unit: Unit) -> UBig {
        &self.one * unit as u8
    }

    fn miss(&self, unit: Unit) -> UBig {
        let aim = self.aim(unit);
        (&self.total).max(&aim) - (&self.total).min(&aim)
    }

    fn is_within(&self, unit: Unit, parts: u32) -> bool {
        self.miss(unit) * parts <= self.aim(unit)
    }
}

/// A number for a message, with enough digits to tell a rounded sum from 1.
pub fn decimal(value: &Fraction) -> String {
    Number::from(value.clone()).to_decimal(20)
}
