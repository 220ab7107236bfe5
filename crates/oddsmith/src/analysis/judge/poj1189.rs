//! POJ 1189: the chance of one slot of a Galton board with nails removed.

use dashu_int::UBig;

use crate::games::document::whole;
use crate::games::pegs::Board;
use crate::{Error, Options, Precision, Result, limits};

/// How a chance of zero is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zero {
    /// `0/1`, as in the problem's statement.
    #[default]
    Reduced,
    /// `0/2^n`, for n rows.
    Unreduced,
}

/// Answers `n m` and a triangle of n rows with the line `A/B`.
pub fn poj1189(input: &str, zero: Zero, options: &Options) -> Result<String> {
    let input = input.trim_start_matches('\u{feff}');
    let (header, drawing) = input.split_at(input.find(['*', '.']).unwrap_or(input.len()));
    let &[rows_text, slot_text] = &Vec::from_iter(header.split_whitespace().take(3))[..] else {
        let error = Error::input("the input must start with two numbers: the rows and the slot");
        return Err(error.at_part(
            input,
            header.split_whitespace().nth(2).unwrap_or(header.trim()),
        ));
    };
    let rows = whole(rows_text, "the number of rows", 1..=limits::ROWS)
        .map_err(|e| e.at_part(input, rows_text))?;
    let slot =
        whole(slot_text, "the slot", 0..=rows.into()).map_err(|e| e.at_part(input, slot_text))?;
    let board = Board::triangle(drawing, Some(rows), &|error, part| {
        error.at_part(input, part)
    })?;
    let chance = board
        .slots(&options.with(Precision::Exact))?
        .swap_remove(slot as usize);
    let chance = chance.exact().expect("an exact answer was asked for");
    Ok(match zero {
        Zero::Unreduced if chance.is_zero() => format!("0/{}\n", UBig::ONE << rows as usize),
        _ => format!("{}/{}\n", chance.numerator(), chance.denominator()),
    })
}
