//! One player's race as a chain, and its answers square by square.

use super::Race;
use super::moments::{Moment, Moments};
use super::turns::{Stride, Strides};
use crate::chain::explore_from;
use crate::formats::{Model, Names};
use crate::odds::folded;
use crate::{Explored, Number, Odds, Options, Result};

/// The unit in which a race is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Per {
    /// A turn, with all its extra rolls. A missed turn counts.
    #[default]
    Turn,
    /// A single roll. A missed turn has none.
    Roll,
}

/// The chain of one player's positions. A square has several states if a player can be on it in
/// several ways, such as with a turn to miss.
#[derive(Debug)]
pub struct Course {
    race: Race,
    explored: Explored<Moment>,
    options: Options,
}

/// How each square is landed on, by a roll or by an action. Arrays are by square.
#[derive(Debug)]
pub struct Landings(Course);

impl Race {
    /// The chain of a player who begins a turn on any of the squares `starts`. Its questions are
    /// about the first.
    pub fn course(&self, starts: &[usize], per: Per, options: &Options) -> Result<Course> {
        let moments = Moments::new(&self.rules);
        let starts: Vec<Moment> =
            starts.iter().map(|&start| Ok(moments.standing_on(self.on_board(start)?))).collect::<Result<_>>()?;
        let stride = if per == Per::Turn { Stride::Turn } else { Stride::Roll };
        let explored = explore_from(&folded(Strides { moments, stride }, options), starts, u64::MAX, options)?;
        Ok(Course { race: self.clone(), explored, options: options.clone() })
    }

    /// The landings of a player who begins on `start`.
    pub fn landings(&self, start: usize, options: &Options) -> Result<Landings> {
        let moments = Moments::new(&self.rules);
        let explored = explore_from(&moments, [moments.standing_on(self.on_board(start)?)], u64::MAX, options)?;
        Ok(Landings(Course { race: self.clone(), explored, options: options.clone() }))
    }

    /// For each square, the expected turns or rolls left for a player who begins a turn on it.
    pub fn turns_left(&self, per: Per, options: &Options) -> Result<Vec<Number>> {
        let squares = self.track().squares();
        let mut left = self.course(&Vec::from_iter(0..squares), per, options)?.odds().turns_left()?;
        left.truncate(squares);
        Ok(left)
    }
}

impl Course {
    /// Questions about reaching the finish. Their arrays are by state; see [`Self::by_square`].
    pub fn odds(&self) -> Odds {
        self.explored.odds().options(&self.options)
    }

    /// The square of a state.
    pub fn square(&self, state: usize) -> usize {
        self.explored.state(state).square()
    }

    pub(super) fn state_on(&self, square: usize) -> Option<usize> {
        self.explored.number(&Moments::new(&self.race.rules).standing_on(square as u32))
    }

    /// Adds up numbers by state into numbers by square.
    pub fn by_square(&self, by_state: &[Number]) -> Vec<Number> {
        self.sum_by_square(by_state, |_| true)
    }

    /// The same, over only the states in which a player is kept on the square: missing a turn,
    /// waiting for a roll, or held.
    pub fn kept_by_square(&self, by_state: &[Number]) -> Vec<Number> {
        self.sum_by_square(by_state, Moment::is_kept)
    }

    fn sum_by_square(&self, by_state: &[Number], counts: impl Fn(&Moment) -> bool) -> Vec<Number> {
        let mut sums = vec![Number::ZERO; self.race.track().squares()];
        for (moment, number) in self.explored.states().zip(by_state).filter(|(moment, _)| counts(moment)) {
            let sum = &mut sums[moment.square()];
            *sum = if *sum == Number::ZERO { number.clone() } else { &*sum + number };
        }
        sums
    }

    /// The chain with its states named, for export.
    pub fn model(&self) -> Model {
        let names = self.explored.states().map(|moment| self.race.rules.moment_words(moment)).collect();
        let finished =
            (0..self.explored.chain().states()).filter(|&state| self.race.track().finish() == Some(self.square(state)));
        let labels = vec![("init".into(), vec![0]), ("finish".into(), finished.collect())];
        Model { labels, ..Model::new(self.explored.chain().clone(), Names::Listed(names)) }
    }
}

impl Landings {
    /// The expected number of landings in a game. On a ring, each square's share of all landings.
    pub fn expected(&self) -> Result<Vec<Number>> {
        let course = &self.0;
        if course.race.track().finish().is_some() {
            return Ok(course.sum_by_square(&course.odds().visits()?, Moment::is_landing));
        }
        let shares = course.sum_by_square(&course.odds().long_run()?, Moment::is_landing);
        let total: Number = shares.iter().cloned().sum();
        Ok(if total == Number::ZERO { shares } else { shares.iter().map(|share| share / &total).collect() })
    }

    /// Whether each square can be landed on at all.
    pub fn possible(&self) -> Vec<bool> {
        let mut is_possible = vec![false; self.0.race.track().squares()];
        self.0
            .explored
            .states()
            .filter(|moment| moment.is_landing())
            .for_each(|moment| is_possible[moment.square()] = true);
        is_possible
    }

    /// The chance of at least one landing.
    pub fn ever(&self) -> Result<Vec<Number>> {
        let mut groups = vec![Vec::new(); self.0.race.track().squares()];
        for (state, moment) in self.0.explored.states().enumerate().filter(|(_, moment)| moment.is_landing()) {
            groups[moment.square()].push(state);
        }
        self.0.odds().hits(&groups)
    }
}
