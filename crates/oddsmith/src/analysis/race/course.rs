//! One player's race as a chain, and its answers square by square.

use std::sync::Arc;

use crate::chain::explore_from;
use crate::chain::{Model, Names};
use crate::games::race::rules::Action;
use crate::games::race::solo::{Pawn, Phase, SoloGame};
use crate::games::race::turns::{Pace, Paced};
use crate::games::race::{Per, Race};
use crate::odds::folded;
use crate::{Explored, Fraction, Number, Odds, Options, Result};

/// The chain of one player's positions. A square has several states if a player can be on it in
/// several ways, such as with a turn to miss.
#[derive(Clone, Debug)]
pub struct Course {
    race: Race,
    explored: Arc<Explored<Pawn>>,
    /// The number of starts, which are the first states.
    starts: usize,
    odds: Odds,
}

/// How each square is landed on, by a roll or by an action. Arrays are by square.
#[derive(Clone, Debug)]
pub struct Landings(Course);

impl Race {
    /// The chain of a player who begins a turn on any of the squares `starts`. Its questions are
    /// about the first.
    pub fn course(&self, starts: &[usize], per: Per, options: &Options) -> Result<Course> {
        let solo = SoloGame::new(&self.rules);
        let starts: Vec<Pawn> = starts
            .iter()
            .map(|&start| Ok(solo.standing_on(self.on_board(start)?)))
            .collect::<Result<_>>()?;
        let count = starts.len();
        let pace = if per == Per::Turn {
            Pace::Turn
        } else {
            Pace::Roll
        };
        let explored = explore_from(
            &folded(Paced { solo, pace }, options),
            starts,
            u64::MAX,
            options,
        )?;
        Ok(Course::new(self, explored, count, options))
    }

    /// The same from every square, in order.
    pub fn course_from_all(&self, per: Per, options: &Options) -> Result<Course> {
        self.course(&Vec::from_iter(0..self.track().squares()), per, options)
    }

    /// The mean turns from `start`, if extra rolls have no limit and the finish is sure.
    ///
    /// A whole turn can then end anywhere, with a chance of many digits. So this counts the turns
    /// that begin on the chain of single rolls. No turn of a sure race goes on for ever.
    pub fn mean_by_rolls(
        &self,
        start: usize,
        per: Per,
        options: &Options,
    ) -> Result<Option<Number>> {
        let again = &self.rules.again;
        let rolls_again = !again.on.is_empty() || self.rules.uses(&Action::Again);
        if per == Per::Roll || again.limit.is_some() || !rolls_again {
            return Ok(None);
        }
        let solo = SoloGame::new(&self.rules);
        let start = solo.standing_on(self.on_board(start)?);
        let pace = Pace::Turn;
        let rolls = explore_from(&Paced { solo, pace }, [start], u64::MAX, options)?;
        let turns = |pawn: &Pawn| Fraction::from(u8::from(pawn.phase == Phase::Rest));
        let turns = Vec::from_iter(rolls.states().map(turns));
        let mean = rolls.odds().options(options).reward(&turns)?;
        Ok(Some(mean).filter(|mean| *mean != Number::Infinite))
    }

    /// The landings of a player who begins on `start`.
    pub fn landings(&self, start: usize, options: &Options) -> Result<Landings> {
        let solo = SoloGame::new(&self.rules);
        let explored = explore_from(
            &solo,
            [solo.standing_on(self.on_board(start)?)],
            u64::MAX,
            options,
        )?;
        Ok(Landings(Course::new(self, explored, 1, options)))
    }

    /// For each square, the expected turns or rolls left for a player who begins a turn on it.
    pub fn turns_left(&self, per: Per, options: &Options) -> Result<Vec<Number>> {
        self.course_from_all(per, options)?.turns_left(options)
    }

    /// Plays one seeded game of at most `rounds` rounds, and tells it in a line for each turn.
    pub fn play(
        &self,
        starts: &[usize],
        rounds: u64,
        seed: u64,
        options: &Options,
    ) -> Result<Vec<String>> {
        // This refuses rules that loop, before they fill the memory with their story.
        self.course(starts, Per::Roll, options)?;
        self.tell_game(starts, rounds, seed, options)
    }
}

impl Course {
    fn new(race: &Race, explored: Explored<Pawn>, starts: usize, options: &Options) -> Self {
        Self {
            race: race.clone(),
            odds: explored.odds().options(options),
            explored: explored.into(),
            starts,
        }
    }

    /// The same chain, answered under other options.
    #[must_use]
    pub fn under(&self, options: &Options) -> Self {
        Self {
            odds: self.odds.under(options),
            ..self.clone()
        }
    }

