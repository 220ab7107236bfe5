//! The distribution of a result, or of one without bounds a part of it.

use std::cmp::Ordering;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use oddsmith::{Error, Fraction, Hint, Number, Options, Precision, Result};

use super::tally::{Tally, Total};
use super::{Ending, Results};

/// The chances of the results between two ends.
#[derive(Clone, Debug)]
pub struct Window {
    /// The chance of a result below them.
    pub below: Number,
    /// Numbers first and ascending, and then the others by their text.
    pub endings: Vec<(Ending, Number)>,
    /// The chance of a result above them.
    pub above: Number,
}

impl Window {
    /// The least result that is not exceeded with a chance of `level`: `Err` with the side on which
    /// it lies outside the window, or with `Equal` if bounds cannot tell.
    fn quantile(&self, level: &Fraction) -> std::result::Result<&Fraction, Ordering> {
        let is_enough = |chance: &Number| {
            chance
                .compare(level)
                .map(Ordering::is_ge)
                .ok_or(Ordering::Equal)
        };
        if self.below != Number::ZERO && is_enough(&self.below)? {
            return Err(Ordering::Less);
        }
        let mut chance = self.below.clone();
        for (ending, own) in &self.endings {
            chance = &chance + own;
            if is_enough(&chance)? {
                return Ok(ending.number.as_ref().expect("all are numbers"));
            }
        }
        Err(Ordering::Greater)
    }
}

impl Results {
    fn tallies(&self) -> Result<Vec<Tally<'_>>> {
        let counted = self.payoffs.iter().filter(|_| self.has_counters());
        counted
            .map(|payoff| Tally::new(&self.chain, payoff))
            .collect()
    }

    /// Whether the results are known to have a bound below, and one above.
    fn is_bounded(&self) -> Result<[bool; 2]> {
        let tallies = self.tallies()?;
        Ok([0, 1].map(|side| tallies.iter().all(|tally| tally.is_bounded()[side])))
    }

    /// Each result with its chance, if they are not endless.
    pub fn outcomes(&self, options: &Options) -> Result<Vec<(Ending, Number)>> {
        if let [true, false] | [false, true] = self.is_bounded()? {
            let error =
                Error::limit("the result has no bound, so its outcomes cannot all be listed");
            return Err(error.help(
                Hint::Question("at_most")
                    .after("ask for")
                    .then(" or", Hint::Question("quantile")),
            ));
        }
        Ok(self.window(None, None, options)?.endings)
    }

    fn window(
        &self,
        low: Option<&Fraction>,
        high: Option<&Fraction>,
        options: &Options,
    ) -> Result<Window> {
        let mut chances = IndexMap::<Ending, Vec<Number>, FixedState>::default();
        let (mut below, mut above) = (Vec::new(), Vec::new());
        if !self.has_counters() {
            for (end, chance) in self.odds(options).endings()? {
                chances
                    .entry(self.ending(end, Fraction::ZERO))
                    .or_default()
                    .push(chance);
            }
        }
        for tally in self.tallies()? {
            let tally = tally.within(low, high);
            let explored = tally.explore(options)?;
            let odds = explored.odds_of(|&(state, _)| tally.is_paid(state));
            for (state, chance) in odds.options(options).endings()? {
                match *explored.state(state) {
                    (_, Total::Below) => &mut below,
                    (_, Total::Above) => &mut above,
                    (end, Total::Is(units)) => chances
                        .entry(self.ending(end as usize, tally.value(units)))
                        .or_default(),
                }
                .push(chance);
            }
        }
        let sum = |chances: Vec<Number>| {
            chances
                .into_iter()
                .reduce(|a, b| &a + &b)
                .unwrap_or(Number::ZERO)
        };
        let mut endings = Vec::from_iter(
            chances
                .into_iter()
                .map(|(ending, chances)| (ending, sum(chances))),
        );
        endings.sort_by(|(a, _), (b, _)| {
            (a.number.is_none(), &a.number, &a.text).cmp(&(b.number.is_none(), &b.number, &b.text))
        });
        Ok(Window {
            below: sum(below),
            endings,
            above: sum(above),
        })
    }

    /// The chance that the game ends with a result of at most `bound`.
    pub fn at_most(&self, bound: &Fraction, options: &Options) -> Result<Number> {
        self.tail(bound, Total::Below, options)
    }

    /// The chance that it ends with a result of at least `bound`.
    pub fn at_least(&self, bound: &Fraction, options: &Options) -> Result<Number> {
        self.tail(bound, Total::Above, options)
    }

    fn tail(&self, bound: &Fraction, side: Total, options: &Options) -> Result<Number> {
        self.require_numbers()?;
        if !self.has_counters() {
            return self.chance_of(
                |number| number == bound || (number < bound) == (side == Total::Below),
                options,
            );
        }
        let chances = self.tallies()?.into_iter().map(|tally| {
            let tally = tally.within(Some(bound), Some(bound));
            let counts = |&(state, total): &(u32, Total)| {
                tally.is_paid(state) && (total == side || matches!(total, Total::Is(_)))
            };
            tally
                .explore(options)?
                .odds_of(counts)
                .options(options)
                .reach()
        });
        chances.sum()
    }

    /// For each of `levels`, the least result whose [`at_most`](Self::at_most) is at least that, if
    /// there is one. Beside them, a window that holds them all.
    pub fn quantiles(
        &self,
        levels: &[Fraction],
        options: &Options,
    ) -> Result<(Vec<Option<Fraction>>, Window)> {
        self.require_numbers()?;
        if levels
            .iter()
            .any(|level| level.is_negative() || *level > Fraction::ONE)
        {
            return Err(Error::input("a quantile must be between 0 and 1").help("write 0.9 or 90%"));
        }
        let is_bounded = self.is_bounded()?;
        let roughly = options.with(Precision::Approximate);
        let whole = |number: Option<Number>| {
            Fraction::from(
                number
                    .as_ref()
                    .and_then(Number::bounds)
                    .map_or(0.into(), |(low, _)| Fraction::floor(low)),
            )
        };
        let (middle, mut width) = match is_bounded {
            [true, true] => Default::default(),
            _ => (
                whole(self.mean(&roughly)?),
                whole(self.variance(&roughly)?.map(|variance| variance.sqrt())),
            ),
        };
        width = &(&width + &Fraction::ONE) * &4.into();
        let mut options = options.clone();
        loop {
            let [low, high] = [&middle - &width, &middle + &width];
            let window = self.window(
                Some(&low).filter(|_| !is_bounded[0]),
                Some(&high).filter(|_| !is_bounded[1]),
                &options,
            )?;
            let reach = self.odds(&options).reach()?;
            let (mut is_tied, mut is_outside) = (false, false);
            let quantile = |level: &Fraction| match (reach.compare(level), window.quantile(level)) {
                (Some(Ordering::Less), _) => None,
                (Some(Ordering::Equal), _) if window.above != Number::ZERO => None,
                (Some(Ordering::Equal), _) => window.endings.last()?.0.number.clone(),
                (_, Ok(quantile)) => Some(quantile.clone()),
                (_, Err(Ordering::Less)) if level.is_zero() => None,
                (order, Err(side)) => {
                    is_tied |= order.is_none() || side.is_eq();
                    is_outside = true;
                    None
                }
            };
            let quantiles = levels.iter().map(quantile).collect();
            match (is_tied, is_outside) {
                (true, _) => options.precision = Precision::Exact,
                (_, true) => width = &width + &width,
                _ => return Ok((quantiles, window)),
            }
        }
    }
}
