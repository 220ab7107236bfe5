//! Every player's bounds, stepped a round at a time.

use super::{Contest, others};
use crate::number::{Float128, Interval};
use crate::options::Meter;
use crate::solve::step::effort::Effort;
use crate::solve::step::mass::Mass;
use crate::solve::step::timeline::Timeline;
use crate::{Options, Result, cost};

pub(super) struct Lockstep<'a> {
    contest: &'a Contest,
    /// One for each entrant.
    timelines: Vec<Timeline<'a>>,
    /// Each seat's chance of not having finished.
    playing: Vec<Interval>,
    meter: Meter<'a>,
}

/// The chances of one round, by seat.
pub(super) struct Round {
    pub won: Vec<Interval>,
    /// At least the chance of winning in any later round.
    pub undecided: Vec<Interval>,
}

impl<'a> Lockstep<'a> {
    pub fn new(contest: &'a Contest, effort: Effort, options: &'a Options) -> Self {
        let live_chain = &contest.live_chain;
        let timelines = contest
            .entrants
            .iter()
            .map(|entrant| Timeline::new(live_chain, entrant.start, effort, options));
        let playing = vec![Interval::ONE; contest.of_seat.len()];
        Self {
            contest,
            timelines: timelines.collect(),
            playing,
            meter: Meter::new(options, "playing rounds"),
        }
    }

    /// The number of rounds played.
    pub fn round(&self) -> u64 {
        self.timelines[0].turn()
    }

    /// The timeline of each seat.
    pub fn seats(&self) -> impl Iterator<Item = &Timeline<'a>> {
        self.contest
            .of_seat
            .iter()
            .map(|&entrant| &self.timelines[entrant])
    }

    pub fn play(&mut self) -> Result<Round> {
        self.timelines.iter_mut().try_for_each(Timeline::step)?;
        let round = self.round();
        let parts = self
            .timelines
            .iter()
            .zip(&self.contest.entrants)
            .map(|(timeline, entrant)| {
                // Where the graph rules a part out, it is exactly zero.
                let is_over = entrant.deadline.is_some_and(|deadline| round >= deadline);
                let unless = |is_zero: bool, part| {
                    if is_zero {
                        Interval::ZERO
                    } else {
                        timeline.bounds(part)
                    }
                };
                [
                    unless(round < entrant.shortest, Mass::Arrived),
                    unless(is_over, Mass::Alive),
                    unless(is_over, Mass::Lost),
                ]
            });
        let parts = Vec::from_iter(parts);
        let by_seat = || self.contest.of_seat.iter().map(|&entrant| parts[entrant]);
        let before = std::mem::replace(
            &mut self.playing,
            by_seat().map(|[_, alive, lost]| alive + lost).collect(),
        );
        // A seat can win only if no other has finished.
        let others = others(&self.playing, &before, Interval::ONE, |&a, &b| a * b);
        let (won, undecided): (Vec<_>, Vec<_>) = by_seat()
            .zip(others)
            .map(|([arrived, alive, _], others)| (arrived * others, alive * others))
            .unzip();
        self.meter.spend(
            cost::step::SEAT_ROUND * won.len() as f64,
            undecided[0].high.to_f64().log2() / -44.0,
        )?;
        Ok(Round { won, undecided })
    }

    /// A bound on the chance that the game ends in any one later round. See
    /// [`Timeline::later_arrivals`].
    pub fn later_endings(&self) -> Option<Float128> {
        let others = others(&self.playing, &self.playing, Interval::ONE, |&a, &b| a * b);
        let wins = self
            .seats()
            .zip(others)
            .map(|(seat, others)| Some(Interval::point(seat.later_arrivals(None)?) * others));
        Some(wins.sum::<Option<Interval>>()?.high)
    }

    /// Once all have settled: a number of rounds, and the factor by which so many shrink the chance
    /// that all are alive.
    pub fn decay(&self) -> Option<(usize, Interval)> {
        let each: Vec<(usize, Interval)> =
            self.seats().map(Timeline::decay).collect::<Option<_>>()?;
        // Each has settled with period 1, the chain's own, or twice that.
        let period = each.iter().map(|&(period, _)| period).max()?;
        let factors = each
            .into_iter()
            .flat_map(|(own, factor)| std::iter::repeat_n(factor, period / own));
        Some((
            period,
            factors.fold(Interval::ONE, |all, factor| all * factor),
        ))
    }
}
