//! The outcomes of a function that reads only constants, worked out once for each of its arguments.
//!
//! A call then is a single draw, among its different results. Any function may be left without a
//! summary: that changes the states, but not the odds.

use std::mem::{replace, take};
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use oddsmith::{ErrorKind, UBig};

use super::{Chance, Mode, Weights};
use crate::machine::{Arguments, Machine, Outcome, Stop, Values};
use crate::state::Places;
use crate::value::{Id, Value};

/// The most paths of a summary, which are those of four dice, and the most draws on one.
const PATHS: usize = 1296;
const DRAWS: usize = 8;
/// The operations after which no further path is begun.
const OPERATIONS: u64 = 1 << 20;
/// The most summaries that are made within each other.
const DEPTH: usize = 4;
/// The most summaries of a function beyond the times that one has served again.
const UNREPAID: isize = 256;

#[derive(Default)]
pub struct Summaries {
    by_code: Vec<Known>,
    depth: usize,
    /// The number of volatile constants for which they hold.
    volatile: usize,
}

#[derive(Default)]
struct Known {
    /// By the function, the names of arguments, and their values.
    by_call: HashMap<Values, Rc<Summary>>,
    /// No more are made once this is past [`UNREPAID`].
    debt: isize,
    is_hopeless: bool,
}

struct Summary {
    /// Each is encoded.
    results: Vec<Vec<u8>>,
    /// `None` if it draws nothing.
    weights: Option<Rc<[UBig]>>,
}

impl Summaries {
    pub fn clear(&mut self) {
        self.by_code
            .iter_mut()
            .for_each(|known| known.by_call.clear());
    }
}

impl Machine {
    /// Fails if a summary may have read a constant that the game has since begun to change.
    pub fn check_summaries(&mut self) -> Outcome<()> {
        if replace(&mut self.summaries.volatile, self.heap.volatile) == self.heap.volatile {
            return Ok(());
        }
        self.summaries.clear();
        Err(Stop::Redo)
    }

    /// The result of a call, if it has a summary.
    pub fn summarised(
        &mut self,
        function: Id,
        code: Id,
        arguments: Arguments,
    ) -> Outcome<Option<Value>> {
        let values = [Value::Object(function)]
            .into_iter()
            .chain(arguments.values.iter().copied());
        if !self.tape.is_exploring() || !values.clone().all(|value| self.heap.is_constant(value)) {
            return Ok(None);
        }
        self.summaries
            .by_code
            .resize_with(self.program.codes.len(), Known::default);
        let known = &mut self.summaries.by_code[code as usize];
        let call = Values::from_iter(
            values.chain(arguments.names.iter().map(|&name| Value::Untold(name))),
        );
        let summary = match known.by_call.get(&call) {
            Some(summary) => {
                known.debt -= 1;
                summary.clone()
            }
            None if known.is_hopeless || self.summaries.depth == DEPTH => return Ok(None),
            None => {
                let summary = self.summarise(function, code, arguments);
                let known = &mut self.summaries.by_code[code as usize];
                known.debt += 1;
                known.is_hopeless |=
                    known.debt > UNREPAID || matches!(summary, Ok(None) | Err(Stop::Redo));
                let Some(summary) = summary?.map(Rc::new) else {
                    return Ok(None);
                };
                known.by_call.insert(call, summary.clone());
                summary
            }
        };
        let Some(weights) = &summary.weights else {
            return Ok(Some(self.decode_value(&summary.results[0])));
        };
        let outcome = self.draw(|_| Weights::Listed(weights.clone()))?;
        let result = self.decode_value(&summary.results[outcome]);
        self.tell("gave", result);
        Ok(Some(result))
    }

    /// Runs the call beside the state in hand, which it leaves as it was.
    fn summarise(
        &mut self,
        function: Id,
        code: Id,
        arguments: Arguments,
    ) -> Outcome<Option<Summary>> {
        let (tape, story) = (take(&mut self.tape), self.story.take());
        let (was_dirty, had_met) = (self.heap.is_dirty, self.heap.has_met_volatile.take());
        let (depth, objects, edits) =
            (self.frames.len(), self.heap.len(), self.heap.constant_edits);
        self.summaries.depth += 1;
        let summary = self.enumerate(function, code, arguments);
        self.summaries.depth -= 1;
        self.drop_frames(depth);
        self.heap.truncate(objects);
        (self.tape, self.story, self.heap.is_dirty) = (tape, story, was_dirty);
        let has_met = self.heap.has_met_volatile.replace(had_met);
        match summary {
            Err(Stop::Refused(error)) if error.kind() == ErrorKind::Cancelled => Err(error.into()),
            _ if self.heap.constant_edits != edits => Err(Stop::Redo),
            Err(Stop::Needs(place)) if Places::is_of_faces(place) => Err(Stop::Needs(place)),
            // Whatever else has stopped it will do so again, where that can be dealt with.
            summary => Ok(summary.ok().flatten().filter(|_| !has_met)),
        }
    }

    fn enumerate(
        &mut self,
        function: Id,
        code: Id,
        arguments: Arguments,
    ) -> Outcome<Option<Summary>> {
        let objects = self.heap.len();
        let mut results = IndexMap::<Vec<u8>, Chance, FixedState>::default();
        let last_operation = self.operations + OPERATIONS;
        self.tape.begin(Mode::Enumerating(DRAWS));
        for _ in 0..PATHS {
            let entered = self.enter_function(function, code, arguments)?;
            let result = self.complete(entered)?;
            let result = self.encode_value(result)?;
            if self.heap.has_met_volatile.get() || self.operations > last_operation {
                break;
            }
            self.heap.truncate(objects);
            let (chance, has_drawn) = (self.tape.chance(), self.tape.has_drawn());
            (results
                .entry(result)
                .and_modify(|sum| sum.add(chance.clone())))
            .or_insert(chance);
            if !self.tape.advance() {
                let chances = Vec::from_iter(results.values().map(Chance::fraction));
                return Ok(Some(Summary {
                    weights: has_drawn.then(|| Weights::whole(&chances)),
                    results: results.into_keys().collect(),
                }));
            }
        }
        Ok(None)
    }
}
