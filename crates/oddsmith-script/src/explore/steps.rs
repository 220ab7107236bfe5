//! A script as a [`Game`], whose step goes from one draw to the next.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use oddsmith::{Error, Game, Outcomes};
use smallvec::SmallVec;

use super::Run;
use crate::chance::{Chance, Mode};
use crate::machine::{Outcome, Stop, within_limit};
use crate::source::Location;
use crate::state::Census;
use crate::value::{Id, Rank, Value};
use crate::{Ending, limits};

/// The machine's bytes. The start has none, and an end has a zero and then its index.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct State {
    /// It is looked up twice, and compared with others that are far away in memory.
    hash: u64,
    bytes: SmallVec<[u8; 16]>,
}

impl State {
    fn new(bytes: &[u8]) -> Self {
        Self {
            hash: FixedState::default().hash_one(bytes),
            bytes: SmallVec::from_slice(bytes),
        }
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl Deref for State {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// The first states are all in the census, and after them one in so many.
const CENSUS: u64 = 251;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum End {
    Known(Ending),
    /// The result is a counter of this type, which the tuple of places and coefficients makes.
    Counted(Rank, Id),
    Raised(String, Option<Location>),
}

pub struct Stepper<'a> {
    pub run: Run<'a>,
    pub ends: IndexSet<End, FixedState>,
    /// The index of the end with each result that is a constant.
    end_of: HashMap<Value, usize>,
    /// For each transition, the tuple that tells the next state's counters by this one's.
    pub updates: Vec<Id>,
    pub census: Census,
    pub stepped: u64,
    /// Why exploring has stopped, if a step stopped it.
    pub stop: Option<Stop>,
    /// The operations past which the states count as too many.
    pub last_operation: u64,
    successors: IndexMap<(State, Id), Chance, FixedState>,
}

pub fn end_index(state: &[u8]) -> Option<usize> {
    let index = state.strip_prefix(&[0])?.first_chunk()?;
    Some(u32::from_le_bytes(*index) as usize)
}

impl<'a> Stepper<'a> {
    pub fn new(run: Run<'a>, operations: u64) -> Self {
        Self {
            last_operation: run.machine.operations.saturating_add(operations),
            run,
            ends: IndexSet::default(),
            end_of: HashMap::default(),
            updates: Vec::new(),
            census: Census::default(),
            stepped: 0,
            stop: None,
            successors: IndexMap::default(),
        }
    }

    /// Hands `visit` the next state and the update of each path, until it says that it is done.
    pub fn paths(
        &mut self,
        state: &[u8],
        mut visit: impl FnMut(&mut Self, State, Id) -> bool,
    ) -> Outcome<()> {
        self.run.machine.tape.begin(if state.is_empty() {
            Mode::Starting
        } else {
            Mode::Stepping
        });
        match state {
            [] => self.run.start(),
            _ => self.run.machine.decode(state),
        }
        self.run.machine.mark();
        for path in 1.. {
            within_limit(
                path,
                limits::PATHS,
                "ways for the draws of one operation to fall",
            )?;
            let next = self.arrive();
            self.run.machine.check_summaries()?;
            let (next, update) = next?;
            if visit(self, next, update) || !self.run.machine.tape.advance() {
                break;
            }
            if self.run.machine.operations > self.last_operation {
                return Err(Error::limit("the draws here can fall in too many ways").into());
            }
            self.run.machine.rewind();
        }
        Ok(())
    }

    fn arrive(&mut self) -> Outcome<(State, Id)> {
        let (end, total) = match self.run.machine.run() {
            Err(Stop::Cut) => {
                let machine = &mut self.run.machine;
                machine.encode(None)?;
                return Ok((
                    State::new(&machine.codec.bytes),
                    machine.pool.tuple(&machine.codec.update),
                ));
            }
            Err(Stop::Raised(exception)) => {
                let location = self.run.machine.raised_at;
                let end = End::Raised(self.run.exception(exception)?, location);
                (self.ends.insert_full(end).0, Vec::new())
            }
            result => self.finish(result?)?,
        };
        let state = State::new(&((end as u64) << 8).to_le_bytes());
        Ok((state, self.run.machine.pool.tuple(&total)))
    }

    /// The index of the end, and the update of its one counter if the result is a number.
    fn finish(&mut self, result: Value) -> Outcome<(usize, Vec<Value>)> {
        let machine = &mut self.run.machine;
        if let Value::Counter(id) = result {
            let terms = machine.heap.items(id).to_vec();
            let named = |&[slot, coefficient]: &[Value; 2]| {
                [
                    Value::Untold(machine.slots[slot.word() as usize]),
                    coefficient,
                ]
            };
            let class = Vec::from_iter(terms[1..].as_chunks().0.iter().flat_map(named));
            let end = End::Counted(
                terms[0].rank().expect("it is a number"),
                machine.pool.tuple(&class),
            );
            return Ok((
                self.ends.insert_full(end).0,
                [vec![Value::count(terms.len())], terms].concat(),
            ));
        }
        let index = match self.end_of.get(&result) {
            Some(&index) => index,
            None => {
                let (index, _) = self.ends.insert_full(End::Known(self.run.ending(result)?));
                self.end_of.extend(
                    (result.rank().is_some() || matches!(result, Value::Str(_)))
                        .then_some((result, index)),
                );
                index
            }
        };
        let number = match &self.ends[index] {
            End::Known(Ending {
                number: Some(number),
                ..
            }) => self.run.machine.pool.float(number.clone()),
            _ => Value::Int(0),
        };
        Ok((index, vec![Value::Int(1), number]))
    }

    fn step(&mut self, state: &[u8], next: &mut impl Outcomes<State>) -> Outcome<()> {
        self.stepped += 1;
        if !state.is_empty() && (self.stepped < CENSUS || self.stepped.is_multiple_of(CENSUS)) {
            self.run.machine.decode(state);
            self.run.machine.encode(Some(&mut self.census))?;
        }
        let gather = |this: &mut Self, next, update| {
            let chance = this.run.machine.tape.chance();
            match this.successors.entry((next, update)) {
                indexmap::map::Entry::Occupied(known) => known.into_mut().add(chance),
                indexmap::map::Entry::Vacant(place) => _ = place.insert(chance),
            }
            false
        };
        loop {
            self.successors.clear();
            match self.paths(state, gather) {
                Err(Stop::Redo) => {}
                done => break done?,
            }
        }
        let are_alike = self
            .successors
            .values()
            .all(|chance| chance.total == self.successors[0].total);
        for ((state, update), chance) in self.successors.drain(..) {
            self.updates.push(update);
            match are_alike {
                true => next.add_big(state, &chance.weight),
                false => next.add_share(state, chance.fraction()),
            }
        }
        Ok(())
    }
}

/// Beside it, the most states.
pub struct Steps<'a>(pub RefCell<Stepper<'a>>, pub u64);

impl Game for Steps<'_> {
    type State = State;

    fn start(&self) -> State {
        State::default()
    }

    fn may_grow(&self, depth: u64, waiting: usize) -> bool {
        let (stepper, most_states) = (self.0.borrow(), self.1);
        // A loop over a range ends, however long it is. Its place has no name.
        let is_counted_loop = || {
            let most = stepper.census.values().map(|held| held.len()).max();
            let mut leaders = stepper
                .census
                .iter()
                .filter(|(_, held)| Some(held.len()) == most);
            leaders.any(|(&place, _)| stepper.run.machine.place_name(place).is_none())
        };
        waiting as u64 <= most_states.div_ceil(limits::WAITING)
            && (depth <= most_states.div_ceil(limits::DEPTH) || is_counted_loop())
    }

    fn step(&self, state: &State, next: &mut impl Outcomes<State>) {
        let mut stepper = self.0.borrow_mut();
        if end_index(state).is_none()
            && let Err(stop) = stepper.step(state, next)
        {
            stepper.stop = Some(stop);
            next.fail(Error::limit("the script has stopped"));
        }
    }
}
