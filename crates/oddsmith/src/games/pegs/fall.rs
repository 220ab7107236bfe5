//! The rules of a falling ball.

use std::hint::select_unpredictable;
use std::mem::replace;
use std::ops::Range;

use dashu_int::UBig;

use super::{Board, pegs_in};
use crate::chain::{Layered, Transitions};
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

    /// The places in the next row to the left and right of a peg.
    #[inline(always)]
    fn sides(&self, row: usize, peg: u32) -> [u32; 2] {
        // Below a row that touches the walls, each side is half a slot nearer its wall.
        let [pegs, pegs_below] = [row, row + 1].map(|row| pegs_in(self.walled, row));
        let inset = u32::from(pegs_below < pegs);
        [peg.saturating_sub(inset), (peg + 1 - inset).min(pegs_below - 1)]
    }

    pub(super) fn gaps_above(&self, row: usize) -> &[u32] {
        row.checked_sub(1).map_or(&[], |above| self.gaps(above))
    }
}

impl Game for Board {
    type State = Ball;

    fn start(&self) -> Ball {
        Ball::at(0, self.drop)
    }

    fn step(&self, &Ball { row: depth, place, is_falling }: &Ball, next: &mut impl Outcomes<Ball>) {
        let depth = depth as usize;
        match self.rows.get(depth) {
            None => {}
            Some(_) if is_falling => next.add(Ball::at(depth + 1, self.below(place)), 1),
            Some(row) if row.is_gap(place) => next.add(Ball { is_falling: true, ..Ball::at(depth + 1, place) }, 1),
            Some(row) => {
                for (side, weight) in self.sides(depth, place).into_iter().zip(row.bias(place)) {
                    next.add_big(Ball::at(depth + 1, side), weight);
                }
            }
        }
    }
}

/// The number of each place in a layer. A ball falling from a gap comes just before the place with
/// the gap's number, so that numbers run from left to right.
struct Numbers(Vec<u32>);

impl Numbers {
    /// For the places `0..=last` below a row with `gaps`.
    fn new(gaps: &[u32], last: usize) -> Self {
        let mut numbers = vec![0; if gaps.is_empty() { 0 } else { last + 1 }];
        gaps.iter().for_each(|&gap| numbers[gap as usize] = 1);
        let mut next = 0;
        for number in &mut numbers {
            next += *number + 1;
            *number = next - 1;
        }
        Self(numbers)
    }

    #[inline(always)]
    fn of(&self, place: u32) -> usize {
        self.0.get(place as usize).map_or(place, |&number| number) as usize
    }
}

/// The same steps as [`Game::step`], a row at a time.
impl Layered for Board {
    /// At worst two from a peg by each wall, and one falling.
    const FAN_IN: u64 = 5;

    fn first(&self) -> usize {
        self.drop as usize
    }

    fn depth(&self) -> usize {
        self.rows()
    }

    fn width(&self, layer: usize) -> usize {
        self.pegs(layer) + self.gaps_above(layer).len()
    }

    fn denominator(&self, layer: usize) -> &UBig {
        &self.rows[layer].denominator
    }

    fn is_even(&self, layer: usize) -> bool {
        self.rows[layer].bias.iter().all(UBig::is_one)
    }

    fn spread(&self, layer: usize, states: Range<usize>) -> Option<Range<usize>> {
        let row = &self.rows[layer];
        let goes_both_ways = |bias: &[UBig; 2]| !bias.iter().any(UBig::is_zero);
        let is_full = row.gaps.is_empty() && self.gaps_above(layer).is_empty();
        (is_full && goes_both_ways(&row.bias) && row.odd_pegs.iter().all(|(_, bias)| goes_both_ways(bias))).then(|| {
            let [first, _] = self.sides(layer, states.start as u32);
            let [_, last] = self.sides(layer, states.end as u32 - 1);
            first as usize..last as usize + 1
        })
    }

    fn list(&self, layer: usize, states: Range<usize>, into: &mut impl Transitions) -> Range<usize> {
        let (row, falling, last) = (&self.rows[layer], self.gaps_above(layer), self.pegs(layer));
        let (here, next) = (Numbers::new(falling, last), Numbers::new(&row.gaps, last));
        let pegs = states.start.saturating_sub(falling.len()) as u32..states.end.min(last) as u32;
        let (usual, whole) = (row.bias.each_ref().map(|weight| into.weight(weight)), into.weight(&row.denominator));
        // The lowest number that the next place can have. It is one higher below a gap.
        let mut expected = pegs.start.checked_sub(1).map_or(0, |before| next.of(before) + 1);
        for peg in pegs.clone() {
            let (from, straight) = (here.of(peg), replace(&mut expected, next.of(peg) + 1));
            // At a gap both ways lead straight down, which saves the processor a guess.
            let ways = self
                .sides(layer, peg)
                .map(|side| select_unpredictable(next.of(peg) > straight, straight, next.of(side)));
            let odd = (!row.odd_pegs.is_empty()).then(|| row.bias(peg).each_ref().map(|weight| into.weight(weight)));
            let [left, right] = odd.as_ref().unwrap_or(&usual);
            into.add(from, ways[0], 0, left);
            into.add(from, ways[1], 1, right);
        }
        falling.iter().for_each(|&gap| into.add(here.of(gap) - 1, next.of(self.below(gap)), 0, &whole));
        let width = self.width(layer + 1);
        let is_plain = falling.is_empty() && row.gaps.is_empty();
        if is_plain { states.start.saturating_sub(1)..width.min(states.end + 1) } else { 0..width }
    }
}
