//! A race among several players: who wins it, and how many rounds it takes.

use std::sync::OnceLock;

use super::Course;
use super::joint::Joint;
use crate::chain::Model;
use crate::games::race::{Per, Race};
use crate::lazy::cached;
use crate::{
    Contest, ErrorKind, Length, Options, Precision, Result, Seats, cost, unless_too_large,
};

/// The work after which stepping gives way to a small joint chain.
const STEPPING_TRIAL: f64 = cost::BRIEF / 2.0;

/// Players who move in turn. It keeps their chains, so ask it all questions about them.
#[derive(Debug)]
pub struct Players {
    race: Race,
    starts: Vec<u32>,
    apart: OnceLock<(Course, Contest)>,
    together: OnceLock<Joint>,
    is_slow: OnceLock<bool>,
}

impl Race {
    /// Players who start on the squares `starts` and move in that order.
    pub fn players(&self, starts: &[usize]) -> Result<Players> {
        Ok(Players {
            race: self.clone(),
            starts: self.seated(starts)?,
            apart: OnceLock::new(),
            together: OnceLock::new(),
            is_slow: OnceLock::new(),
        })
    }

    /// The outcome when players start on the squares `starts` and move in that order.
    pub fn seats(&self, starts: &[usize], options: &Options) -> Result<Seats> {
        self.players(starts)?.seats(options)
    }

    /// The chain of all the positions of players who start on the squares `starts`, for export.
    /// A step is one player's roll or missed turn.
    pub fn joint_model(&self, starts: &[usize], options: &Options) -> Result<Model> {
        self.players(starts)?.together(options)?.model(options)
    }
}

impl Players {
    fn meet(&self) -> bool {
        self.race.players_meet() && self.starts.len() > 1
    }

    /// Whether they are several, with no more than about `most` positions together.
    fn have_few_positions(&self, course: &Course, most: f64) -> bool {
        let players = self.starts.len();
        players > 1 && players as f64 * (course.states() as f64).powi(players as i32) <= most
    }

    /// Whether their rounds come from the joint chain: if they meet, or if the game is too slow to
    /// step through, and that chain is small enough to be squared.
    fn has_joint_rounds(&self, options: &Options) -> Result<bool> {
        if self.meet() {
            return Ok(true);
        }
        let (course, contest) = self.apart(options)?;
        let is_slow = || {
            let brief = Options::from(Precision::Approximate).work_limit(STEPPING_TRIAL);
            contest.seats(&brief).is_err() && self.together(&brief).is_ok()
        };
        Ok(self.have_few_positions(course, 500.0) && *self.is_slow.get_or_init(is_slow))
    }

    fn together(&self, options: &Options) -> Result<&Joint> {
        cached(&self.together, || {
            Joint::new(&self.race, &self.starts, options)
        })
    }

    fn joint_seats(&self, options: &Options) -> Result<Seats> {
        self.together(options)?.seats(options)
    }

    fn apart(&self, options: &Options) -> Result<&(Course, Contest)> {
        cached(&self.apart, || {
            let squares = Vec::from_iter(self.starts.iter().map(|&square| square as usize));
            let course = self.race.course(&squares, Per::Turn, options)?;
            let states =
                Vec::from_iter(squares.iter().filter_map(|&square| course.state_on(square)));
            let contest = course.odds().contest(&states)?;
            Ok((course, contest))
        })
    }

    /// Who wins, and how soon.
    pub fn seats(&self, options: &Options) -> Result<Seats> {
        self.race.require_finish()?;
        if self.meet() {
            return self.joint_seats(options);
        }
        let (course, contest) = self.apart(options)?;
        // Stepping takes as long as the game, and a small joint chain no longer for a slow one.
        if options.precision != Precision::Exact && self.have_few_positions(course, 1e4) {
            let brief = options.work_limit(options.limits().work.min(STEPPING_TRIAL));
            if let Some(seats) = unless_too_large(contest.seats(&brief))? {
                return Ok(seats);
            }
            if let Some(seats) = unless_too_large(self.joint_seats(options))? {
                return Ok(seats);
            }
        }
        match contest.seats(options) {
            // Fractions for three or more come only from the joint chain, which suits small boards.
            Err(error)
                if options.precision == Precision::Exact
                    && self.starts.len() > 2
                    && error.kind() == ErrorKind::Limit =>
            {
                let options = options.work_limit(cost::LAST_RESORT);
                unless_too_large(self.joint_seats(&options))?.ok_or(error)
            }
            seats => seats,
        }
    }

    /// The rounds until the first of them finishes.
    pub fn rounds(&self, options: &Options) -> Result<Box<dyn Length>> {
        self.race.require_finish()?;
        Ok(if self.has_joint_rounds(options)? {
            Box::new(self.together(options)?.rounds(options)?.clone())
        } else {
            Box::new(self.apart(options)?.1.clone())
        })
    }

    /// The winner's squares on the [shortest](Length::shortest) route of their
    /// [rounds](Self::rounds).
    pub fn squares(&self, route: &[usize], options: &Options) -> Result<Vec<usize>> {
        if self.has_joint_rounds(options)? {
            return self.together(options)?.squares(route, options);
        }
        let (course, _) = self.apart(options)?;
        Ok(route.iter().map(|&state| course.square(state)).collect())
    }
}
