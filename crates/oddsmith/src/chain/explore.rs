//! Finds the states of a game, breadth first, and records its steps as a chain.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Chain, ChainBuilder, Game, Outcomes};
use crate::options::Meter;
use crate::{Error, Fraction, Options, Result, limits};

/// A game's chain, and the state that each of its numbers stands for. The start is state 0.
#[derive(Clone, Debug)]
pub struct Explored<State> {
    chain: Chain,
    states: IndexSet<State, FixedState>,
    /// The number of steps that were explored, if states lie beyond.
    horizon: Option<u64>,
}

/// Explores every state that `game` can reach. A game with endless states is refused at
/// [`limits::STATES`]; see [`explore_within`].
pub fn explore<G: Game>(game: &G) -> Result<Explored<G::State>> {
    explore_within(game, u64::MAX, &Options::default())
}

/// Explores only the first `turns` steps, which is enough to ask about that many turns, even of a
/// game with endless states.
pub fn explore_within<G: Game>(game: &G, turns: u64, options: &Options) -> Result<Explored<G::State>> {
    explore_from(game, [game.start()], turns, options)
}

/// Explores from several starts, which get the first numbers.
pub(crate) fn explore_from<G: Game>(
    game: &G,
    starts: impl IntoIterator<Item = G::State>,
    turns: u64,
    options: &Options,
) -> Result<Explored<G::State>> {
    let room = game.size_hint().min(limits::STATES as usize);
    let states = IndexSet::with_capacity_and_hasher(room, FixedState::default());
    let mut found = Recorder { states, rows: ChainBuilder::new(room), at_horizon: None, cut: false, failure: None };
    found.states.extend(starts);
    let mut meter = Meter::new(options, "exploring");
    let (mut index, mut depth, mut depth_end) = (0, 0, found.states.len());
    while let Some(state) = found.states.get_index(index).cloned() {
        if index == depth_end {
            (depth, depth_end) = (depth + 1, found.states.len());
        }
        found.at_horizon = (depth == turns).then_some(index);
        game.step(&state, &mut found);
        if let Some(error) = found.failure {
            return Err(error);
        }
        found.rows.end_row()?;
        if found.states.len() as u64 > limits::STATES {
            return Err(Error::limit(format!("the game has more states than the limit of {}", limits::STATES))
                .help("a game with endless states can still be asked about a set number of turns"));
        }
        index += 1;
        if index % 64 == 0 {
            meter.spend(1e5, index as f64 / found.states.len().max(room) as f64)?;
        }
    }
    Ok(Explored { chain: found.rows.finish()?, states: found.states, horizon: found.cut.then_some(turns) })
}

struct Recorder<State> {
    states: IndexSet<State, FixedState>,
    rows: ChainBuilder,
    /// The state being stepped, if it is on the horizon. It then loops, to tell it from an end.
    at_horizon: Option<usize>,
    cut: bool,
    failure: Option<Error>,
}

impl<State: Eq + std::hash::Hash> Recorder<State> {
    #[inline]
    fn number(&mut self, state: State) -> usize {
        self.cut |= self.at_horizon.is_some();
        self.at_horizon.unwrap_or_else(|| self.states.insert_full(state).0)
    }
}

impl<State: Eq + std::hash::Hash> Outcomes<State> for Recorder<State> {
    #[inline]
    fn add(&mut self, state: State, weight: u64) {
        if weight != 0 {
            let to = self.number(state);
            self.rows.weight(to, weight);
        }
    }

    fn add_share(&mut self, state: State, weight: Fraction) {
        if !weight.is_zero() {
            let to = self.number(state);
            self.rows.share(to, weight);
        }
    }

    fn fail(&mut self, error: Error) {
        self.failure.get_or_insert(error);
    }
}

impl<State: Eq + std::hash::Hash> Explored<State> {
    /// The chain.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The states, in the order of their numbers.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &State> {
        self.states.iter()
    }

    /// The state with a given number.
    pub fn state(&self, number: usize) -> &State {
        &self.states[number]
    }

    /// The number of a state, if it was reached.
    pub fn number(&self, state: &State) -> Option<usize> {
        self.states.get_index_of(state)
    }

    /// The number of turns that were explored, if the game goes on to states beyond them.
    pub fn horizon(&self) -> Option<u64> {
        self.horizon
    }
}
