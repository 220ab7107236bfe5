//! Which states end a turn or a roll.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::solo::{Pawn, Phase, SoloGame, Status};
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
pub(crate) enum Pace {
    Turn,
    /// Missed turns have no roll, so they take no step.
    Roll,
    /// A roll or a missed turn: all that a player does before meeting others.
    Move,
}

/// A game whose steps go from one roll or card to the next, and whose turns go at its pace.
pub(crate) struct Paced<'a> {
    pub solo: SoloGame<'a>,
    pub pace: Pace,
}

impl Paced<'_> {
    /// The most states that are passed without a step. A longer way may be a loop.
    const HURRIED: usize = 16;

    /// Goes on from `pawn` while nothing is left to chance.
    #[inline]
    fn hurry(&self, mut pawn: Pawn) -> Pawn {
        for _ in 0..Self::HURRIED {
            match self.ends_turn(&pawn) {
                true => break,
                false => pawn = self.solo.forced(pawn).unwrap_or(pawn),
            }
            if !pawn.is_landing() {
                break;
            }
        }
        if self.pace == Pace::Roll
            && pawn.phase == Phase::Rest
            && matches!(pawn.status, Status::Missing(_))
        {
            pawn.status = Status::Free;
        }
        pawn
    }
}

impl Game for Paced<'_> {
    type State = Pawn;

    fn start(&self) -> Pawn {
        self.solo.start()
    }

    #[inline]
    fn step(&self, &now: &Pawn, next: &mut impl Outcomes<Pawn>) {
        self.solo
            .branch(now, |pawn, weight| next.add_big(self.hurry(pawn), weight));
    }

    fn keys(&self) -> usize {
        self.solo.rules.squares.len()
    }

    #[inline]
    fn key(&self, pawn: &Pawn) -> Option<usize> {
        (pawn.phase == Phase::Rest && pawn.status == Status::Free && !pawn.is_fresh)
            .then_some(pawn.square())
    }
}

impl Turns for Paced<'_> {
    #[inline]
    fn ends_turn(&self, pawn: &Pawn) -> bool {
        pawn.phase == Phase::Rest || (pawn.phase == Phase::Roll && self.pace != Pace::Turn)
    }

    fn endless(&self, trap: Vec<Pawn>) -> Error {
        let onward = |pawn| {
            std::iter::successors(Some(pawn), |&pawn| self.solo.forced(pawn))
                .take(Self::HURRIED + 1)
        };
        endless_turn(trap.into_iter().flat_map(onward))
    }
}

/// The refusal of a turn that can go round these states for ever.
pub(crate) fn endless_turn(trap: impl Iterator<Item = Pawn>) -> Error {
    let squares: BTreeSet<u32> = trap.map(|pawn| pawn.square).collect();
    let listed: Vec<String> = squares.iter().take(20).map(u32::to_string).collect();
    let plural = if squares.len() > 1 { "s" } else { "" };
    let more = if squares.len() > 20 { " and more" } else { "" };
    Error::input(format!(
        "a turn can loop for ever on square{plural} {}{more}",
        listed.join(", ")
    ))
    .help("change one of them, or give extra rolls a `limit` under [again]")
}
