//! Folds the steps of a game into whole turns. A turn that branches or loops is a little game of
//! its own, whose endings are found exactly.

use super::{Chain, Game, Mapped, Outcomes, explore_within};
use crate::{Error, Fraction, Options, Result, UBig};

/// A game in which a turn may take several steps.
pub(crate) trait Turns: Game {
    /// Whether a step to `state` ends the turn. The end of the game must.
    fn ends_turn(&self, state: &Self::State) -> bool;

    /// The refusal of a turn that can go round these states for ever.
    fn endless(&self, trap: Vec<Self::State>) -> Error;
}

/// How a turn comes out, with states by number.
pub(crate) enum Turn {
    /// The chance of each state that ends it.
    Ends(Vec<(usize, Fraction)>),
    /// It can get caught in these states.
    Loops(Vec<usize>),
}

/// The game whose steps are the turns of another.
pub(crate) struct Folded<'a, G> {
    pub game: G,
    pub options: &'a Options,
    /// Solves the chain of one turn, which starts in state 0 and ends in the states with no row.
    pub solve: fn(&Chain, &Options) -> Result<Turn>,
}

impl<G: Turns> Folded<'_, G> {
    fn solve_turn(&self, first: &G::State, next: &mut impl Outcomes<G::State>) -> Result<()> {
        let inside = explore_within(
            &OneTurn {
                game: &self.game,
                first,
            },
            u64::MAX,
            self.options,
        )?;
        let state = |number: usize| inside.state(number).as_ref().unwrap_or(first).clone();
        match (self.solve)(inside.chain(), self.options)? {
            Turn::Ends(ends) => ends
                .into_iter()
                .for_each(|(end, chance)| next.add_share(state(end), chance)),
            Turn::Loops(trap) => {
                return Err(self.game.endless(trap.into_iter().map(state).collect()));
            }
        }
        Ok(())
    }
}

impl<G: Turns> Game for Folded<'_, G> {
    type State = G::State;

    fn start(&self) -> G::State {
        self.game.start()
    }

    fn step(&self, state: &G::State, next: &mut impl Outcomes<G::State>) {
        let mut first = FirstStep {
            outcomes: Vec::with_capacity(16),
            is_plain: true,
        };
        self.game.step(state, &mut first);
        if first.is_plain
            && first
                .outcomes
                .iter()
                .all(|(state, _)| self.game.ends_turn(state))
        {
            first
                .outcomes
                .into_iter()
                .for_each(|(state, weight)| next.add_big(state, &weight));
        } else if let Err(error) = self.solve_turn(state, next) {
            next.fail(error);
        }
    }

    fn keys(&self) -> usize {
        self.game.keys()
    }

    #[inline]
    fn key(&self, state: &G::State) -> Option<usize> {
        self.game.key(state)
    }
}

/// The outcomes of a turn's first step, which is most often all of it.
struct FirstStep<State> {
    outcomes: Vec<(State, UBig)>,
    /// Whether all weights were whole, and nothing failed.
    is_plain: bool,
}

impl<State> Outcomes<State> for FirstStep<State> {
    #[inline]
    fn add(&mut self, state: State, weight: u64) {
        self.outcomes.push((state, weight.into()));
    }

    #[inline]
    fn add_big(&mut self, state: State, weight: &UBig) {
        self.outcomes.push((state, weight.clone()));
    }

    fn add_share(&mut self, _: State, _: Fraction) {
        self.is_plain = false;
    }

    fn fail(&mut self, _: Error) {
        self.is_plain = false;
    }
}

/// One turn as a game. It starts at `None`, since it may end on the state where it began.
struct OneTurn<'a, G: Game> {
    game: &'a G,
    first: &'a G::State,
}

impl<G: Turns> Game for OneTurn<'_, G> {
    type State = Option<G::State>;

    fn start(&self) -> Self::State {
        None
    }

    fn step(&self, state: &Self::State, next: &mut impl Outcomes<Self::State>) {
        if !state
            .as_ref()
            .is_some_and(|state| self.game.ends_turn(state))
        {
            self.game.step(
                state.as_ref().unwrap_or(self.first),
                &mut Mapped(next, Some),
            );
        }
    }
}
