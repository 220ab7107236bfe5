//! Finds a script's chain, with as little in its states as will do.

mod failures;
mod payoffs;
mod run;
mod steps;
mod top_level;

use std::cell::RefCell;

use foldhash::HashMap;
use oddsmith::{ErrorKind, Explored, Hint, Limits, Result, explore_within};

pub use self::run::Run;
use self::steps::{End, State, Stepper, Steps, end_index};
use crate::limits;
use crate::machine::{Stop, holds};
use crate::results::{Outline, Results};
use crate::source::Location;
use crate::state::{CONTINUOUS, OUTSIDE, Places};
use crate::value::Place;

/// Where the value of each kept variable or attribute was first needed, unless that was in writing
/// out the result.
type Reads = HashMap<Place, Option<Location>>;

pub fn explore(mut run: Run, most_states: u64) -> Result<Results> {
    let options = run.machine.options.clone();
    let mut reads = Reads::default();
    loop {
        // A counter that is only a part of the result is nearly always a wrong call, so that is told soon.
        let has_counted_part = reads.values().any(Option::is_none);
        let most_states = most_states.div_ceil(if has_counted_part { limits::PART } else { 1 });
        let limited = options.limited(Limits {
            states: most_states,
            ..options.limits()
        });
        let stepper = Stepper::new(run, most_states.saturating_mul(limits::WORK_PER_STATE));
        let steps = Steps(RefCell::new(stepper), most_states);
        let explored = explore_within(&steps, u64::MAX, &limited);
        let mut stepper = steps.0.into_inner();
        let is_spent = stepper.run.machine.operations > stepper.last_operation;
        let needed = match (explored, stepper.stop.take()) {
            (Ok(explored), _) => match stepper.results(&explored)? {
                Ok(results) => {
                    return match stepper.run.sources.comparison() {
                        Some((_, op, _)) => results.by_sign(|sign| holds(op, sign), &options),
                        None => Ok(results),
                    };
                }
                Err(needed) => needed,
            },
            (_, Some(Stop::Needs(place))) if Places::is_of_faces(place) => {
                stepper.run.machine.summaries.clear();
                place
            }
            (_, Some(Stop::Needs(place))) if place != CONTINUOUS && place != OUTSIDE => {
                reads
                    .entry(Places::holder(place))
                    .or_insert(stepper.run.machine.location());
                place
            }
            (_, Some(stop)) if !is_spent => return Err(stepper.run.error(stop)),
            (Err(error), _) if error.kind() == ErrorKind::Limit => {
                let lacks_memory = (error.advice())
                    .is_some_and(|advice| advice.hints().any(|hint| hint == Hint::Memory));
                return Err(stepper.explosion(lacks_memory.then_some(error), &reads));
            }
            (Err(error), _) => return Err(error),
        };
        run = stepper.run;
        run.machine.places.keep(needed);
    }
}

impl Stepper<'_> {
    /// Or else a place that was taken for a counter, but is none.
    fn results(
        &mut self,
        explored: &Explored<State>,
    ) -> Result<std::result::Result<Results, Place>> {
        let states = explored.states().enumerate();
        let ends = Vec::from_iter(
            states.filter_map(|(state, bytes)| Some((state, self.ends[end_index(bytes)?].clone()))),
        );
        self.check_exceptions(explored, &ends)?;
        let (payoffs, counters) = match self.payoffs(explored, &ends) {
            Ok(found) => found,
            Err(place) => return Ok(Err(place)),
        };
        let varying = self.census.iter().filter(|(_, held)| held.len() > 1);
        let variables = self.names(varying.map(|(&place, _)| place));
        let counters = self.names(counters);
        let outline = Outline {
            variables,
            counters,
            skipped: self.run.skipped_lines(),
            has_rounded: self.run.machine.has_rounded,
        };
        let result = |(state, end)| match end {
            End::Known(ending) => (state, Ok(ending)),
            End::Counted(rank, _) => (state, Err(rank)),
            End::Raised(..) => unreachable!("they were refused"),
        };
        Ok(Ok(Results::new(
            explored.chain().clone(),
            ends.into_iter().map(result).collect(),
            payoffs,
            outline,
        )))
    }

    fn names(&self, places: impl IntoIterator<Item = Place>) -> Vec<String> {
        let names = places
            .into_iter()
            .filter_map(|place| self.run.machine.place_name(place));
        let mut names = Vec::from_iter(names.filter(|name| name != "_" && name != "self"));
        names.sort();
        names.dedup();
        names
    }
}
