//! Questions about a set number of turns.

use std::cmp::Ordering;

use super::Odds;
use crate::chain::Passage;
use crate::number::{Span, Wide};
use crate::solve::step::counts::{Counter, within_words};
use crate::solve::step::flow::meeting_halfway;
use crate::solve::step::timeline::{Effort, Part, Timeline};
use crate::{Error, Fraction, Number, Options, Precision, Result, Shortcut, limits, unless_too_large};

impl Odds<'_> {
    /// The chance of reaching the target in at most `turns` turns.
    pub fn within(&self, turns: u64) -> Result<Number> {
        self.within_under(turns, &self.options)
    }

    pub(super) fn within_under(&self, turns: u64, options: &Options) -> Result<Number> {
        limits::check(turns, limits::TURNS, "turns")?;
        self.look_ahead(turns)?;
        if options.precision != Precision::Approximate
            && let Some(chance) = within_words(self.chain, self.start, &self.target, turns)
        {
            return Ok(chance.into());
        }
        let passage = Passage::new(self.chain, &[self.start], &self.target, turns);
        let Some(start) = passage.live(self.start) else { return Ok(self.arrived_at_once()) };
        let counter = Counter::new(&passage);
        let turns = passage.longest_path().map_or(turns, |longest| turns.min(longest));
        let exactly = |options: &Options| Ok(vec![counter.within(start, turns, options)?]);
        // A game that cannot be over in a small part of the time will neither settle nor die out early.
        let is_long = (turns / 8..turns).contains(&(passage.shortest_path(start).len() as u64));
        let is_long = options.takes(Shortcut::Halfway, is_long);
        let roughly = |effort| {
            if is_long && effort == Effort::Deep {
                return Ok(vec![meeting_halfway(&passage, start, turns, options)?]);
            }
            let mut timeline = Timeline::new(&passage, start, effort, options).until(turns);
            for pause in (10..64).step_by(2).map(|power| 1u64 << power).take_while(|&pause| pause <= turns.max(1024)) {
                timeline.finished_by(pause.min(turns))?;
                let goes_on = !timeline.has_settled() && timeline.bounds(Part::Alive).high > Wide::power_of_two(-40);
                let is_far = effort == Effort::Quick && self.horizon.is_none() && turns / 16 > pause && goes_on;
                if !options.takes(Shortcut::Tail, is_far) {
                    break;
                }
                match unless_too_large(self.within_late(turns, &options.work_limit(timeline.side_allowance())))? {
                    Some(span) if span.is_tight() => return Ok(vec![span]),
                    Some(_) => break,
                    None => {}
                }
            }
            Ok(vec![timeline.finished_by(turns)?])
        };
        let job =
            Job { exact_work: counter.within_work(turns), effort: if is_long { Effort::Deep } else { Effort::Quick } };
        Ok(job.answer(options, exactly, roughly)?.remove(0))
    }

    /// Bounds on [`Self::within`], which are tight if nearly every game is over by then.
    ///
    /// The expected turns m that are left from each state lie between 1 and some M, and a step takes
    /// 1 from them. So it shrinks them by 1 − 1/M or more, and at most M·exp(−turns/M) is still alive.
    fn within_late(&self, turns: u64, options: &Options) -> Result<Span> {
        let most = self.way()?.longest_stay(options)?;
        let halvings = (1.44 * turns as f64 / most.to_f64()).min(5000.0) as i64;
        let reach = self.reach_under(&options.with(Precision::Approximate))?.span();
        Ok(Span { low: reach.low.minus(most * Wide::power_of_two(-halvings)), ..reach })
    }

    /// The chances of first reaching the target after exactly 0, 1, ... `turns` turns.
    pub fn distribution(&self, turns: u64) -> Result<Vec<Number>> {
        self.distribution_under(turns, &self.options)
    }

    pub(super) fn distribution_under(&self, turns: u64, options: &Options) -> Result<Vec<Number>> {
        limits::check(turns, limits::LISTED_TURNS, "turns in a distribution")?;
        self.look_ahead(turns)?;
        let passage = Passage::new(self.chain, &[self.start], &self.target, turns);
        let mut chances = vec![self.arrived_at_once()];
        if let Some(start) = passage.live(self.start) {
            let counter = Counter::new(&passage);
            let last = passage.longest_path().map_or(turns, |longest| turns.min(longest));
            let exactly = |options: &Options| counter.distribution(start, last, options);
            let roughly = |effort| {
                let mut timeline = Timeline::new(&passage, start, effort, options).until(last);
                let mut spans = vec![Span::ZERO; passage.shortest_path(start).len()];
                while timeline.turn() < last {
                    timeline.step()?;
                    spans.extend((spans.len() as u64 == timeline.turn()).then(|| timeline.bounds(Part::Arrived)));
                }
                Ok(spans)
            };
            let job = Job { exact_work: counter.distribution_work(last), effort: Effort::Deep };
            chances = job.answer(options, exactly, roughly)?;
        }
        chances.resize(turns as usize + 1, Number::ZERO);
        Ok(chances)
    }

    /// Bounds on [`Self::within`] at each of some ascending `turns`, in one pass. They are proven,
    /// but only as tight as a chart needs.
    pub fn curve(&self, turns: &[u64]) -> Result<Vec<Number>> {
        let Some((way, start)) = self.underway()? else { return Ok(vec![self.arrived_at_once(); turns.len()]) };
        if !turns.is_sorted() {
            return Err(Error::input("the turns of a curve must ascend"));
        }
        let last = turns.last().copied().unwrap_or(0);
        limits::check(last, limits::TURNS, "turns")?;
        let effort = if last < 1 << 22 { Effort::Quick } else { Effort::Wide };
        let mut timeline = Timeline::new(&way.passage, start, effort, &self.options).until(last);
        turns.iter().map(|&turn| Ok(timeline.finished_by(turn)?.chance())).collect()
    }

    /// The fewest turns within which the target is reached with a chance of at least `level`, or
    /// `None` if no number of turns is enough. The answer is always exact.
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [quantile](Self::quantile) of each of `levels`, in one pass.
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        if let Some(level) = levels.iter().find(|level| level.is_negative() || **level > Fraction::ONE) {
            return Err(Error::input(format!("the quantile {level} is not between 0 and 1")).help("write 0.9 or 90%"));
        }
        let mut answers: Vec<_> =
            levels.iter().map(|level| (level.is_zero() || self.target[self.start]).then_some(0)).collect();
        let Some((way, start)) = self.underway()? else { return Ok(answers) };
        let reach = self.reach_under(&self.options.with(Precision::Approximate))?;
        // The levels that some turn is known to reach, each with a turn that is not past its answer.
        let mut open = Vec::new();
        for (index, level) in levels.iter().enumerate().filter(|(_, level)| !level.is_zero()) {
            let order = match reach.compare(level) {
                None if *level == Fraction::ONE => Some(Ordering::Less),
                None => self.reach_under(&self.options.with(Precision::Exact))?.compare(level),
                order => order,
            };
            match order {
                Some(Ordering::Greater) => open.push((level, index, 0)),
                Some(Ordering::Equal) => answers[index] = way.passage.longest_path(),
                _ => {}
            }
        }
        open.sort();
        let mut effort = Some(Effort::Quick).filter(|_| !open.is_empty());
        while let Some(now) = effort {
            let mut timeline = Timeline::new(&way.passage, start, now, &self.options);
            for (level, index, first) in &mut open {
                let level = Span::of(level);
                timeline.rise_to(level.low)?;
                *first = timeline.turn().max(*first);
                answers[*index] = (timeline.bounds(Part::Finished).low >= level.high).then_some(timeline.turn());
            }
            open.retain(|&(_, index, _)| answers[index].is_none());
            effort = open.first().and_then(|(lowest, ..)| now.next(Span::of(lowest).low));
        }
        for (level, index, first) in open {
            answers[index] = Some(self.exact_quantile(level, first)?);
        }
        Ok(answers)
    }

    /// The quantile of a level that is reached, though not before turn `first`.
    fn exact_quantile(&self, level: &Fraction, mut first: u64) -> Result<u64> {
        let exactly = self.options.with(Precision::Exact);
        // A tie, or nearly: only fractions can tell. Gallop past the answer, and then halve.
        let is_enough = |turns| Ok(self.within_under(turns, &exactly)?.compare(level) != Some(Ordering::Less));
        let (mut last, mut stride) = (first, 1);
        while !is_enough(last)? {
            (first, last, stride) = (last + 1, last + stride, 2 * stride);
        }
        while first < last {
            let middle = first.midpoint(last);
            if is_enough(middle)? { last = middle } else { first = middle + 1 }
        }
        Ok(last)
    }

    /// The chance of being on the target before any turn.
    pub(super) fn arrived_at_once(&self) -> Number {
        if self.target[self.start] { Number::ONE } else { Number::ZERO }
    }
}

