//! What a board pays.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::{Gcd, UnsignedAbs};

use super::{Ball, Board};
use crate::games::play::{Estimate, Player};
use crate::options::Meter;
use crate::{Error, Fraction, Game, Number, Options, Outcomes, Precision, Result, explore_within, limits};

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
        self.prizes().ok_or_else(|| Error::input("the board has no prizes").help("list them with `prizes = [...]`"))
    }

    /// The chance of each distinct prize, lowest first.
    fn prize_chances(&self, slots: &[Number]) -> Result<BTreeMap<&Fraction, Number>> {
        let mut chances = BTreeMap::new();
        for (prize, chance) in self.prizes_or_error()?.iter().zip(slots) {
            chances.entry(prize).and_modify(|sum| *sum = &*sum + chance).or_insert_with(|| chance.clone());
        }
        Ok(chances)
    }

    /// What a ball pays, given the chances of the [slots](Self::slots).
    pub fn payout(&self, slots: &[Number], options: &Options) -> Result<Payout> {
        let chances = self.prize_chances(slots)?;
        let expected = |value: &dyn Fn(Number) -> Number| -> Number {
            chances.iter().map(|(&prize, chance)| chance * &value(prize.clone().into())).sum()
        };
        let mean = expected(&|prize| prize);
        let variance = match &mean {
            Number::Exact(_) => &expected(&|prize| &prize * &prize) - &(&mean * &mean),
            _ if chances.len() == 1 => Number::ZERO,
            _ => expected(&|prize| &(&prize - &mean) * &(&prize - &mean)),
        };
        let return_to_player = self.stake().map(|stake| &mean / &stake.clone().into());
        let above = |stake| chances.iter().filter(move |(prize, _)| **prize > stake).map(|(_, chance)| chance.clone());
        let payout = Payout {
            deviation: variance.sqrt(),
            house_edge: return_to_player.as_ref().map(|share| &Number::ONE - share),
            profit: self.stake().map(|stake| above(stake).sum::<Number>().into_chance()),
            return_to_player,
            mean,
        };
        let figures = [&payout.mean, &payout.deviation].into_iter().chain(&payout.house_edge).chain(&payout.profit);
        if figures.into_iter().all(Number::is_tight) {
            return Ok(payout);
        }
        self.payout(&self.slots(&options.with(Precision::Exact))?, options)
    }

    /// The mean prize from each drop slot of a walled board.
    pub fn drops(&self, options: &Options) -> Result<Vec<Number>> {
        let (slots, options) = (self.slot_count(), options.split(self.slot_count()));
        options.afford(slots as f64 * (6.0 * self.rows() as f64 + 2e3) * slots as f64, 0.0)?;
        let mean = |slot| {
            options.report("dropping", slot as f64 / slots as f64)?;
            self.mean_from(slot, &options)
        };
        (0..slots).map(mean).collect()
    }

    /// The mean prize from one drop slot of a walled board.
    pub fn mean_from(&self, slot: usize, options: &Options) -> Result<Number> {
        let board = self.clone().dropped_at(slot)?;
        Ok(board.payout(&board.slots(options)?, options)?.mean)
    }

    /// The chance that `balls` balls pay more than they cost.
    pub fn ahead_after(&self, balls: u64, options: &Options) -> Result<Number> {
        let stake =
            self.stake().ok_or_else(|| Error::input("the board has no stake").help("give one with `stake = 1`"))?;
        let chances = self.prize_chances(&self.slots(&options.with(Precision::Exact))?)?;
        let (mut prizes, chances): (Vec<Fraction>, Vec<Fraction>) =
            chances.into_iter().filter_map(|(prize, chance)| Some((prize.clone(), chance.exact()?.clone()))).unzip();
        // Counted from the lowest prize, the total never falls, so a player who is ahead stays so.
        let lowest = prizes[0].clone();
        prizes.push(stake.clone());
        let (mut gains, _) =
            Fraction::over_common_denominator(&Vec::from_iter(prizes.iter().map(|prize| prize - &lowest)));
        let Ok(cost) = UBig::try_from(gains.pop().expect("the stake comes last") * balls) else {
            return Ok(Number::ONE);
        };
        let weights = Fraction::over_common_denominator(&chances).0;
        let gains = gains.into_iter().zip(weights).map(|(gain, weight)| (gain.unsigned_abs(), weight.unsigned_abs()));
        let winnings = Winnings { gains: gains.collect(), enough: cost + 1u8 };
        limits::check(winnings.most_totals(balls), limits::STATES, "possible totals")
            .map_err(|error| error.help("ask about fewer balls"))?;
        let explored = explore_within(&winnings, balls, options)?;
        explored.odds().options(options).within(balls)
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
        let explored = crate::chain::explore_from(self, balls, u64::MAX, options)?;
        let odds = explored.odds().options(options);
        let prize = |&ball: &Ball| self.slot_of(ball).map_or(Fraction::ZERO, |slot| prizes[slot].clone());
        let (visits, expected) = (odds.visits()?, odds.payoffs(&Vec::from_iter(explored.states().map(prize)))?);
        let worth = |ball: Ball| {
            let below = Ball::at(ball.row as usize + 2, self.below(ball.place));
            let (here, below) = explored.number(&ball).zip(explored.number(&below))?;
            let change = &visits[here] * &(&expected[below] - &expected[here]);
            let is_present = !self.rows[ball.row as usize].is_gap(ball.place);
            is_present.then_some(PegWorth { row: ball.row as usize, peg: ball.place as usize, change })
        };
        Ok((0..self.rows() - 1).flat_map(pegs).filter_map(worth).collect())
    }

    /// Where one seeded ball is after each row.
    pub fn play(&self, seed: u64) -> Result<Vec<Ball>> {
        self.fall(&mut Player::new(seed))
    }

    fn fall(&self, player: &mut Player<Ball>) -> Result<Vec<Ball>> {
        let mut path = vec![self.start()];
        while let Some(ball) = player.step(self, &path[path.len() - 1])? {
            path.push(ball);
        }
        Ok(path)
    }

    /// Drops seeded balls, and estimates the mean prize, or without prizes the mean slot.
    pub fn simulate(&self, balls: u64, seed: u64, options: &Options) -> Result<Estimate> {
        let work = 20.0 * self.rows() as f64;
        options.afford(balls as f64 * work, 0.0)?;
        let (mut player, mut estimate, mut meter) =
            (Player::new(seed), Estimate::default(), Meter::new(options, "playing"));
        for ball in 0..balls {
            let slot = self.fall(&mut player)?[self.rows()].place as usize;
            estimate.add(self.prizes().map_or(slot as f64, |prizes| prizes[slot].to_f64()));
            meter.spend(work, ball as f64 / balls as f64)?;
        }
        Ok(estimate)
    }
}

/// A running total of gains, until it is enough.
struct Winnings {
    /// Each gain with its weight.
    gains: Vec<(UBig, UBig)>,
    enough: UBig,
}

impl Winnings {
    /// A bound on the totals of so many balls: by their size, and by the ways to choose the gains.
    fn most_totals(&self, balls: u64) -> u64 {
        let unit =
            self.gains.iter().filter(|(gain, _)| !gain.is_zero()).fold(UBig::ZERO, |unit, (gain, _)| gain.gcd(&unit));
        let by_size = u64::try_from(&self.enough / unit.max(UBig::ONE) + 2u8).unwrap_or(u64::MAX);
        let by_choice: f64 = (1..self.gains.len()).map(|kinds| 1.0 + balls as f64 / kinds as f64).product();
        by_size.min(by_choice.ceil() as u64)
    }
}

impl Game for Winnings {
    type State = UBig;

    fn start(&self) -> UBig {
        UBig::ZERO
    }

    fn step(&self, total: &UBig, next: &mut impl Outcomes<UBig>) {
        for (gain, weight) in self.gains.iter().filter(|_| *total < self.enough) {
            next.add_big((total + gain).min(self.enough.clone()), weight);
        }
    }
}
