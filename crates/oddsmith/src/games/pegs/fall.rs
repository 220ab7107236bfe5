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
    pub(crate) row: u32,
    /// A peg or a slot, or the gap in the row above that the ball is falling from.
    pub(crate) place: u32,
    is_falling: bool,
}

impl Ball {
    #[inline(always)]
    pub(crate) fn at(row: usize, place: u32) -> Self {
        Self {
            row: row as u32,
            place,
            is_falling: false,
        }
    }
}

impl Board {
    /// A name for where `ball` is, such as `row 3 peg 1` or `slot 4`.
    pub fn describe(
        &self,
        Ball {
            row,
            place,
            is_falling,
        }: Ball,
    ) -> String {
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
    pub(crate) fn below(&self, peg: u32) -> u32 {
        peg + u32::from(self.walled.is_none())
    }

    /// Where a ball goes from a peg to the left and to the right. From a gap it falls either way,
    /// which saves the processor a guess.
    #[inline(always)]
    fn bounces(&self, row: usize, peg: u32, is_gap: bool) -> [Ball; 2] {
        // Below a row that touches the walls, each side is half a slot nearer its wall.
        let pegs_below = pegs_in(self.walled, row + 1);
        let inset = u32::from(pegs_below < pegs_in(self.walled, row));
        let sides = [
            peg.saturating_sub(inset),
            (peg + 1 - inset).min(pegs_below - 1),
        ];
        sides.map(|side| Ball {
            is_falling: is_gap,
            ..Ball::at(row + 1, select_unpredictable(is_gap, peg, side))
        })
    }

    /// Where a ball comes to that is falling past `row` from a `gap`.
    #[inline(always)]
    fn lands(&self, row: usize, gap: u32) -> Ball {
        Ball::at(row + 1, self.below(gap))
    }

    pub(crate) fn gaps_above(&self, row: usize) -> &[u32] {
        row.checked_sub(1).map_or(&[], |above| self.gaps(above))
    }
}

impl Game for Board {
    type State = Ball;

    fn start(&self) -> Ball {
        Ball::at(0, self.drop)
    }

    fn step(
        &self,
        &Ball {
            row: depth,
            place,
            is_falling,
        }: &Ball,
        next: &mut impl Outcomes<Ball>,
    ) {
        let depth = depth as usize;
        match self.rows.get(depth) {
            None => {}
            Some(_) if is_falling => next.add(self.lands(depth, place), 1),
            Some(row) => {
                let bounces = self.bounces(depth, place, self.is_gap(depth, place as usize));
                bounces
                    .into_iter()
                    .zip(row.bias(place))
                    .for_each(|(ball, weight)| next.add_big(ball, weight));
            }
        }
    }
}

/// The number of each place in a layer. A ball falling from a gap comes just before the place with
/// the gap's number, so that numbers run from left to right.
struct BallNumbers(Vec<u32>);

impl BallNumbers {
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

    #[inline(always)]
    fn of_ball(&self, ball: Ball) -> usize {
        self.of(ball.place) - usize::from(ball.is_falling)
    }
}

/// Numbers the balls of each row, and lists their bounces a row at a time.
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
        (is_full
            && goes_both_ways(&row.bias)
            && row.odd_pegs.iter().all(|(_, bias)| goes_both_ways(bias)))
        .then(|| {
            let [first, _] = self.bounces(layer, states.start as u32, false);
            let [_, last] = self.bounces(layer, states.end as u32 - 1, false);
            first.place as usize..last.place as usize + 1
        })
    }

    fn list(
        &self,
        layer: usize,
        states: Range<usize>,
        into: &mut impl Transitions,
    ) -> Range<usize> {
        let row = &self.rows[layer];
        let falling = self.gaps_above(layer);
        let last = self.pegs(layer);
        let here = BallNumbers::new(falling, last);
        let next = BallNumbers::new(&row.gaps, last);
        let pegs = states.start.saturating_sub(falling.len()) as u32..states.end.min(last) as u32;
        let usual = row.bias.each_ref().map(|weight| into.weight(weight));
        let whole = into.weight(&row.denominator);
        // The lowest number that the next place can have. It is one higher below a gap.
        let mut expected = pegs
            .start
            .checked_sub(1)
            .map_or(0, |before| next.of(before) + 1);
        for peg in pegs.clone() {
            let from = here.of(peg);
            let is_gap = next.of(peg) > replace(&mut expected, next.of(peg) + 1);
            let ways = self
                .bounces(layer, peg, is_gap)
                .map(|ball| next.of_ball(ball));
            let odd = (!row.odd_pegs.is_empty())
                .then(|| row.bias(peg).each_ref().map(|weight| into.weight(weight)));
            let [left, right] = odd.as_ref().unwrap_or(&usual);
            into.add(from, ways[0], 0, left);
            into.add(from, ways[1], 1, right);
        }
        falling.iter().for_each(|&gap| {
            into.add(
                here.of(gap) - 1,
                next.of_ball(self.lands(layer, gap)),
                0,
                &whole,
            )
        });
        let width = self.width(layer + 1);
        let is_plain = falling.is_empty() && row.gaps.is_empty();
        if is_plain {
            states.start.saturating_sub(1)..width.min(states.end + 1)
        } else {
            0..width
        }
    }
}
