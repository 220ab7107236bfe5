//! The rules of a falling ball.

use std::hint::select_unpredictable;
use std::ops::Range;

use dashu_int::UBig;

use super::{Board, pegs_in};
use crate::chain::Layered;
use crate::{Game, Outcomes};

/// Where a ball is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ball {
    pub(super) row: u32,
    /// A peg or a slot, or the gap in the row above that the ball is falling from.
    pub(super) place: u32,
    is_falling: bool,
}

impl Ball {
    #[inline(always)]
    pub(super) fn at(row: usize, place: u32) -> Self {
        Self { row: row as u32, place, is_falling: false }
    }
}

impl Board {
    /// A name for where `ball` is, such as `row 3 peg 1` or `slot 4`.
    pub fn describe(&self, Ball { row, place, is_falling }: Ball) -> String {
        match is_falling {
            true => format!("falling from row {} peg {place}", row - 1),
            false if row as usize == self.rows() => format!("slot {place}"),
            false => format!("row {row} peg {place}"),
        }
    }

    /// The slot that `ball` is in, once it has landed.
    pub fn slot_of(&self, ball: Ball) -> Option<usize> {
        (ball.row as usize == self.rows()).then_some(ball.place as usize)
    }

    /// The place two rows straight below a peg.
    #[inline(always)]
    pub(super) fn below(&self, peg: u32) -> u32 {
        peg + u32::from(self.walled.is_none())
    }

    #[inline(always)]
    fn gaps_above(&self, row: usize) -> &[u32] {
        row.checked_sub(1).map_or(&[], |above| self.gaps(above))
    }
}

impl Game for Board {
    type State = Ball;

    fn start(&self) -> Ball {
        Ball::at(0, self.drop)
    }

    #[inline(always)]
    fn step(&self, &Ball { row: depth, place, is_falling }: &Ball, next: &mut impl Outcomes<Ball>) {
        let Some(row) = self.rows.get(depth as usize) else { return };
        if is_falling {
            return next.add_big(Ball::at(depth as usize + 1, self.below(place)), &row.denominator);
        }
        // Below a row that touches the walls, each side is half a slot nearer its wall.
        let [pegs, pegs_below] = [depth, depth + 1].map(|row| pegs_in(self.walled, row as usize));
        let (inset, is_gap, [left, right]) = (u32::from(pegs_below < pegs), row.is_gap(place), row.bias(place));
        // At a gap both ways lead straight down, which saves the processor a guess.
        let toward =
            |side| Ball { row: depth + 1, place: select_unpredictable(is_gap, place, side), is_falling: is_gap };
        next.add_big(toward(place.saturating_sub(inset)), left);
        next.add_big(toward((place + 1 - inset).min(pegs_below - 1)), right);
    }
}

impl Layered for Board {
    /// At worst two from a peg by each wall, and one falling.
    const FAN_IN: u64 = 5;

    fn depth(&self) -> usize {
        self.rows()
    }

    fn width(&self, layer: usize) -> usize {
        self.pegs(layer) + self.gaps_above(layer).len()
    }

    fn denominator(&self, layer: usize) -> UBig {
        self.rows[layer].denominator.clone()
    }

    fn is_even(&self, layer: usize) -> bool {
        self.rows[layer].bias.iter().all(UBig::is_one)
    }

    /// From left to right, falling balls among the others.
    #[inline(always)]
    fn index(&self, &Ball { row, place, is_falling }: &Ball) -> usize {
        let above = self.rows.get((row as usize).wrapping_sub(1));
        (place + above.map_or(0, |above| above.gaps_before(place + u32::from(!is_falling)))) as usize
    }

    fn fed_by(&self, layer: usize, indices: Range<usize>) -> Range<usize> {
        let slack = self.gaps_above(layer).len() + self.gaps(layer).len() + 2;
        indices.start.saturating_sub(slack)..self.width(layer + 1).min(indices.end + slack)
    }

    #[inline(always)]
    fn for_each_state(&self, layer: usize, indices: Range<usize>, mut visit: impl FnMut(Ball)) {
        let gaps = self.gaps_above(layer);
        for peg in indices.start.saturating_sub(gaps.len())..indices.end.min(self.pegs(layer)) {
            visit(Ball::at(layer, peg as u32));
        }
        for &gap in gaps {
            visit(Ball { is_falling: true, ..Ball::at(layer, gap) });
        }
    }
}
