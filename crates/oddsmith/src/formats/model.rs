//! A chain with all that its file says about it.

use std::borrow::Cow;

use crate::{Chain, Fraction};

/// What the states are called.
#[derive(Clone, Debug)]
pub enum Names {
    /// By number, counting from this one.
    Numbered(usize),
    /// One name for each state.
    Listed(Vec<String>),
}

/// A chain with names, labels and rewards.
#[derive(Clone, Debug)]
pub struct Model {
    /// The transitions.
    pub chain: Chain,
    /// What the states are called.
    pub names: Names,
    /// Named sets of states, each in ascending order. `init` marks the starts.
    pub labels: Vec<(String, Vec<usize>)>,
    /// Named rewards: what a turn begun on each state earns on average.
    pub rewards: Vec<(String, Vec<Fraction>)>,
    /// What a reader should be told, such as that rounded rows were rescaled.
    pub notes: Vec<String>,
}

impl Model {
    /// A model with no labels, rewards or notes.
    pub fn new(chain: Chain, names: Names) -> Self {
        Self { chain, names, labels: Vec::new(), rewards: Vec::new(), notes: Vec::new() }
    }

    /// The name of a state.
    pub fn name(&self, state: usize) -> Cow<'_, str> {
        match &self.names {
            Names::Numbered(first) => (first + state).to_string().into(),
            Names::Listed(names) => names[state].as_str().into(),
        }
    }

    /// The states labelled `init`, or else the first.
    pub fn starts(&self) -> Vec<usize> {
        let init = self.labels.iter().find(|(label, states)| label == "init" && !states.is_empty());
        init.map_or_else(|| vec![0], |(_, states)| states.clone())
    }
}
