//! Which moments end a turn or a roll.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::solo::{Moment, Phase, SoloGame, Status};
use crate::chain::Turns;
use crate::{Error, Game, Outcomes};

/// The unit in which a race is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    /// A turn, with all its extra rolls. A missed turn counts.
    #[default]
    Turn,
    /// A single roll. A missed turn has none.
    Roll,
}

impl FromStr for Per {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        match text.to_lowercase().trim_end_matches('s') {
            "turn" => Ok(Self::Turn),
            "roll" => Ok(Self::Roll),
            _ => Err(Error::input("the unit must be `turn` or `roll`")),
        }
    }
}

/// What counts as one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Turn,
    /// Missed turns have no roll, so they take no step.
    Roll,
    /// A roll or a missed turn: all that a player does before meeting others.
    Move,
}

/// A game whose steps go from one roll or card to the next, and whose turns are strides.
pub(crate) struct Strides<'a> {
    pub solo: SoloGame<'a>,
    pub stride: Stride,
}

impl Strides<'_> {
    /// The most moments that are passed without a step. A longer way may be a loop.
    const HURRIED: usize = 16;

    /// Goes on from `moment` while nothing is left to chance.
    #[inline]
    fn hurry(&self, mut moment: Moment) -> Moment {
        for _ in 0..Self::HURRIED {
            match self.ends_turn(&moment) {
                true => break,
                false => moment = self.solo.forced(moment).unwrap_or(moment),
            }
            if !moment.is_landing() {
                break;
            }
        }
        if self.stride == Stride::Roll
            && moment.phase == Phase::Rest
            && matches!(moment.status, Status::Missing(_))
        {
            moment.status = Status::Free;
        }
        moment
    }
}

impl Game for Strides<'_> {
    type State = Moment;

    fn start(&self) -> Moment {
        self.solo.start()
    }

    #[inline]
    fn step(&self, &now: &Moment, next: &mut impl Outcomes<Moment>) {
        self.solo.branch(now, |moment, weight| {
            next.add_big(self.hurry(moment), weight)
        });
    }

    fn keys(&self) -> usize {
        self.solo.rules.squares.len()
    }

    #[inline]
    fn key(&self, moment: &Moment) -> Option<usize> {
        (moment.phase == Phase::Rest && moment.status == Status::Free && !moment.is_fresh)
            .then_some(moment.square())
    }
}

impl Turns for Strides<'_> {
    #[inline]
    fn ends_turn(&self, moment: &Moment) -> bool {
        moment.phase == Phase::Rest || (moment.phase == Phase::Roll && self.stride != Stride::Turn)
    }

    fn endless(&self, trap: Vec<Moment>) -> Error {
        let onward = |moment| {
            std::iter::successors(Some(moment), |&moment| self.solo.forced(moment))
                .take(Self::HURRIED + 1)
        };
        endless_turn(trap.into_iter().flat_map(onward))
    }
}

/// The refusal of a turn that can go round these moments for ever.
pub(crate) fn endless_turn(trap: impl Iterator<Item = Moment>) -> Error {
    let squares: BTreeSet<u32> = trap.map(|moment| moment.square).collect();
    let listed: Vec<String> = squares.iter().take(20).map(u32::to_string).collect();
    let plural = if squares.len() > 1 { "s" } else { "" };
    let more = if squares.len() > 20 { " and more" } else { "" };
    Error::input(format!(
        "a turn can loop for ever on square{plural} {}{more}",
        listed.join(", ")
    ))
    .help("change one of them, or give extra rolls a `limit` under [again]")
}
