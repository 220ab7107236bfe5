//! What only races are asked.

use oddsmith::{Number, Options, Result, Seats};
use serde::{Deserialize, Serialize};

use super::ask::{Ask, Flag, Takes, flag};
use crate::presentation::{Presentation, Series};
use crate::{Kind, Situation};

/// How each square is landed on.
#[derive(Clone, Debug)]
pub struct LandingCounts {
    /// The chance of at least one landing.
    pub ever: Series,
    /// The expected landings. On a ring, each square's share of all.
    pub expected: Series,
}

/// One player's landings on each square.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Landings;

impl Ask for Landings {
    const NAME: &str = "landings";
    const ALLOWS_ROLLS: bool = true;
    const FLAG: Option<Flag> = flag(
        Takes::Nothing,
        &[Kind::Race],
        "The chance of ever landing on each square, and the expected landings",
    );
    type Answer = LandingCounts;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<LandingCounts> {
        let race = situation.race()?;
        let landings = race.landings(options)?;
        let by_square = |numbers: Vec<Number>| race.series(numbers.into_iter().enumerate());
        Ok(LandingCounts {
            ever: by_square(landings.ever()?),
            expected: by_square(landings.expected()?),
        })
    }

    fn present(&self, counts: &LandingCounts, situation: &Situation, shown: &mut Presentation) {
        let is_ring = situation.race().is_ok_and(|race| race.is_ring());
        shown.add(
            "ever_landing",
            "Chance of ever landing there",
            counts.ever.clone(),
        );
        shown.add(
            "landings",
            if is_ring {
                "Long-run share of landings"
            } else {
                "Expected landings"
            },
            counts.expected.clone(),
        );
    }
}

/// Who wins, and how soon. Two play, unless their number is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wins;

impl Ask for Wins {
    const NAME: &str = "wins";
    const ALLOWS_ROLLS: bool = true;
    const FLAG: Option<Flag> = flag(
        Takes::Nothing,
        &[Kind::Race],
        "Each seat's chance of winning, and the length in rounds (2 players unless told)",
    );
    type Answer = Seats;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<Seats> {
        let race = situation.race()?;
        race.race().require_finish()?;
        race.contest().players()?.seats(options)
    }

    fn present(
        &self,
        Seats { wins, draw, rounds }: &Seats,
        _: &Situation,
        shown: &mut Presentation,
    ) {
        shown.add(
            "wins",
            "Chance of winning, by seat",
            Series::counted("seat", 1, wins.clone()),
        );
        shown.add("draw", "Nobody finishes", draw.clone());
        shown.add(
            "rounds",
            if *draw == Number::ZERO {
                "Mean rounds"
            } else {
                "Mean rounds, if won"
            },
            rounds.clone(),
        );
    }
}
