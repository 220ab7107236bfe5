//! Gathers moments into whole turns or rolls. A turn that branches or loops is a little game of its
//! own, and is solved exactly.

use std::collections::BTreeSet;

use super::moments::{Moment, Moments, Phase, Status};
use crate::{Error, Game, Number, Options, Outcomes, Precision, Result, explore_within, limits};

/// What counts as one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stride {
    Turn,
    /// Missed turns have no roll, so they take no step.
    Roll,
    /// A roll or a missed turn: all that a player does before meeting others.
    Move,
}

/// A game whose steps are strides.
pub(super) struct Strides<'a> {
    pub moments: Moments<'a>,
    pub stride: Stride,
    pub options: &'a Options,
}

impl Strides<'_> {
    #[inline]
    fn ends_at(&self, moment: &Moment) -> bool {
        moment.phase == Phase::Rest || (moment.phase == Phase::Roll && self.stride != Stride::Turn)
    }

    /// Goes on from `moment` while nothing is left to chance. A long way may be a loop, which is
    /// left for [`Self::solve`] to find.
    #[inline]
    fn hurry(&self, mut moment: Moment) -> Moment {
        for _ in 0..16 {
            match self.ends_at(&moment) {
                true => break,
                false => moment = self.moments.forced(moment).unwrap_or(moment),
            }
            if !moment.is_landing() {
                break;
            }
        }
        if self.stride == Stride::Roll && moment.phase == Phase::Rest && matches!(moment.status, Status::Missing(_)) {
            moment.status = Status::Free;
        }
        moment
    }

    /// Where a stride from `first` ends, when it has more than one branching.
    fn solve(&self, first: Moment, next: &mut impl Outcomes<Moment>) -> Result<()> {
        let explored = explore_within(&Inside { strides: self, first }, u64::MAX, self.options)?;
        let odds = explored.odds().options(self.options.with(Precision::Exact));
        if let Some(trap) = odds.traps()?.first() {
            return Err(self.endless(trap.iter().filter_map(|&state| *explored.state(state))));
        }
        // Each ending begins a turn like this one, a third of its size on average.
        let (bits, endings) =
            (odds.fraction_bits()?, (0..explored.chain().states()).filter(|&state| odds.is_target(state)).count());
        if bits > 256.0 && (endings as f64).powi(2) * bits / 24.0 > limits::WEIGHT_BYTES as f64 {
            let message = format!(
                "the chances of whole turns would take more than the limit of {} MiB",
                limits::WEIGHT_BYTES >> 20
            );
            return Err(Error::limit(message).help("give extra rolls a `limit` under [again], or count --per roll"));
        }
        self.options.report("solving turns", 0.0)?;
        for (state, chance) in odds.endings()? {
            if let (Some(moment), Number::Exact(chance)) = (*explored.state(state), chance) {
                next.add_share(moment, chance);
            }
        }
        Ok(())
    }

    fn endless(&self, trap: impl Iterator<Item = Moment>) -> Error {
        let onward = |moment| std::iter::successors(Some(moment), |&moment| self.moments.forced(moment)).take(17);
        let squares: BTreeSet<u32> = trap.flat_map(onward).map(|moment| moment.square).collect();
        let listed: Vec<String> = squares.iter().take(20).map(u32::to_string).collect();
        let (plural, more) =
            (if squares.len() > 1 { "s" } else { "" }, if squares.len() > 20 { " and more" } else { "" });
        Error::input(format!("a turn can loop for ever on square{plural} {}{more}", listed.join(", ")))
            .help("change one of them, or give extra rolls a `limit` under [again]")
    }
}

impl Game for Strides<'_> {
    type State = Moment;

    fn start(&self) -> Moment {
        self.moments.start()
    }

    fn step(&self, &now: &Moment, next: &mut impl Outcomes<Moment>) {
        let mut outcomes = Vec::with_capacity(self.moments.rules.throws.len());
        self.moments.branch(now, |moment, weight| outcomes.push((self.hurry(moment), weight)));
        if outcomes.iter().all(|(moment, _)| self.ends_at(moment)) {
            outcomes.into_iter().for_each(|(moment, weight)| next.add_big(moment, weight));
        } else if let Err(error) = self.solve(now, next) {
            next.fail(error);
        }
    }

    fn keys(&self) -> usize {
        self.moments.rules.squares.len()
    }

    #[inline]
    fn key(&self, moment: &Moment) -> Option<usize> {
        (moment.phase == Phase::Rest && moment.status == Status::Free && !moment.is_fresh).then_some(moment.square())
    }
}

/// One stride as a game. It starts at `None`, since it may end on the moment where it began.
struct Inside<'a> {
    strides: &'a Strides<'a>,
    first: Moment,
}

impl Game for Inside<'_> {
    type State = Option<Moment>;

    fn start(&self) -> Option<Moment> {
        None
    }

    fn step(&self, state: &Option<Moment>, next: &mut impl Outcomes<Option<Moment>>) {
        let Self { strides, first } = *self;
        if !state.is_some_and(|moment| strides.ends_at(&moment)) {
            strides
                .moments
                .branch(state.unwrap_or(first), |moment, weight| next.add_big(Some(strides.hurry(moment)), weight));
        }
    }
}