/// Chances that stepping gives, exactly or roughly.
struct Job {
    exact_work: f64,
    /// The first to try.
    effort: Effort,
}

impl Job {
    /// Uses the cheapest method that keeps the promise of the precision.
    fn answer(
        &self,
        options: &Options,
        exactly: impl Fn(&Options) -> Result<Vec<Fraction>>,
        roughly: impl Fn(Effort) -> Result<Vec<Span>>,
    ) -> Result<Vec<Number>> {
        let exactly = |options: &Options| Ok(exactly(options)?.into_iter().map(Number::Exact).collect());
        if options.precision == Precision::Exact {
            return exactly(options);
        }
        // The limit catches fractions that grow faster than the estimate foresaw.
        if options.prefers_exact(self.exact_work)
            && let Some(numbers) = unless_too_large(exactly(&options.work_limit(4.0 * options.exact_allowance())))?
        {
            return Ok(numbers);
        }
        let mut effort = Some(self.effort);
        while let Some(now) = effort {
            let spans = roughly(now)?;
            match spans.iter().filter(|span| !span.is_tight()).map(|span| span.low).min() {
                Some(least) => effort = now.next(least),
                None => return Ok(spans.into_iter().map(Span::chance).collect()),
            }
        }
        exactly(options)
    }
}
