//! The rounds until the first player finishes.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::exact::moment;
use super::lockstep::Lockstep;
use super::{Contest, no_fractions};
use crate::number::Interval;
use crate::odds::length::zero_the_impossible;
use crate::odds::mode::Rivals;
use crate::odds::quantile::{check_level, compare_reach};
use crate::odds::timed::SteppingJob;
use crate::odds::{Length, Odds, Shortest};
use crate::solve::step::counts::Counter;
use crate::solve::step::effort::Effort;
use crate::solve::step::timeline::Timeline;
use crate::{Error, Fraction, Number, Options, Precision, Result, limits};

impl Contest {
    /// The chance that an event befalls any player, from each entrant's own chance.
    ///
    /// 1 − Π(1 − p) rises with each p, and scaling all p scales it by no more, so tight bounds stay
    /// tight.
    fn any<'a>(&self, chance: impl Fn(usize) -> &'a Number) -> Number {
        let at = |end: fn((&'a Fraction, &'a Fraction)) -> &'a Fraction| {
            let ends = self
                .of_seat
                .iter()
                .map(|&entrant| end(chance(entrant).bounds().expect("a chance is finite")));
            &Fraction::ONE
                - &ends.fold(Fraction::ONE, |none, chance| {
                    &none * &(&Fraction::ONE - chance)
                })
        };
        let low = at(|(low, _)| low);
        if low == Fraction::ONE
            || self
                .of_seat
                .iter()
                .all(|&entrant| chance(entrant).exact().is_some())
        {
            return low.into();
        }
        Number::enclosing(&low, &at(|(_, high)| high)).into_chance()
    }

    /// The same for a `question` to one player alone.
    fn any_of(
        &self,
        options: &Options,
        question: impl Fn(&Odds) -> Result<Number>,
    ) -> Result<Number> {
        // A product of n fractions takes n² times the work of one.
        let options = options.split(self.of_seat.len().pow(2));
        let chances = self.each(|entrant| question(&entrant.alone.under(&options)))?;
        Ok(self.any(|entrant| &chances[entrant]))
    }

    /// The quantile of a level that some round reaches.
    fn search(&self, level: &Fraction, options: &Options) -> Result<u64> {
        const PROBES: u64 = 256;
        let is_enough = |round: u64| -> Result<bool> {
            let order = match self.curve(&[round], options)?[0].compare(level) {
                None => self
                    .within(round, &options.with(Precision::Exact))?
                    .compare(level),
                order => order,
            };
            Ok(order != Some(Ordering::Less))
        };
        let mut short = 0;
        let mut enough = 1;
        while !is_enough(enough)? {
            if enough == limits::TURNS {
                return Err(Error::limit(format!(
                    "the answer is past the limit of {} turns",
                    limits::TURNS
                )));
            }
            short = enough;
            enough = limits::TURNS.min(4 * enough);
        }
        while enough - short > 1 {
            // One pass tries many rounds. Halving then gets past any that the bounds leave open.
            let spacing = (enough - short).div_ceil(PROBES);
            let rounds = Vec::from_iter(
                (1..PROBES)
                    .map(|probe| short + probe * spacing)
                    .filter(|&round| round < enough),
            );
            for (chance, round) in self.curve(&rounds, options)?.into_iter().zip(rounds) {
                match chance.compare(level) {
                    Some(Ordering::Less) => short = round,
                    Some(_) => enough = enough.min(round),
                    None => {}
                }
            }
            let middle = short.midpoint(enough);
            if middle > short {
                *if is_enough(middle)? {
                    &mut enough
                } else {
                    &mut short
                } = middle;
            }
        }
        Ok(enough)
    }

    fn likeliest_rounds(&self, effort: Effort, options: &Options) -> Result<Rivals> {
        let mut players = Lockstep::new(self, effort, options);
        let mut rivals = Rivals::new();
        loop {
            let won = players.play()?.won;
            rivals.offer(players.round(), won.into_iter().sum());
            let is_spent = players.seats().all(Timeline::is_spent);
            if !is_spent && !players.round().is_multiple_of(8) {
                continue;
            }
            let is_late = players.seats().all(Timeline::is_late);
            if rivals.are_final(players.later_endings(), is_late) || is_spent {
                return Ok(rivals);
            }
        }
    }
}

impl Length for Contest {
    fn is_possible(&self) -> Result<bool> {
        Ok(!self.entrants.is_empty())
    }

    fn is_sure(&self) -> Result<bool> {
        Ok(self
            .entrants
            .iter()
            .any(|entrant| !self.live_chain.leaks_from(entrant.start)))
    }

    fn reach(&self, options: &Options) -> Result<Number> {
        self.any_of(options, Odds::reach)
    }

