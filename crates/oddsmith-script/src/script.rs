//! A script with the call that plays one game of it.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use oddsmith::{Error, Fraction, Number, Options, Result};

use crate::compile::Ceiling;
use crate::explore::{Run, explore};
use crate::source::{Sources, growing_result};
use crate::{Ending, Results, limits};

/// A Python simulation that has been read, but not run.
#[derive(Debug)]
pub struct Script {
    sources: Sources,
    most_states: u64,
}

impl Script {
    /// Reads `text`, which messages call `name`. Without a `call`, the game is `game()`, or else the
    /// only function that can be it. Each of `settings` is `NAME=VALUE`, for a parameter of the call
    /// or a global.
    pub fn new(name: &str, text: &str, call: Option<&str>, settings: &[String]) -> Result<Self> {
        Ok(Self {
            sources: Sources::new(name, text, call, settings)?,
            most_states: limits::STATES,
        })
    }

    /// Allows this many states in place of [`limits::STATES`].
    #[must_use]
    pub fn allowing(self, most_states: u64) -> Self {
        Self {
            most_states,
            ..self
        }
    }

    /// The expression that plays one game.
    pub fn call(&self) -> &str {
        &self.sources.call.text
    }

    /// The settings that change globals, as assignments.
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.sources
            .settings
            .iter()
            .map(|(_, source)| source.text.as_str())
    }

    /// Follows every way that the game can go.
    pub fn explore(&self, options: &Options) -> Result<Results> {
        let results =
            Run::new(&self.sources, None, options).and_then(|run| explore(run, self.most_states));
        results.map_err(
            |error| match self.sources.is_call_found && self.call() != "game()" {
                true => error.context(format_args!("with `{}` taken for one game", self.call())),
                false => error,
            },
        )
    }

    /// The chance of a result of at most `most`, if the result is a variable that only grows. Games
    /// are followed only that far, so their states may be endless.
    pub fn at_most_growing(&self, most: &Fraction, options: &Options) -> Option<Result<Number>> {
        let (function, variable) = growing_result(&self.sources)?;
        let run = Run::new(
            &self.sources,
            Some(Ceiling {
                function,
                variable,
                most: most.clone(),
            }),
            options,
        );
        let results = run.and_then(|run| explore(run, self.most_states));
        Some(results.and_then(|results| results.chance_of(|number| number <= most, options)))
    }

    /// Plays seeded games, and counts each result.
    pub fn simulate(&self, games: u64, seed: u64, options: &Options) -> Result<Vec<(Ending, u64)>> {
        let mut run = Run::new(&self.sources, None, options)?;
        let mut counts = IndexMap::<_, _, FixedState>::default();
        run.seed(seed);
        for game in 1..=games {
            let ending = run
                .play()
                .map_err(|error: Error| error.context(format!("in game {game}")))?;
            *counts.entry(ending).or_default() += 1;
        }
        Ok(counts.into_iter().collect())
    }

    /// One seeded game, in a line for each draw and one for the result.
    pub fn story(&self, seed: u64, options: &Options) -> Result<Vec<String>> {
        let mut run = Run::new(&self.sources, None, options)?;
        run.seed(seed);
        run.machine.story = Some(Vec::new());
        let ending = run.play()?;
        let mut lines = run.story();
        lines.push(format!("The result is {}.", ending.text));
        Ok(lines)
    }
}
