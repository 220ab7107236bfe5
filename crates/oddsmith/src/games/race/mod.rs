//! Race boards: roll, move, and do what the square says.
//!
//! ```
//! use oddsmith::Options;
//! use oddsmith::games::race::{Per, Race};
//!
//! let race = Race::parse(oddsmith::games::bundled("hi-ho-cherry-o")?)?;
//! let course = race.course(&[race.start()], Per::Turn, &Options::default())?;
//! assert_eq!(course.odds().mean()?.to_string(), "494813746/31313403");
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod alike;
mod describe;
mod dice;
pub(crate) mod joint;
mod language;
mod read;
pub(crate) mod rules;
mod simulate;
pub(crate) mod solo;
pub(crate) mod turns;

use std::sync::Arc;

use self::rules::{Action, Meeting, Rules};
pub use self::rules::{Overshoot, Track};
pub use self::simulate::Simulation;
pub use self::turns::Per;
pub use crate::analysis::race::{Course, Landings, Players};
use crate::{Error, Hint, Result, excerpt, limits};

/// The rules of a race.
#[derive(Clone, Debug)]
pub struct Race {
    pub(crate) rules: Arc<Rules>,
}

/// A square that does something.
#[derive(Clone, Debug)]
pub struct Special {
    /// Its number.
    pub square: usize,
    /// What it does, in the words of a race file.
    pub action: String,
    /// Where it leads, if that is always one other square.
    pub leads_to: Option<usize>,
}

impl Race {
    /// Reads a race file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &[])
    }

    /// The same, with each `KEY=VALUE` of `settings` in place of what the file says. A key inside a
    /// table is written with dots, as in `squares.3=to 22`, and an empty value removes a key.
    pub fn parse_with(text: &str, settings: &[String]) -> Result<Self> {
        read::read(text, settings).map(|rules| Self {
            rules: rules.into(),
        })
    }

    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.rules.name.as_deref()
    }

    /// The shape of the board.
    pub fn track(&self) -> Track {
        self.rules.track
    }

    /// The square where players start.
    pub fn start(&self) -> usize {
        self.rules.start as usize
    }

    /// The name that the file gives a square.
    pub fn square_name(&self, square: usize) -> Option<&str> {
        self.rules.names.get(&(square as u32)).map(String::as_str)
    }

    /// A square by its number or its name.
    pub fn square(&self, text: &str) -> Result<usize> {
        let names = &self.rules.names;
        let named = names
            .iter()
            .find(|(_, name)| language::key(name) == language::key(text))
            .map(|(&square, _)| square as usize);
        let square = named.or_else(|| text.trim().parse().ok()).ok_or_else(|| {
            Error::input(format!("no square is called `{}`", excerpt(text)))
                .suggest(text, names.values())
        })?;
        self.on_board(square).map(|_| square)
    }

    pub(crate) fn on_board(&self, square: usize) -> Result<u32> {
        let last = self.track().squares() - 1;
        if square > last {
            return Err(Error::input(format!(
                "there is no square {square}: the squares are 0 to {last}"
            )));
        }
        Ok(square as u32)
    }

    /// The squares of players who have yet to finish.
    pub(crate) fn seated(&self, starts: &[usize]) -> Result<Vec<u32>> {
        limits::check(starts.len() as u64, limits::PLAYERS, "players")?;
        if starts.is_empty()
            || starts
                .iter()
                .any(|&start| self.track().finish() == Some(start))
        {
            return Err(Error::input(
                "the game is over before it begins: a player is on the finish, or there is none",
            ));
        }
        starts.iter().map(|&start| self.on_board(start)).collect()
    }

    /// The rules as they were understood, one sentence each.
    pub fn describe(&self) -> Vec<String> {
        self.rules.sentences()
    }

    /// The squares that do something, in ascending order.
    pub fn specials(&self) -> Vec<Special> {
        let rules = &self.rules;
        let squares = self.track().squares();
        let special = |square: usize| {
            let script = rules.script(square as u32);
            let leads_to = script.iter().fold(square, |at, action| match action {
                Action::To(to) => *to as usize,
                Action::Step(steps) => {
                    (at as i64 + i64::from(*steps)).rem_euclid(squares as i64) as usize
                }
                Action::Next(next) => next
                    .iter()
                    .find(|&&to| to as usize > at)
                    .or(next.first())
                    .map_or(at, |&to| to as usize),
                _ => at,
            });
            (!script.is_empty()).then(|| Special {
                square,
                action: rules.words(script),
                leads_to: (leads_to != square).then_some(leads_to),
            })
        };
        (0..squares).filter_map(special).collect()
    }

    /// The same race, in which `square` does nothing.
    #[must_use]
    pub fn without(&self, square: usize) -> Self {
        let mut race = self.clone();
        Arc::make_mut(&mut race.rules)
            .squares
            .get_mut(square)
            .into_iter()
            .for_each(|script| *script = 0);
        race
    }

    /// Whether players affect each other, so that they must be solved together.
    pub fn players_meet(&self) -> bool {
        self.rules.meeting != Meeting::Share || self.rules.uses(&Action::Hold)
    }

    /// Refuses a question about finishing if the board is a ring.
    pub fn require_finish(&self) -> Result<()> {
        let error = || {
            Error::input("a ring has no finish").hint(
                "ask about its long-run shares instead, with",
                Hint::Question("long_run"),
            )
        };
        self.track().finish().map(drop).ok_or_else(error)
    }
}
