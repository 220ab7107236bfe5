//! Peg boards: a ball falls through rows of pegs into slots.
//!
//! ```
//! use oddsmith::{Options, games::pegs::Board};
//!
//! let board = Board::parse("*\n* .\n* * *\n* . * *\n* * * * *")?;
//! assert_eq!(board.slots(&Options::default())?[2].to_string(), "7/16");
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod drawing;
mod fall;
mod read;
mod simulate;

use dashu_int::UBig;

pub(super) use self::drawing::is_drawing;
pub use self::drawing::starts_with_mark;
pub use self::fall::Ball;
pub(super) use self::read::is_board;
pub use crate::analysis::pegs::{Payout, PegWorth};
use crate::{Error, Fraction, Result};

/// A triangle of pegs, or a rectangle between walls. Rows, pegs and slots count from 0.
#[derive(Clone, Debug)]
pub struct Board {
    name: Option<String>,
    /// The slots between the walls, if there are walls.
    walled: Option<u32>,
    drop: u32,
    rows: Vec<PegRow>,
    prizes: Option<Vec<Fraction>>,
    stake: Option<Fraction>,
}

#[derive(Clone, Debug)]
struct PegRow {
    /// The missing pegs, in ascending order.
    gaps: Vec<u32>,
    /// All of the row's weights are out of this.
    denominator: UBig,
    /// The weights of going left and right.
    bias: [UBig; 2],
    /// The pegs with weights of their own, in ascending order.
    odd_pegs: Vec<(u32, [UBig; 2])>,
}

impl PegRow {
    fn fair(gaps: Vec<u32>) -> Self {
        Self {
            gaps,
            denominator: 2u8.into(),
            bias: [UBig::ONE, UBig::ONE],
            odd_pegs: Vec::new(),
        }
    }

    fn bias(&self, peg: u32) -> &[UBig; 2] {
        self.odd_pegs
            .binary_search_by_key(&peg, |odd| odd.0)
            .map_or(&self.bias, |index| &self.odd_pegs[index].1)
    }
}

/// The pegs in a row of a triangle, or of a rectangle with `walled` slots.
#[inline(always)]
fn pegs_in(walled: Option<u32>, row: usize) -> u32 {
    walled.map_or(row as u32 + 1, |slots| slots - row as u32 % 2)
}

impl Board {
    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of places for pegs in a row. The slots are like one more row.
    pub fn pegs(&self, row: usize) -> usize {
        pegs_in(self.walled, row) as usize
    }

    /// The number of slots.
    pub fn slot_count(&self) -> usize {
        self.pegs(self.rows())
    }

    /// The missing pegs of a row, in ascending order.
    pub fn gaps(&self, row: usize) -> &[u32] {
        &self.rows[row].gaps
    }

    /// Whether a peg is missing.
    pub fn is_gap(&self, row: usize, peg: usize) -> bool {
        self.gaps(row).binary_search(&(peg as u32)).is_ok()
    }

    /// The chance of going right at a peg.
    pub fn right(&self, row: usize, peg: usize) -> Fraction {
        let row = &self.rows[row];
        Fraction::new(row.bias(peg as u32)[1].clone(), row.denominator.clone())
    }

    /// The chance of going right, if it is the same at every peg.
    pub fn common_right(&self) -> Option<Fraction> {
        self.rows
            .iter()
            .all(|row| row.odd_pegs.is_empty() && row.bias == self.rows[0].bias)
            .then(|| self.right(0, 0))
    }

    /// The slot above which the ball starts, if the board has walls.
    pub fn drop_slot(&self) -> Option<usize> {
        self.walled.map(|_| self.drop as usize)
    }

    /// The prize of each slot, if there are prizes.
    pub fn prizes(&self) -> Option<&[Fraction]> {
        self.prizes.as_deref()
    }

    /// What a ball costs, if that is given.
    pub fn stake(&self) -> Option<&Fraction> {
        self.stake.as_ref()
    }

    /// The same walled board, with the ball starting above `slot`.
    pub fn dropped_at(self, slot: usize) -> Result<Self> {
        match self.walled {
            None => Err(Error::input(
                "a triangle has no slot to drop from: the ball starts on its top peg",
            )
            .help("give the board walls with `slots = N`")),
            Some(slots) if slot >= slots as usize => Err(Error::input(format!(
                "there is no slot {slot}: the slots are 0 to {}",
                slots - 1
            ))),
            Some(_) => Ok(Self {
                drop: slot as u32,
                ..self
            }),
        }
    }
}
