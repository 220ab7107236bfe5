//! What a board pays.

use std::collections::BTreeMap;

use crate::chain::explore_from;
use crate::games::pegs::{Ball, Board};
use crate::{Error, Fraction, Game, Number, Options, Precision, Result, cost, limits};

/// What one ball pays.
#[derive(Clone, Debug)]
pub struct Payout {
    /// The mean prize.
    pub mean: Number,
    /// The standard deviation of the prize.
    pub deviation: Number,
    /// The mean prize as a share of the stake, if there is one.
    pub return_to_player: Option<Number>,
    /// The share of the stake that the house keeps.
    pub house_edge: Option<Number>,
    /// The chance of a prize above the stake.
    pub profit: Option<Number>,
}

/// What a peg does for the player.
#[derive(Clone, Debug)]
pub struct PegWorth {
    /// Its row.
    pub row: usize,
    /// Its place in the row.
    pub peg: usize,
    /// How much the mean prize changes without it.
    pub change: Number,
}

impl Board {
    fn prizes_or_error(&self) -> Result<&[Fraction]> {
        self.prizes().ok_or_else(|| {
            Error::input("the board has no prizes").help("list them with `prizes = [...]`")
        })
    }

    /// The chance of each distinct prize, lowest first.
    pub(super) fn prize_chances(&self, slots: &[Number]) -> Result<BTreeMap<&Fraction, Number>> {
        let mut chances = BTreeMap::new();
        for (prize, chance) in self.prizes_or_error()?.iter().zip(slots) {
            chances
                .entry(prize)
                .and_modify(|sum| *sum = &*sum + chance)
                .or_insert_with(|| chance.clone());
        }
        Ok(chances)
    }

    /// What a ball pays, given the chances of the [slots](Self::slots).
    pub fn payout(&self, slots: &[Number], options: &Options) -> Result<Payout> {
        let chances = self.prize_chances(slots)?;
        let expected = |value: &dyn Fn(Number) -> Number| -> Number {
            chances
                .iter()
                .map(|(&prize, chance)| chance * &value(prize.clone().into()))
                .sum()
        };
        let mean = expected(&|prize| prize);
        let variance = match &mean {
            Number::Exact(_) => &expected(&|prize| &prize * &prize) - &(&mean * &mean),
            _ if chances.len() == 1 => Number::ZERO,
            _ => expected(&|prize| &(&prize - &mean) * &(&prize - &mean)),
        };
        let return_to_player = self.stake().map(|stake| &mean / &stake.clone().into());
        let above = |stake| {
            chances
                .iter()
                .filter(move |(prize, _)| **prize > stake)
                .map(|(_, chance)| chance.clone())
        };
        let payout = Payout {
            deviation: variance.sqrt(),
            house_edge: return_to_player.as_ref().map(|share| &Number::ONE - share),
            profit: self
                .stake()
                .map(|stake| above(stake).sum::<Number>().into_chance()),
            return_to_player,
            mean,
        };
        let figures = [&payout.mean, &payout.deviation]
            .into_iter()
            .chain(&payout.house_edge)
            .chain(&payout.profit);
        if figures.into_iter().all(Number::is_tight) {
            return Ok(payout);
        }
        self.payout(&self.slots(&options.with(Precision::Exact))?, options)
    }

    /// The mean prize from each drop slot of a walled board.
    pub fn drops(&self, options: &Options) -> Result<Vec<Number>> {
        let slots = self.slot_count();
        let options = options.split(self.slot_count());
        options.afford(cost::all_drops(self.rows(), slots), 0.0)?;
        let mean = |slot| {
            options.report("dropping", slot as f64 / slots as f64)?;
            self.mean_from(slot, &options)
        };
        (0..slots).map(mean).collect()
    }

    /// The mean prize from one drop slot of a walled board.
    pub fn mean_from(&self, slot: usize, options: &Options) -> Result<Number> {
        let board = self.clone().dropped_at(slot)?;
        let mean = |options: &Options| -> Result<Number> {
            let chances = board.prize_chances(&board.slots(options)?)?;
            Ok(chances
                .iter()
                .map(|(&prize, chance)| chance * &prize.clone().into())
                .sum())
        };
        Some(mean(options)?)
            .filter(Number::is_tight)
            .map_or_else(|| mean(&options.with(Precision::Exact)), Ok)
    }

    /// What each peg that can be taken out is worth, by row.
    ///
    /// Taking one out changes only what happens to the balls that come to it: they get what a
    /// ball two rows below can expect.
    pub fn peg_worths(&self, options: &Options) -> Result<Vec<PegWorth>> {
        let prizes = self.prizes_or_error()?;
        let pegs = |row| (0..self.pegs(row) as u32).map(move |peg| Ball::at(row, peg));
        let count = (0..self.rows()).map(|row| self.pegs(row) as u64).sum();
        limits::check(count, limits::RANKED, "pegs to rank")?;
        let balls = std::iter::once(self.start()).chain((0..=self.rows()).flat_map(pegs));
        let explored = explore_from(self, balls, u64::MAX, options)?;
        let odds = explored.odds().options(options);
        let prize = |&ball: &Ball| {
            self.slot_of(ball)
                .map_or(Fraction::ZERO, |slot| prizes[slot].clone())
        };
        let visits = odds.visits()?;
        let expected = odds.payoffs(&Vec::from_iter(explored.states().map(prize)))?;
        let worth = |ball: Ball| {
            let below = Ball::at(ball.row as usize + 2, self.below(ball.place));
            let (here, below) = explored.number(&ball).zip(explored.number(&below))?;
            let change = &visits[here] * &(&expected[below] - &expected[here]);
            let is_present = !self.is_gap(ball.row as usize, ball.place as usize);
            is_present.then_some(PegWorth {
                row: ball.row as usize,
                peg: ball.place as usize,
                change,
            })
        };
        Ok((0..self.rows() - 1)
            .flat_map(pegs)
            .filter_map(worth)
            .collect())
    }
}
