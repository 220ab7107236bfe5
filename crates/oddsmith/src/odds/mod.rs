//! The questions that can be asked of a chain. Each picks its own method.

mod hits;
mod long_run;
mod mode;
mod quantile;
mod seats;
mod shape;
mod timed;
mod unbounded;

use std::sync::OnceLock;

pub use seats::Seats;
pub use shape::Shortest;

use crate::chain::Passage;
use crate::solve::linear::System;
use crate::{Chain, Error, Explored, Options, Result};

/// A chain with a start and a target, ready for questions. Questions share their groundwork, so ask
/// them all of one `Odds`.
///
/// One step of the chain is called a turn.
#[derive(Debug)]
pub struct Odds<'a> {
    chain: &'a Chain,
    start: usize,
    target: Vec<bool>,
    horizon: Option<u64>,
    options: Options,
    way: OnceLock<Box<Way>>,
}

/// The live states between a start and a target, and their linear system.
#[derive(Debug)]
struct Way {
    passage: Passage,
    system: OnceLock<System>,
}

impl Way {
    fn new(chain: &Chain, starts: &[usize], target: &[bool]) -> Self {
        Self { passage: Passage::new(chain, starts, target, u64::MAX), system: OnceLock::new() }
    }

    fn system(&self) -> &System {
        self.system.get_or_init(|| System::new(self.passage.chain.clone(), self.passage.len()))
    }
}

impl Chain {
    /// Questions about going from state 0 to any absorbing state.
    pub fn odds(&self) -> Odds<'_> {
        Odds::new(self, None, |state| self.absorbs(state))
    }
}

impl<State> Explored<State> {
    /// Questions about going from the start to the end of the game, however it ends.
    pub fn odds(&self) -> Odds<'_> {
        Odds::new(self.chain(), self.horizon(), |state| self.chain().successors(state).is_empty())
    }

    /// Questions about going from the start to any state that `is_target` accepts.
    pub fn odds_of(&self, is_target: impl Fn(&State) -> bool) -> Odds<'_> {
        Odds::new(self.chain(), self.horizon(), |state| is_target(self.state(state)))
    }
}

impl<'a> Odds<'a> {
    fn new(chain: &'a Chain, horizon: Option<u64>, is_target: impl Fn(usize) -> bool) -> Self {
        let target = (0..chain.states()).map(is_target).collect();
        Self { chain, start: 0, target, horizon, options: Options::default(), way: OnceLock::new() }
    }

    /// Starts from another state.
    ///
    /// # Panics
    /// If the chain has no such state.
    #[must_use]
    pub fn start(self, start: usize) -> Self {
        assert!(start < self.chain.states(), "the chain has no state {start}");
        // What was explored up to a horizon says nothing of other starts.
        let horizon = self.horizon.map(|turns| if start == 0 { turns } else { 0 });
        Self { start, horizon, way: OnceLock::new(), ..self }
    }

    /// Aims at other states.
    ///
    /// # Panics
    /// If the chain lacks one of them.
    #[must_use]
    pub fn target(self, states: impl IntoIterator<Item = usize>) -> Self {
        let mut target = vec![false; self.chain.states()];
        states.into_iter().for_each(|state| target[state] = true);
        Self { target, way: OnceLock::new(), ..self }
    }

    /// Answers under other options.
    #[must_use]
    pub fn options(mut self, options: impl Into<Options>) -> Self {
        self.set_options(options);
        self
    }

    /// Answers under other options from now on.
    pub fn set_options(&mut self, options: impl Into<Options>) {
        self.options = options.into();
    }

    /// Whether `state` belongs to the target.
    pub fn is_target(&self, state: usize) -> bool {
        self.target[state]
    }

    /// Refuses a question about more turns than were explored.
    fn look_ahead(&self, turns: u64) -> Result<()> {
        match self.horizon {
            Some(horizon) if turns > horizon => {
                Err(Error::input(format!("the game was explored for only {horizon} turns from its start")))
            }
            _ => Ok(()),
        }
    }

    fn way(&self) -> Result<&Way> {
        self.look_ahead(u64::MAX)?;
        Ok(self.way.get_or_init(|| Way::new(self.chain, &[self.start], &self.target).into()))
    }

    /// The way and its start, unless the start is on the target or cannot reach it.
    fn underway(&self) -> Result<Option<(&Way, usize)>> {
        self.way().map(|way| way.passage.live(self.start).map(|start| (way, start)))
    }

    /// Whether the target can be reached at all.
    pub fn is_possible(&self) -> Result<bool> {
        Ok(self.underway()?.is_some() || self.target[self.start])
    }

    /// Whether the target is reached with chance 1. The graph alone decides this.
    pub fn is_sure(&self) -> Result<bool> {
        Ok(self.underway()?.map_or(self.target[self.start], |(way, _)| !way.passage.leaks()))
    }
}
