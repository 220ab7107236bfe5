//! The rules of a falling ball.

use std::ops::Range;

use dashu_int::UBig;

use super::{Board, pegs_in};
use crate::chain::Layered;
use crate::{Game, Outcomes};

/// Where a ball is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ball {
    pub(super) row: u32,
    /// A peg or a slot. Past those, the ball is falling from that gap of the row above.
    pub(super) cell: u32,
}

impl Board {
    /// A name for where `ball` is, such as `row 3 peg 1` or `slot 4`.
    pub fn describe(&self, Ball { row, cell }: Ball) -> String {
        match cell.checked_sub(pegs_in(self.walled, row as usize)) {
            Some(gap) => format!("falling from row {} peg {}", row - 1, self.gaps(row as usize - 1)[gap as usize]),
            None if row as usize == self.rows() => format!("slot {cell}"),
            None => format!("row {row} peg {cell}"),
        }
    }

    /// The slot that `ball` is in, once it has landed.
    pub fn slot_of(&self, ball: Ball) -> Option<usize> {
        (ball.row as usize == self.rows()).then_some(ball.cell as usize)
    }

    /// The place two rows straight below a peg.
    #[inline(always)]
    pub(super) fn below(&self, peg: u32) -> u32 {
        peg + u32::from(self.walled.is_none())
    }
}

impl Game for Board {
    type State = Ball;

    fn start(&self) -> Ball {
        Ball { row: 0, cell: self.drop }
    }

    #[inline(always)]
    fn step(&self, &Ball { row: depth, cell }: &Ball, next: &mut impl Outcomes<Ball>) {
        let Some(row) = self.rows.get(depth as usize) else { return };
        let at = |cell| Ball { row: depth + 1, cell };
        let [pegs, pegs_below] = [depth, depth + 1].map(|row| pegs_in(self.walled, row as usize));
        if cell >= pegs {
            let gap = self.rows[depth as usize - 1].gaps[(cell - pegs) as usize];
            next.add_big(at(self.below(gap)), &row.denominator);
        } else if let Some(gap) = row.gap(cell) {
            next.add_big(at(pegs_below + gap), &row.denominator);
        } else {
            // Below a row that touches the walls, each side is half a slot nearer its wall.
            let inset = u32::from(pegs_below < pegs);
            let [left, right] = row.bias(cell);
            next.add_big(at(cell.saturating_sub(inset)), left);
            next.add_big(at((cell + 1 - inset).min(pegs_below - 1)), right);
        }
    }
}

impl Layered for Board {
    /// Two from a peg by the wall, one from its neighbour, and one falling; or two from each wall.
    const FAN_IN: u64 = 5;

    fn depth(&self) -> usize {
        self.rows()
    }

    fn width(&self, layer: usize) -> usize {
        self.pegs(layer) + layer.checked_sub(1).map_or(0, |above| self.gaps(above).len())
    }

    fn denominator(&self, layer: usize) -> UBig {
        self.rows[layer].denominator.clone()
    }

    fn is_even(&self, layer: usize) -> bool {
        self.rows[layer].bias.iter().all(UBig::is_one)
    }

    #[inline(always)]
    fn index(&self, ball: &Ball) -> usize {
        ball.cell as usize
    }

    fn fed_by(&self, layer: usize, cells: Range<usize>) -> Range<usize> {
        let (width, has_gaps) = (self.width(layer + 1), cells.end > self.pegs(layer) || !self.gaps(layer).is_empty());
        if has_gaps { 0..width } else { cells.start.saturating_sub(1)..width.min(cells.end + 1) }
    }

    #[inline(always)]
    fn state(&self, layer: usize, index: usize) -> Ball {
        Ball { row: layer as u32, cell: index as u32 }
    }
}