    /// Questions about reaching the finish. Their arrays are by state; see [`Self::by_square`].
    pub fn odds(&self) -> Odds {
        self.odds.clone()
    }

    /// The expected turns left from each of its starts, which are different squares.
    pub fn turns_left(&self, options: &Options) -> Result<Vec<Number>> {
        let mut left = self.odds.under(options).turns_left()?;
        left.truncate(self.starts);
        Ok(left)
    }

    /// The square of a state.
    pub fn square(&self, state: usize) -> usize {
        self.explored.state(state).square()
    }

    pub(super) fn states(&self) -> usize {
        self.explored.chain().states()
    }

    pub(super) fn state_on(&self, square: usize) -> Option<usize> {
        self.explored
            .number(&SoloGame::new(&self.race.rules).standing_on(square as u32))
    }

    /// Adds up numbers by state into numbers by square.
    pub fn by_square(&self, by_state: &[Number]) -> Vec<Number> {
        self.sum_by_square(by_state, |_| true)
    }

    /// The same, over only the states in which a player is kept on the square: missing a turn,
    /// waiting for a roll, or held.
    pub fn kept_by_square(&self, by_state: &[Number]) -> Vec<Number> {
        self.sum_by_square(by_state, Pawn::is_kept)
    }

    fn sum_by_square(&self, by_state: &[Number], counts: impl Fn(&Pawn) -> bool) -> Vec<Number> {
        let mut sums = vec![Number::ZERO; self.race.track().squares()];
        for (pawn, number) in self
            .explored
            .states()
            .zip(by_state)
            .filter(|(pawn, _)| counts(pawn))
        {
            let sum = &mut sums[pawn.square()];
            *sum = if *sum == Number::ZERO {
                number.clone()
            } else {
                &*sum + number
            };
        }
        sums
    }

    /// The chain with its states named, for export.
    pub fn model(&self) -> Model {
        let names = self
            .explored
            .states()
            .map(|pawn| self.race.rules.pawn_words(pawn))
            .collect();
        let finished = (0..self.explored.chain().states())
            .filter(|&state| self.race.track().finish() == Some(self.square(state)));
        let labels = vec![
            ("init".into(), vec![0]),
            ("finish".into(), finished.collect()),
        ];
        Model {
            labels,
            ..Model::new(self.explored.chain().clone(), Names::Listed(names))
        }
    }
}

impl Landings {
    /// The same landings, answered under other options.
    #[must_use]
    pub fn under(&self, options: &Options) -> Self {
        Self(self.0.under(options))
    }

    /// The expected number of landings in a game. On a ring, each square's share of all landings.
    pub fn expected(&self) -> Result<Vec<Number>> {
        let course = &self.0;
        if course.race.track().finish().is_some() {
            return Ok(course.sum_by_square(&course.odds().visits()?, Pawn::is_landing));
        }
        let shares = course.sum_by_square(&course.odds().long_run()?, Pawn::is_landing);
        let total: Number = shares.iter().cloned().sum();
        Ok(if total == Number::ZERO {
            shares
        } else {
            shares.iter().map(|share| share / &total).collect()
        })
    }

    /// Whether each square can be landed on at all.
    pub fn possible(&self) -> Vec<bool> {
        let mut is_possible = vec![false; self.0.race.track().squares()];
        self.0
            .explored
            .states()
            .filter(|pawn| pawn.is_landing())
            .for_each(|pawn| is_possible[pawn.square()] = true);
        is_possible
    }

    /// The chance of at least one landing.
    pub fn ever(&self) -> Result<Vec<Number>> {
        let mut groups = vec![Vec::new(); self.0.race.track().squares()];
        for (state, pawn) in self
            .0
            .explored
            .states()
            .enumerate()
            .filter(|(_, pawn)| pawn.is_landing())
        {
            groups[pawn.square()].push(state);
        }
        self.0
            .odds()
            .hits_through(&groups, &setbacks(&self.0.explored))
    }
}

/// In a chain with all its landings, the states from which play goes on after a move backward.
/// Nearly every cycle passes through one.
pub(super) fn setbacks(explored: &Explored<Pawn>) -> Vec<usize> {
    let chain = explored.chain();
    let mut setbacks = Vec::new();
    for (from, pawn) in explored.states().enumerate() {
        for to in chain.successors(from).iter().map(|&to| to as usize) {
            let next = explored.state(to);
            if next.square < pawn.square {
                setbacks.push(match next.phase {
                    Phase::Stop => chain.successors(to)[0] as usize,
                    _ => to,
                });
            }
        }
    }
    setbacks
}
