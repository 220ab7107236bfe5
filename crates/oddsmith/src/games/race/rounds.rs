//! How long a race takes when several play it.

use super::table::JointRounds;
use super::{Course, Per, Race};
use crate::{Contest, Length, Options, Result};

/// The rounds until the first of several players finishes.
#[derive(Debug)]
pub struct Rounds(Players);

#[derive(Debug)]
enum Players {
    Apart(Box<Course>, Contest),
    Meeting { rounds: Box<JointRounds>, finish: Option<usize> },
}

impl Race {
    /// For players who start on the squares `starts` and move in that order.
    pub fn rounds(&self, starts: &[usize], options: &Options) -> Result<Rounds> {
        self.require_finish()?;
        let squares = self.seated(starts)?;
        if self.players_meet() && starts.len() > 1 {
            let rounds = JointRounds::new(&self.rules, &squares, options)?.into();
            return Ok(Rounds(Players::Meeting { rounds, finish: self.track().finish() }));
        }
        let course = self.course(starts, Per::Turn, options)?;
        let states: Vec<usize> = starts.iter().filter_map(|&start| course.state_on(start)).collect();
        let contest = course.odds().contest(&states)?;
        Ok(Rounds(Players::Apart(course.into(), contest)))
    }
}

impl Rounds {
    /// The questions about them.
    pub fn length(&self) -> &dyn Length {
        match &self.0 {
            Players::Apart(_, contest) => contest,
            Players::Meeting { rounds, .. } => &rounds.length,
        }
    }

    /// The winner's squares on the [shortest](Length::shortest) route.
    pub fn squares(&self, route: &[usize]) -> Vec<usize> {
        match &self.0 {
            Players::Apart(course, _) => route.iter().map(|&state| course.square(state)).collect(),
            Players::Meeting { rounds, finish } => rounds.squares(route).into_iter().chain(*finish).collect(),
        }
    }
}
