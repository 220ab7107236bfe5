//! The chance of being ahead after many balls.

use dashu_int::UBig;
use dashu_int::ops::{Gcd, UnsignedAbs};

use crate::games::pegs::Board;
use crate::{
    Error, Fraction, Game, Number, Options, Outcomes, Precision, Result, explore_within, limits,
};

impl Board {
    /// The chance that `balls` balls pay more than they cost.
    pub fn ahead_after(&self, balls: u64, options: &Options) -> Result<Number> {
        let stake = self.stake().ok_or_else(|| {
            Error::input("the board has no stake").help("give one with `stake = 1`")
        })?;
        let chances = self.prize_chances(&self.slots(&options.with(Precision::Exact))?)?;
        let (mut prizes, chances): (Vec<Fraction>, Vec<Fraction>) = chances
            .into_iter()
            .filter_map(|(prize, chance)| Some((prize.clone(), chance.exact()?.clone())))
            .unzip();
        // Counted from the lowest prize, the total never falls, so a player who is ahead stays so.
        let lowest = prizes[0].clone();
        prizes.push(stake.clone());
        let (mut gains, _) = Fraction::over_common_denominator(&Vec::from_iter(
            prizes.iter().map(|prize| prize - &lowest),
        ));
        let Ok(cost) = UBig::try_from(gains.pop().expect("the stake comes last") * balls) else {
            return Ok(Number::ONE);
        };
        let weights = Fraction::over_common_denominator(&chances).0;
        let gains = gains
            .into_iter()
            .zip(weights)
            .map(|(gain, weight)| (gain.unsigned_abs(), weight.unsigned_abs()));
        let winnings = Winnings {
            gains: gains.collect(),
            enough: cost + 1u8,
        };
        limits::check(
            winnings.most_totals(balls),
            options.limits().states.min(limits::FILE_STATES),
            "possible totals",
        )
        .map_err(|error| error.help("ask about fewer balls"))?;
        let explored = explore_within(&winnings, balls, options)?;
        explored.odds().options(options).within(balls)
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
        let unit = self
            .gains
            .iter()
            .filter(|(gain, _)| !gain.is_zero())
            .fold(UBig::ZERO, |unit, (gain, _)| gain.gcd(&unit));
        let by_size = u64::try_from(&self.enough / unit.max(UBig::ONE) + 2u8).unwrap_or(u64::MAX);
        let by_choice: f64 = (1..self.gains.len())
            .map(|kinds| 1.0 + balls as f64 / kinds as f64)
            .product();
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