    fn miss(&self, options: &Options) -> Result<Number> {
        let draw = self.draw(options)?;
        if draw.is_tight() {
            Ok(draw)
        } else {
            self.draw(&options.with(Precision::Exact))
        }
    }

    fn mean_if_reached(&self, options: &Options) -> Result<Option<Number>> {
        Ok(self.seats(options)?.rounds)
    }

    fn variance(&self, options: &Options) -> Result<Number> {
        if !self.is_sure()? {
            return Ok(Number::Infinite);
        }
        let counter = Counter::new(&self.live_chain);
        let last = self.last_round();
        let is_quick =
            last.is_some_and(|last| options.prefers_exact(self.summing_work(&counter, last)));
        if !is_quick
            && options.precision != Precision::Exact
            && let Some(variance) = self.variance_by_stepping(options)?
        {
            return Ok(variance);
        }
        let last = last.ok_or_else(|| match options.precision {
            Precision::Exact => no_fractions(
                "the exact variance of rounds is known for games that cannot go on without end",
            ),
            _ => Error::limit("the variance of the rounds takes too much work to bound"),
        })?;
        let [_, ends] = self.exact_rounds(&counter, last, options)?;
        let mean = moment(&ends, 1);
        Ok((&moment(&ends, 2) - &(&mean * &mean)).into())
    }

    fn within(&self, rounds: u64, options: &Options) -> Result<Number> {
        self.any_of(options, |alone| alone.within(rounds))
    }

    fn distribution(&self, rounds: u64, options: &Options) -> Result<Vec<Number>> {
        limits::check(rounds, limits::LISTED_TURNS, "rounds in a distribution")?;
        let mut chances = Vec::new();
        if self.is_possible()? {
            let counter = Counter::new(&self.live_chain);
            let last = self.last_round().map_or(rounds, |last| last.min(rounds));
            let exactly = |options: &Options| {
                self.exact_rounds(&counter, last, options)
                    .map(|[_, ends]| ends)
            };
            let roughly = |effort| {
                let mut players = Lockstep::new(self, effort, options);
                let ends = (0..last).map(|_| Ok(players.play()?.won.into_iter().sum()));
                [Ok(Interval::ZERO)].into_iter().chain(ends).collect()
            };
            let job = SteppingJob {
                exact_work: self.summing_work(&counter, last),
                effort: Effort::Deep,
            };
            chances = job.answer(options, exactly, roughly)?;
            zero_the_impossible(self, &mut chances, |round| round as u64..=round as u64)?;
        }
        chances.resize(rounds as usize + 1, Number::ZERO);
        Ok(chances)
    }

    fn curve(&self, rounds: &[u64], options: &Options) -> Result<Vec<Number>> {
        let curves = self.each(|entrant| entrant.alone.under(options).curve(rounds))?;
        Ok((0..rounds.len())
            .map(|place| self.any(|entrant| &curves[entrant][place]))
            .collect())
    }

    fn quantiles(&self, levels: &[Fraction], options: &Options) -> Result<Vec<Option<u64>>> {
        levels.iter().try_for_each(check_level)?;
        let reach = self.reach(&options.with(Precision::Approximate))?;
        let quantile = |level: &Fraction| match compare_reach(&reach, level, || {
            self.reach(&options.with(Precision::Exact))
        })? {
            _ if level.is_zero() => Ok(Some(0)),
            Ordering::Greater => self.search(level, options).map(Some),
            Ordering::Equal => Ok(self.last_round()),
            Ordering::Less => Ok(None),
        };
        levels.iter().map(quantile).collect()
    }

    fn mode(&self, options: &Options) -> Result<Option<u64>> {
        let rivals = |effort| self.likeliest_rounds(effort, options);
        let exactly = |last| self.distribution(last, &options.with(Precision::Exact));
        self.is_possible()?
            .then(|| Rivals::decide(rivals, exactly))
            .transpose()
    }

    /// The route is that of a player who can be the quickest.
    fn shortest(&self, options: &Options) -> Result<Option<Shortest>> {
        let Some(quickest) = self.entrants.iter().min_by_key(|entrant| entrant.shortest) else {
            return Ok(None);
        };
        let chance = self.within(quickest.shortest, options)?;
        Ok(quickest
            .alone
            .shortest_route()?
            .map(|route| Shortest { route, chance }))
    }

    fn excluded(&self, ranges: &[RangeInclusive<u64>]) -> Result<Vec<bool>> {
        let last = self.deadline().unwrap_or(u64::MAX);
        let ranges = Vec::from_iter(
            ranges
                .iter()
                .map(|range| *range.start()..=last.min(*range.end())),
        );
        let each = self.each(|entrant| entrant.alone.excluded(&ranges))?;
        Ok((0..ranges.len())
            .map(|place| each.iter().all(|excluded| excluded[place]))
            .collect())
    }
}
