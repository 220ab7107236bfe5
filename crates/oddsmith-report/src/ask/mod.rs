//! Puts questions to games and chains, and names the answers.

mod chain;
mod compare;
mod pegs;
mod questions;
mod race;
pub(crate) mod rank;
mod simulate;
mod summary;
pub(crate) mod sweep;
mod worth;

use oddsmith::games::AnyGame;
use oddsmith::games::race::{Per, Race};
use oddsmith::{Error, Options, Result, limits};

pub use self::chain::{Query, chain};
pub use self::compare::compare;
pub use self::pegs::{PegQuestions, pegs};
pub use self::questions::Questions;
pub use self::race::{RaceQuestions, race};
pub use self::simulate::{Trial, simulate, story};
pub use self::sweep::{Sweep, sweep};
pub use self::worth::worth;
use crate::Report;

/// Who plays a race, from where, and in what unit it is counted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Races"))]
pub struct Setup {
    /// The number of players
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..)))]
    pub players: Option<u64>,
    /// Start in mid-game: one square for all, or one for each player
    #[cfg_attr(feature = "clap", arg(long, value_name = "SQUARE,...", value_delimiter = ','))]
    pub start: Vec<String>,
    /// Count in turns or in rolls
    #[cfg_attr(feature = "clap", arg(long, value_name = "turn|roll", default_value = "turn", value_parser = per))]
    pub per: Per,
}

/// Reads `turn` or `roll`.
pub fn per(text: &str) -> Result<Per> {
    match text.to_lowercase().trim_end_matches('s') {
        "turn" => Ok(Per::Turn),
        "roll" => Ok(Per::Roll),
        _ => Err(Error::input("the unit must be `turn` or `roll`")),
    }
}

impl Setup {
    /// The square of each player, of whom there are `usual` unless it says otherwise.
    pub fn starts(&self, race: &Race, usual: usize) -> Result<Vec<usize>> {
        limits::check(self.players.unwrap_or(0), limits::PLAYERS, "players")?;
        let squares: Vec<usize> = self.start.iter().map(|square| race.square(square)).collect::<Result<_>>()?;
        match (&squares[..], self.players.map(|players| players as usize)) {
            ([] | [_], players) => Ok(vec![squares.first().copied().unwrap_or(race.start()); players.unwrap_or(usual)]),
            (_, Some(players)) if players != squares.len() => {
                Err(Error::input(format!("there are {} starting squares for {players} players", squares.len())))
            }
            _ => Ok(squares),
        }
    }

    /// The square of the only player.
    pub fn alone(&self, race: &Race) -> Result<usize> {
        match self.starts(race, 1)?[..] {
            [start] => Ok(start),
            _ => Err(Error::input("this is for one player alone")),
        }
    }

    /// Whether it names more than one player.
    pub fn has_several(&self) -> bool {
        self.players.is_some_and(|players| players > 1) || self.start.len() > 1
    }

    /// `turn` or `roll`.
    pub fn unit(&self) -> &'static str {
        if self.per == Per::Turn { "turn" } else { "roll" }
    }
}

/// All that can be asked of a game of either kind.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct Inquiry {
    #[cfg_attr(feature = "clap", command(flatten))]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub race: RaceQuestions,
    #[cfg_attr(feature = "clap", command(flatten))]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub pegs: PegQuestions,
}

impl Inquiry {
    /// Refuses whatever is meant for the other kind of game.
    pub fn check(&self, game: &AnyGame) -> Result<()> {
        match game {
            AnyGame::Race(_) if self.pegs != PegQuestions::default() => {
                Err(Error::input("a flag for peg boards was given, but this is a race"))
            }
            AnyGame::Pegs(_) if !self.race.is_empty() || self.race.setup != Setup::default() => {
                Err(Error::input("a flag for races was given, but this is a peg board"))
            }
            _ => Ok(()),
        }
    }
}

/// Answers `inquiry` about a game of either kind, whose title is `name` unless it has its own.
pub fn game(game: &AnyGame, name: &str, inquiry: &Inquiry, options: &Options) -> Result<Report> {
    inquiry.check(game)?;
    match game {
        AnyGame::Race(rules) => race(rules, name, &inquiry.race, options),
        AnyGame::Pegs(board) => pegs(board, name, &inquiry.pegs, options),
    }
}
